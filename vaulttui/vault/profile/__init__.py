"""Describe what one kind of vault asks of its notes."""
