"""Finding a vault, its settings, and the live model of its files and links. Never writes to a vault."""
