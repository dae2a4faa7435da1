"""Tell from a file's path what kind it is, and whether it is parsed."""

from vaulttui.syntax.settings.table import SETTINGS

MAX_FILE_BYTES = 32 << 20
BOOKMARKS = ".obsidian/bookmarks.json"
VAULT_SETTINGS_FILE = ".vaulttui.toml"
HIDDEN_SOURCES = frozenset((*SETTINGS, VAULT_SETTINGS_FILE))  # The hidden files that name others.
PLUGINS_FOLDER = ".obsidian/plugins"


def is_note(path: str) -> bool:
    return path[-3:].lower() == ".md"


def has_anchors(path: str) -> bool:
    """Tell whether a link may name a part of this file: a note's heading, or a Base's view."""
    return is_note(path) or is_base(path)


def is_base(path: str) -> bool:
    return path[-5:].lower() == ".base"


def may_hold_secrets(path: str) -> bool:
    """Tell whether this is a plugin's settings file, where API tokens may lie beside other settings."""
    return path.lower().startswith(PLUGINS_FOLDER + "/") and path.lower().endswith(".json")


def is_parsed(path: str) -> bool:
    """Tell whether this kind of file can refer to others, and so is parsed."""
    return path[-7:].lower().endswith((".md", ".canvas", ".base")) or path in HIDDEN_SOURCES
