"""Provide the command line: parse the words, call the workspace, and print the result."""
