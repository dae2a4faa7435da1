"""Applying a plan through a journal, all or nothing."""
