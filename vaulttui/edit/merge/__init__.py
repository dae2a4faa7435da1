"""Merge one note into another."""
