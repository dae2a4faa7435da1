"""Keep `section_names` importable from its old place."""

from vaulttui.requests.options import section_names as section_names
