"""Find a vault, read its settings, and keep a live model of its files and links. Nothing here writes to a vault."""
