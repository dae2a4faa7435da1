"""Work out which folder is the vault."""
