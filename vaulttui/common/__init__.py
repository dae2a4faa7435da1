"""Provide paths, text, errors and translation. Nothing here knows a vault."""
