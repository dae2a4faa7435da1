"""Rename, extract and nest the sections of notes in a draft."""
