"""Find words and file paths in running text."""
