"""Staging an undo: the reversal of the files, and what must go back with it."""
