"""Rank notes by their words, with an SQLite FTS5 index."""
