"""Keep the vault-wide indexes that rules read."""
