"""A deleted file comes back with its mode, its modified time and its extended attributes."""

import errno
import os
import shutil
import stat
import sys

import pytest

from tests.storage.sample import recover, undo_plan
from vaulttui.demo.crash import interrupt
from vaulttui.storage.attributes import read_attributes, write_attributes
from vaulttui.storage.change_set import Change
from vaulttui.storage.plan import Plan
from vaulttui.storage.store import Store

THEN = 1_234_567_890_123_456_700
ATTRIBUTES = {"user.xdg.tags": b"clay,kiln", "user.empty": b"", "user.가마": bytes(range(256))}


def metadata(file):
    status = file.stat()
    return stat.S_IMODE(status.st_mode), status.st_mtime_ns, read_attributes(str(file))


def marked(file):
    write_attributes(str(file), ATTRIBUTES)
    file.chmod(0o640)
    os.utime(file, ns=(THEN, THEN))
    return metadata(file)


def undo(store, operation=None):
    return store.apply(undo_plan(store, operation)).operation_id


@pytest.mark.skipif(sys.platform != "linux", reason="Only there can Python check them.")
def test_attributes_are_those_of_the_system(make_vault):
    file = make_vault({"a.md": "a"}) / "a.md"
    try:
        os.setxattr(file, "user.first", b"1")
    except OSError:
        pytest.skip("This disk keeps no extended attributes.")
    write_attributes(str(file), {"no namespace": b"refused"} | ATTRIBUTES)
    assert os.getxattr(file, "user.xdg.tags") == b"clay,kiln"
    assert read_attributes(str(file)).items() >= (ATTRIBUTES | {"user.first": b"1"}).items()


@pytest.mark.parametrize("size", [0, 5, 2 << 20])
def test_an_undone_delete(make_vault, any_disk, size):
    store = Store(make_vault({"d/a.md": bytes(size)}))
    was = marked(store.root / "d/a.md")
    store.apply(Plan(title="Delete", changes=[Change("d/a.md", bytes(size), None)], old_folders=["d"]))
    undone = undo(store)
    assert metadata(store.root / "d/a.md") == was
    undo(store, undone)
    undo(store)
    assert metadata(store.root / "d/a.md") == was


def test_the_journal_alone_has_them_and_the_seal_does_not(make_vault):
    store = Store(make_vault({"a.md": "a"}))
    was = marked(store.root / "a.md")
    store.apply(Plan(title="Delete", changes=[Change("a.md", b"a", None)]))
    shutil.rmtree(store.root / ".vaulttui/files")
    assert undo_plan(store).seal == Plan(title="Create", changes=[Change("a.md", None, b"a")]).seal
    undo(store)
    assert metadata(store.root / "a.md") == was


def test_a_delete_that_is_rolled_back_from_the_journal(make_vault):
    root = make_vault({"a.md": "a"})
    was = marked(root / "a.md")
    operation = interrupt(root, Plan(title="Delete", changes=[Change("a.md", b"a", None)]), after=1)
    shutil.rmtree(root / ".vaulttui/files")
    assert recover(root, operation).ok
    assert metadata(root / "a.md") == was


def test_an_undo_that_is_finished_from_the_journal(make_vault):
    store = Store(make_vault({"a.md": "a", "b.md": "b"}))
    was = marked(store.root / "b.md")
    store.apply(Plan(title="Delete", changes=[Change("a.md", b"a", None), Change("b.md", b"b", None)]))
    operation = interrupt(store.root, undo_plan(store), after=1)
    shutil.rmtree(store.root / ".vaulttui/files")
    assert recover(store.root, operation, forward=True).ok
    assert metadata(store.root / "b.md") == was


def test_an_undone_rewrite_is_a_new_edit_that_keeps_the_attributes(make_vault):
    store = Store(make_vault({"a.md": "a"}))
    mode, _, attributes = marked(store.root / "a.md")
    store.apply(Plan(title="Edit", changes=[Change("a.md", b"a", b"b")]))
    undo(store)
    mode_now, mtime_now, attributes_now = metadata(store.root / "a.md")
    assert (mode_now, attributes_now) == (mode, attributes)
    assert mtime_now > THEN


def test_a_disk_that_refuses_attributes_still_gets_the_bytes_and_the_time(make_vault, monkeypatch):
    store = Store(make_vault({"a.md": "a"}))
    _, mtime, _ = marked(store.root / "a.md")
    store.apply(Plan(title="Delete", changes=[Change("a.md", b"a", None)]))

    def refuse(*arguments):
        raise OSError(errno.ENOTSUP, "Not supported")

    monkeypatch.setattr("vaulttui.storage.attributes._set", refuse)
    undo(store)
    assert ((store.root / "a.md").read_bytes(), (store.root / "a.md").stat().st_mtime_ns) == (b"a", mtime)


@pytest.mark.skipif(sys.platform != "linux", reason="Other systems refuse such names.")
def test_an_attribute_whose_name_is_not_utf8(make_vault):
    store = Store(make_vault({"a.md": "a"}))
    write_attributes(str(store.root / "a.md"), {os.fsdecode(b"user.caf\xe9"): b"\xff"})
    was = metadata(store.root / "a.md")
    store.apply(Plan(title="Delete", changes=[Change("a.md", b"a", None)]))
    undo(store)
    assert metadata(store.root / "a.md") == was
