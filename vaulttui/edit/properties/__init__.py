"""Edit properties and tags in a draft."""
