"""Paths as this system has people type them."""

import os


def with_slashes(path: str) -> str:
    """In the vault's spelling."""
    return path.replace(os.sep, "/")


def is_absolute(path: str) -> bool:
    return os.path.isabs(path)
