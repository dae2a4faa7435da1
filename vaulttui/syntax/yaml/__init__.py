"""Read the YAML of frontmatter and Bases. `edit` changes it in place."""
