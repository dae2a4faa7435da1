"""Get ready to read a vault while a front end is still loading."""

from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

from vaulttui.vault.scan.cache import has_cached_notes
from vaulttui.vault.scan.loader import load_parser
from vaulttui.vault.scan.workers import early_workers


def head_start(root: Path) -> AbstractContextManager[None]:
    """Return a context that starts the parsing processes early. With a cached vault, it does nothing."""
    if has_cached_notes(root):
        return nullcontext()
    return early_workers(load_parser)
