"""Check files as a whole: their names, bytes and copies."""
