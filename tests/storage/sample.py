"""One plan with every kind of change, and the vault before and after it."""

import os

from tests.vaults import read_files
from vaulttui.storage.change_set import Change
from vaulttui.storage.plan import Plan, Recovery
from vaulttui.storage.store import Store
from vaulttui.undo.reversal import Reversal

BEFORE = {
    "log.md": b"one\n",
    "gone.md": b"bye\n",
    "shelf/bowl.md": b"\xef\xbb\xbfbowl\r\n",
    "shelf/photo.png": b"\x89PNG\0",
    "left": b"L",
    "right": b"RR",
    "nest": b"egg",
}
AFTER = {
    "log.md": b"one\ntwo\n",
    "new/deep/cup.md": b"cup\n",
    "rack/bowl.md": b"\xef\xbb\xbfBOWL\r\n",
    "rack/photo.png": b"\x89PNG\0",
    "left": b"RR",
    "right": b"L",
    "nest/egg": b"egg",
}
PLAN = Plan(
    title="Tidy the studio",
    changes=[
        Change("log.md", BEFORE["log.md"], AFTER["log.md"]),
        Change("gone.md", BEFORE["gone.md"], None),
        Change("new/deep/cup.md", None, b"cup\n"),
        Change("shelf/bowl.md", BEFORE["shelf/bowl.md"], AFTER["rack/bowl.md"]),
    ],
    moves=[
        ("shelf/bowl.md", "rack/bowl.md"),
        ("shelf/photo.png", "rack/photo.png"),
        ("left", "right"),
        ("right", "left"),
        ("nest", "nest/egg"),
    ],
    old_folders=["shelf"],
)


def holds(root, files):
    """Exactly these files, and no folder but theirs."""
    folders = {os.path.relpath(folder, root) for folder, _, _ in os.walk(root) if ".vaulttui" not in folder}
    wanted = {os.path.relpath(above, root) for name in files for above in (root / name).parents[: name.count("/")]}
    return read_files(root) == files and folders - {"."} == wanted


def undo_plan(store, operation_id=None):
    """Plan to reverse the files of an operation, with no draft: many of these vaults hold no notes."""
    return Reversal(store.root, store.change_to_undo(operation_id)).plan


def recover(root, operation_id, **options):
    store = Store(root)
    return store.apply(store.recovery_plan(Recovery(operation_id=operation_id, **options)))


def salvaged(root, operation_id):
    return {copy.path: copy.read() for copy in Store(root).salvage(operation_id) if copy.reason == "salvage"}
