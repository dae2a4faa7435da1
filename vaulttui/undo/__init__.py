"""Reversing an operation, and keeping what was written since."""
