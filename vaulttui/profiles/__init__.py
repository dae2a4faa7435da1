"""One package for each kind of vault: its `profile`, its `form` for a new note, and all else that is its own."""
