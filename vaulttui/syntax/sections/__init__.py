"""Patch, split and re-level the sections of a note."""
