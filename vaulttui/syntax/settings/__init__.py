"""Read the paths, tags and properties that Obsidian's and its plugins' settings name."""
