"""Recognise links in text, HTML and TOML."""
