"""Provide the Notes screen, with its panes and dialogs."""
