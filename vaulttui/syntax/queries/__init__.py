"""Parse queries into trees, and find the files, tags and properties that they name."""
