"""Index the vault's files by name, link, tag and property."""
