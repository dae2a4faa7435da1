"""List finished operations, and prune old ones."""
