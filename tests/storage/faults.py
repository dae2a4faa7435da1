"""Makes the Nth file operation fail, or stop the program dead, without strace."""

import errno
import os
from contextlib import contextmanager

import pytest

from vaulttui.storage import disk

_CALLS = ["write", "ftruncate", "fsync", "rename", "replace", "link", "unlink", "mkdir", "rmdir", "symlink"]


class Crash(BaseException):
    """From its first raising, every operation raises it, so nothing more reaches the disk: as after `kill -9`."""


def full_disk():
    return OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


def replace_by_two_renames(path, slot):
    """As ReplaceFileW does it, but so that a fault can come between them."""
    aside = f"{slot}{disk.ASIDE}{os.urandom(4).hex()}"
    os.rename(path, aside)
    os.rename(slot, path)
    return aside


@contextmanager
def intercepted(hook):
    """Calls `hook(name)` before each operation that changes the disk."""

    def wrap(name, real):
        def call(*arguments, **options):
            if not (name == "mkdir" and os.path.isdir(arguments[0])):
                hook(name)
            return real(*arguments, **options)

        return call

    with pytest.MonkeyPatch.context() as patch:
        for name in _CALLS:
            patch.setattr(os, name, wrap(name, getattr(os, name)))
        patch.setattr(disk, "atomic_rename", wrap("atomic_rename", disk.atomic_rename))
        yield


@contextmanager
def failing(at, error=full_disk, persistently=False, only=None):
    """Yields the names of the operations tried: the fault has fired if there are more than `at`."""
    tried = []

    def hook(name):
        if only is None or name in only:
            tried.append(name)
            if len(tried) == at + 1 or (persistently and len(tried) > at):
                raise error()

    with intercepted(hook):
        yield tried
