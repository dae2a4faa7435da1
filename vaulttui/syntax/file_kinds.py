"""Which files are read, by their names."""

from vaulttui.syntax.settings.table import SETTINGS

MAX_FILE_BYTES = 32 << 20
BOOKMARKS = ".obsidian/bookmarks.json"
VAULT_SETTINGS_FILE = ".vaulttui.toml"
HIDDEN_SOURCES = frozenset((*SETTINGS, VAULT_SETTINGS_FILE))  # The hidden files that name others.
PLUGINS_FOLDER = ".obsidian/plugins"


def is_note(path: str) -> bool:
    return path[-3:].lower() == ".md"


def has_anchors(path: str) -> bool:
    """A link may name a note's heading, or a Base's view."""
    return is_note(path) or is_base(path)


def is_base(path: str) -> bool:
    return path[-5:].lower() == ".base"


def may_hold_secrets(path: str) -> bool:
    """A plugin keeps its tokens beside its other settings."""
    return path.lower().startswith(PLUGINS_FOLDER + "/") and path.lower().endswith(".json")


def is_parsed(path: str) -> bool:
    """Whether such a file can refer to others."""
    return path[-7:].lower().endswith((".md", ".canvas", ".base")) or path in HIDDEN_SOURCES
