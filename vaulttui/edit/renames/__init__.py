"""Rename tags, properties and values across the vault, for `Draft.rename_uses`."""
