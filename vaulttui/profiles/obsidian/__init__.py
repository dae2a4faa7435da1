"""Support a plain Obsidian vault, which needs no property and no folder."""
