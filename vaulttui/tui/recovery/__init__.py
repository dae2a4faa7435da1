"""Provide the Recovery screen, which has the history too."""
