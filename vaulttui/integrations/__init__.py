"""Connect to outside services and programs. Nothing here writes to a vault."""
