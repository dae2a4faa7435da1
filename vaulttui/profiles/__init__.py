"""Support each kind of vault in a package of its own: its `profile`, its `form` for a new note, and the rest."""
