"""Edit YAML in place, keeping the bytes of all that stays the same."""
