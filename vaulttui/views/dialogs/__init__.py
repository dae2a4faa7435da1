"""Provide what the app's dialogs offer and check, and build requests from their answers."""
