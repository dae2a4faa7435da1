import sys

import pytest

from tests.storage.faults import replace_by_two_renames
from vaulttui.storage import disk

DISKS = ["native", "two renames"]
if sys.platform != "win32":
    DISKS += ["no swap", "no links"]


@pytest.fixture(params=DISKS)
def any_disk(request, monkeypatch):
    """This system's disk; one that cannot exchange two names; one without hard links too, as FAT; and Windows' way."""
    if request.param != "native":
        monkeypatch.setattr(disk, "atomic_rename", lambda *arguments, **options: False)
    if request.param in ("no links", "two renames"):
        monkeypatch.setattr(disk, "_link", lambda source, goal: False)
    if request.param == "two renames":
        monkeypatch.setattr(disk, "_replace_with_backup", replace_by_two_renames)
