"""Check every plan for broken links and for old names that remain."""
