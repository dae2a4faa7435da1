"""Which files are read, by their names."""

MAX_FILE_BYTES = 32 << 20
BOOKMARKS = ".obsidian/bookmarks.json"


def is_note(path: str) -> bool:
    return path[-3:].lower() == ".md"


def is_parsed(path: str) -> bool:
    """Whether such a file can refer to others."""
    return path[-7:].lower().endswith((".md", ".canvas", ".base")) or path == BOOKMARKS
