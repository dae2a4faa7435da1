"""Declare the refactorings, one in each file, named after its command. Each imports from `requests.authoring`."""
