"""Read paths as people type them on this system."""

import os


def with_slashes(path: str) -> str:
    """Respell a typed path with the forward slashes that vault paths have."""
    return path.replace(os.sep, "/")


def is_absolute(path: str) -> bool:
    return os.path.isabs(path)
