"""Read the user's, the vault's and Obsidian's settings."""
