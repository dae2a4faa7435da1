"""Find, write and rewrite links in a draft."""
