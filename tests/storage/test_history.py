import os

import pytest

from tests.storage.sample import undo_plan
from tests.vaults import read_files
from vaulttui.common.errors import Conflict, NotFound
from vaulttui.storage.change_set import Change
from vaulttui.storage.plan import Plan
from vaulttui.storage.store import Store
from vaulttui.vault.config.settings import user_settings_file


@pytest.fixture
def store(make_vault):
    return Store(make_vault({"a.md": "0"}))


def change(store, path, before, after):
    return store.apply(Plan(title=f"Set {path}", changes=[Change(path, before, after)])).operation_id


def undo(store, operation=None):
    return store.apply(undo_plan(store, operation)).operation_id


def test_undo_walks_back_and_undoing_an_undo_redoes(store):
    first, _ = change(store, "a.md", b"0", b"1"), change(store, "a.md", b"1", b"2")
    undo(store)
    last_undo = undo(store)
    assert read_files(store.root) == {"a.md": b"0"}
    with pytest.raises(NotFound):
        undo(store)
    with pytest.raises(Conflict, match=last_undo):
        undo(store, first)
    undo(store, last_undo)
    assert (read_files(store.root), store.history()[0].title) == ({"a.md": b"1"}, "Redo: Set a.md")
    assert undo_plan(store).undoes == first
    assert store.operation_plan(first).changes[0].after == b"1"


def test_undo_and_redo_take_turns_whatever_the_title_says(store):
    operation = store.apply(Plan(title="Undo: the knot", changes=[Change("a.md", b"0", b"1")])).operation_id
    for verb in ("Undo", "Redo", "Undo", "Redo"):
        operation = undo(store, operation)
        assert store.history()[0].title == f"{verb}: Undo: the knot"


def test_undo_names_a_file_that_was_edited_since(store):
    change(store, "a.md", b"0", b"1")
    (store.root / "a.md").write_text("mine")
    with pytest.raises(Conflict, match=r"a\.md changed since"):
        undo(store)


def test_an_edited_move_is_undone_with_its_edit(store):
    store.apply(Plan(title="Move", moves=[("a.md", "d/new name.md")]))
    (store.root / "d/new name.md").write_text("mine")
    undo(store)
    assert read_files(store.root) == {"a.md": b"mine"}


def test_a_move_is_undone_after_a_later_edit_was(store):
    store.apply(Plan(title="Move", moves=[("a.md", "b.md")]))
    change(store, "b.md", b"0", b"1")
    undo(store)
    undo(store)
    assert read_files(store.root) == {"a.md": b"0"}


def test_old_history_goes_by_itself_but_deleted_files_only_on_request(store, monkeypatch):
    monkeypatch.setattr("vaulttui.storage.history.retention.SETTLING_SECONDS", -1)
    change(store, "a.md", b"0", b"1")
    deletion = change(store, "a.md", b"1", None)
    for file in (store.root / ".vaulttui/history").iterdir():
        os.utime(file, (1e9, 1e9))
    newest = change(store, "b.md", None, b"b")
    assert [each.operation_id for each in store.history()] == [newest, deletion]
    assert [(copy.reason, copy.read()) for copy in store.salvage(deletion)] == [("deleted", b"1")]
    store.prune(store.expired())
    assert [each.operation_id for each in store.history()] == [newest]


def test_the_size_limit_spares_the_newest_operation(store):
    user_settings_file().parent.mkdir(parents=True)
    user_settings_file().write_text("[history]\nmegabytes = 1\n")
    made = [change(store, f"{number}.bin", None, bytes(size)) for number, size in enumerate([9, 400_000, 2_000_000])]
    assert [each.operation_id for each in store.history()] == made[-1:]


def test_a_write_looks_at_as_many_files_however_long_the_history_is(store, monkeypatch):
    def files_looked_at():
        with monkeypatch.context() as patch:
            seen = []
            for name in ("stat", "lstat", "listdir"):
                real = getattr(os, name)
                patch.setattr(os, name, lambda path, real=real, **options: seen.append(path) or real(path, **options))
            change(store, "a.md", b"0", b"1")
        change(store, "a.md", b"1", b"0")
        return len(seen)

    monkeypatch.setattr("vaulttui.storage.history.retention.SETTLING_SECONDS", 3600)
    counts = [files_looked_at() for _ in range(15)]
    assert counts[-1] == counts[1]


@pytest.mark.parametrize(
    "summary",
    [b"", b"\0\0", b'{"version": 2}', b'{"newest": "../x", "size": 0, "firstToExpire": "../x", "unswept": ["../.."]}'],
)
def test_a_summary_that_cannot_be_used_costs_only_time(store, monkeypatch, summary):
    first = change(store, "a.md", b"0", b"1")
    (mark,) = store.root.glob(".vaulttui/newest-*")
    mark.write_bytes(summary)
    monkeypatch.setattr("vaulttui.storage.history.retention.SETTLING_SECONDS", -1)
    second = change(store, "a.md", b"1", b"2")
    assert [each.operation_id for each in store.history()] == [second, first]
    assert os.listdir(store.root / ".vaulttui/files") == [second]
