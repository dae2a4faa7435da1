"""What this system and its temporary folder can do. A test is skipped only for a lack that is named here."""

import ctypes
import os
import shutil
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import pytest

from vaulttui.common.paths import unportable_part

IS_WINDOWS = sys.platform == "win32"
IS_WINE = IS_WINDOWS and hasattr(ctypes.CDLL("ntdll"), "wine_get_version")

with tempfile.TemporaryDirectory() as _folder:
    Path(_folder, "file").touch()
    with suppress(OSError):  # Windows may want a privilege. Wine says that it made the link, and makes none.
        Path(_folder, "link").symlink_to("file")
    HAS_SYMLINKS = Path(_folder, "link").is_symlink()
    IGNORES_CASE = os.path.exists(Path(_folder, "FILE"))

needs_symlinks = pytest.mark.skipif(not HAS_SYMLINKS, reason="This system makes no symlinks.")
needs_case = pytest.mark.skipif(IGNORES_CASE, reason="This disk cannot hold names that differ only in case.")
needs_case_ignored = pytest.mark.skipif(not IGNORES_CASE, reason="This disk does not ignore case.")
needs_any_name = pytest.mark.skipif(IS_WINDOWS, reason="Windows refuses such a name.")


def skip_without_git():
    if IS_WINE and not shutil.which("git"):
        pytest.skip("Wine has no git.")


def is_allowed(path):
    return not (IS_WINDOWS and unportable_part(path))


def skip_if_refused(*paths):
    if not all(map(is_allowed, paths)):
        pytest.skip("Windows refuses such a name.")
