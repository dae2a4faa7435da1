"""Check frontmatter, properties and tags."""
