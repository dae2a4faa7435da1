"""Keep `chosen_files` importable from its old place."""

from vaulttui.edit.file_choice import chosen_files as chosen_files
