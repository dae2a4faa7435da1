"""Getting ready to read a vault while a front end is still loading."""

from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

from vaulttui.vault.scan.cache import has_cached_notes
from vaulttui.vault.scan.readers import early_readers


def head_start(root: Path) -> AbstractContextManager[None]:
    """A vault that has a cache seldom has much to parse."""
    if has_cached_notes(root):
        return nullcontext()
    return early_readers()
