"""Keep `move_title` importable from its old place."""

from vaulttui.requests.titles import move_title as move_title
