"""Support a vault whose notes follow its own `_meta/frontmatter-schema.md`."""
