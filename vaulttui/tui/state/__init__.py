"""Hold what the screens share: the session, the staged fixes, and the item under review."""
