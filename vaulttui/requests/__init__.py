"""Describe what someone asks for as plain data, with the questions by which the app asks for it."""
