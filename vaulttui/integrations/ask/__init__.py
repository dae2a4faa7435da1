"""Recall, search and ask. Never writes to a vault."""
