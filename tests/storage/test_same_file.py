"""A rewritten note stays the same file: through an undo, a rollback, a crash and another program's writes."""

import os
import shutil
import sys
from contextlib import suppress
from itertools import count

import pytest

from tests.storage.faults import Crash, failing, intercepted
from tests.storage.sample import recover, salvaged, undo_plan
from tests.vaults import read_files, write_files
from vaulttui.common.errors import Conflict
from vaulttui.storage import disk
from vaulttui.storage.change_set import Change
from vaulttui.storage.journal.state_folder import StateFolder
from vaulttui.storage.plan import Plan
from vaulttui.storage.store import Store

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="Needs inodes, and files that are replaced while open.")
linux = pytest.mark.skipif(sys.platform != "linux", reason="Only Linux tells who has a file open.")

BEFORE = {"grows.md": b"one\n", "shrinks.md": b"a long first line\n", "shed/moves.md": b"[[Kiln]]\n"}
AFTER = {"grows.md": b"ONE\ntwo\n", "shrinks.md": b"short\n", "yard/moves.md": b"[[Big oven]]\n"}
PLAN = Plan(
    title="Edit",
    changes=[Change(path, BEFORE[path], after) for path, after in zip(BEFORE, AFTER.values(), strict=True)],
    moves=[("shed/moves.md", "yard/moves.md")],
)


def linked_vault(folder):
    """Make a vault in which each note has a hard link outside it."""
    shutil.rmtree(folder / "trial", ignore_errors=True)
    root = write_files(folder / "trial/vault", BEFORE)
    for path in BEFORE:
        os.link(root / path, root.parent / os.path.basename(path))
    StateFolder(root).claim_machine()
    return root


def shared_copies(root):
    return [file for file in (root / ".vaulttui").rglob("*") if file.is_file() and file.stat().st_nlink > 1]


def check_same_files(root, files):
    assert read_files(root) == files
    assert all((root / path).samefile(root.parent / os.path.basename(path)) for path in files)
    assert shared_copies(root) == []


def undo(root):
    store = Store(root)
    assert store.apply(undo_plan(store)).ok


@pytest.fixture(params=["native", "no swap"])
def linking_disk(request, monkeypatch):
    if request.param == "no swap":
        monkeypatch.setattr(disk, "atomic_rename", lambda *arguments, **options: False)


def test_a_rewrite_and_its_undo(tmp_path, linking_disk):
    root = linked_vault(tmp_path)
    assert Store(root).apply(PLAN).warnings == []
    check_same_files(root, AFTER)
    undo(root)
    check_same_files(root, BEFORE)


@pytest.mark.parametrize("fault", [{}, {"persistently": True, "error": Crash}], ids=["full disk", "crash"])
@pytest.mark.parametrize("forward", [False, True])
def test_a_fault_at_any_call(tmp_path, linking_disk, fault, forward):
    for at in count():
        root = linked_vault(tmp_path)
        with failing(at, **fault) as tried, suppress(Crash):
            Store(root).apply(PLAN)
        for pending in Store(root).pending():
            outcome = recover(root, pending.operation_id, forward=forward)
            assert (outcome.exit_code, outcome.salvaged, outcome.warnings) == (0, [], [])
        check_same_files(root, AFTER if "yard/moves.md" in read_files(root) else BEFORE)
        if len(tried) <= at:
            break
    assert at > 35


def crashed_half_written(folder):
    """Stop where the original of `shrinks.md` has been cut short, but not yet written."""
    root, calls = linked_vault(folder), []

    def crash(name):
        if "ftruncate" in calls:
            raise Crash
        calls.append(name)

    with intercepted(crash), suppress(Crash):
        Store(root).apply(PLAN)
    assert (root.parent / "shrinks.md").read_bytes() == b"a long"
    return root, Store(root).pending()[0].operation_id


@pytest.mark.parametrize("forward", [False, True])
def test_a_recovery_that_crashes_at_any_call(tmp_path, forward):
    for at in count():
        root, operation_id = crashed_half_written(tmp_path)
        with failing(at, Crash, persistently=True) as tried, suppress(Crash):
            recover(root, operation_id, forward=forward)
        if Store(root).pending():
            assert recover(root, operation_id, forward=forward).salvaged == []
        check_same_files(root, AFTER if forward else BEFORE)
        if len(tried) <= at:
            break


def test_dismissing_leaves_no_hard_link_torn(tmp_path):
    root, operation_id = crashed_half_written(tmp_path)
    assert recover(root, operation_id, dismiss=True).ok
    check_same_files(root, AFTER)


def test_an_edit_through_the_other_link_after_a_crash_stays_there_and_is_named(tmp_path):
    root, operation_id = crashed_half_written(tmp_path)
    (root.parent / "shrinks.md").write_bytes(b"mine\n")
    outcome = recover(root, operation_id)
    assert read_files(root) == BEFORE
    assert (root.parent / "shrinks.md").read_bytes() == b"mine\n"
    assert salvaged(root, operation_id) == {"shrinks.md": b"mine\n"}
    assert outcome.warnings[0].startswith("shrinks.md is a new file now")
    assert shared_copies(root) == []


def test_an_edit_at_any_call_is_kept(tmp_path):
    for at in count():
        root, calls = linked_vault(tmp_path), []

        def edit(name, root=root, calls=calls, at=at):
            calls.append(name)
            if len(calls) == at + 1:
                with open(root / "shrinks.md", "ab") as note:
                    note.write(b"theirs\n")

        with intercepted(edit), suppress(Conflict):
            Store(root).apply(PLAN)
        if len(calls) <= at:
            break
        assert (root / "shrinks.md").read_bytes() in (b"short\ntheirs\n", b"a long first line\ntheirs\n")
        assert Store(root).pending() == []


def test_a_reader_that_holds_the_file_changes_nothing(tmp_path):
    root = linked_vault(tmp_path)
    with open(root / "shrinks.md", "rb"):
        assert Store(root).apply(PLAN).warnings == []
    check_same_files(root, AFTER)


@linux
@pytest.mark.parametrize("path", ["grows.md", "shrinks.md"])
def test_an_append_at_any_call_through_a_handle_that_was_open_before_is_kept(tmp_path, path, monkeypatch):
    monkeypatch.setattr("vaulttui.storage.journal.overwriting._PAUSES", (0,))
    for at in count():
        root, calls = linked_vault(tmp_path), []
        with open(root / path, "ab", buffering=0) as handle:

            def append(name, handle=handle, calls=calls, at=at):
                calls.append(name)
                if len(calls) == at + 1:
                    handle.write(b"theirs\n")

            with intercepted(append), suppress(Conflict):
                Store(root).apply(PLAN)
        if len(calls) <= at:
            break
        assert b"theirs\n" in (root.parent / path).read_bytes()
        assert (root / path).read_bytes().removesuffix(b"theirs\n") in (BEFORE[path], AFTER[path])


def test_two_hard_links_in_the_vault_stay_one_file(make_vault, linking_disk):
    root = make_vault({"a.md": "old"})
    os.link(root / "a.md", root / "b.md")
    plan = Plan(title="Both", changes=[Change(path, b"old", b"newer") for path in ("a.md", "b.md")])
    assert Store(root).apply(plan).warnings == []
    assert (root / "a.md").samefile(root / "b.md")
    assert read_files(root) == {"a.md": b"newer", "b.md": b"newer"}
    undo(root)
    assert (root / "a.md").samefile(root / "b.md")
    assert read_files(root) == {"a.md": b"old", "b.md": b"old"}


def test_two_hard_links_that_need_different_texts_part_and_are_named(make_vault):
    root = make_vault({"a.md": "old"})
    os.link(root / "a.md", root / "b.md")
    outcome = Store(root).apply(
        Plan(title="Both", changes=[Change("a.md", b"old", b"A"), Change("b.md", b"old", b"B")])
    )
    assert read_files(root) == {"a.md": b"A", "b.md": b"B"}
    assert outcome.warnings[0].startswith("a.md, b.md are new files now")


@pytest.mark.parametrize("size", [10, 2 << 20])
def test_the_copy_of_a_deleted_note_does_not_change_with_its_other_hard_link(make_vault, size):
    data = b"x" * size
    root = make_vault({"a.md": data})
    os.link(root / "a.md", root / "b.md")
    deletion = Store(root).apply(Plan(title="Delete", changes=[Change("a.md", data, None)]))
    assert Store(root).apply(Plan(title="Edit", changes=[Change("b.md", data, b"new")])).ok
    assert [copy.read() for copy in Store(root).salvage(deletion.operation_id)] == [data]


@pytest.mark.parametrize("is_swept", [False, True])
def test_an_undone_delete_brings_the_same_file_back(make_vault, monkeypatch, is_swept):
    root = make_vault({"a.md": "a"})
    if is_swept:
        monkeypatch.setattr("vaulttui.storage.history.retention.SETTLING_SECONDS", -1)
    with open(root / "a.md", "rb") as held:  # So that its inode's number is not used again.
        Store(root).apply(Plan(title="Delete", changes=[Change("a.md", b"a", None)]))
        undo(root)
        assert os.path.samestat(os.fstat(held.fileno()), (root / "a.md").stat())


def test_a_kept_modified_time_is_the_same_file_s(tmp_path):
    root = linked_vault(tmp_path)
    os.utime(root / "grows.md", (1e9, 1e9))
    change = Change("grows.md", b"one\n", b"two\n", links_only=True)
    assert Store(root).apply(Plan(title="Edit", changes=[change], keep_mtime=True)).ok
    check_same_files(root, BEFORE | {"grows.md": b"two\n"})
    assert (root / "grows.md").stat().st_mtime == 1e9
