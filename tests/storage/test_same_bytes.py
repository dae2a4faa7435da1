"""A file that has the bytes it had is not "changed since", whatever became of its inode and its modified time."""

import json
import os
import shutil
import time
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.storage.faults import Crash, failing
from tests.storage.sample import AFTER, BEFORE, PLAN, holds, recover, undo_plan
from tests.storage.test_faults import plans
from tests.systems import needs_case
from tests.vaults import read_files, write_files
from vaulttui.common.errors import Conflict
from vaulttui.storage.change_set import Change
from vaulttui.storage.file_stamp import HEAD_BYTES
from vaulttui.storage.journal.state_folder import StateFolder
from vaulttui.storage.plan import Plan, Recovery
from vaulttui.storage.store import Store

BIG = bytes(2 << 20)


def touched(root):
    now = time.time_ns()
    for path in root.rglob("*"):
        os.utime(path, ns=(now, now))
    return root


def saved_again(root):
    for name, data in read_files(root).items():
        (root / ".draft").write_bytes(data)
        os.replace(root / ".draft", root / name)
    return root


def copied(root):
    """As by `cp -r`."""
    copy = root.with_name(f"{root.name} copy")
    shutil.rmtree(copy, ignore_errors=True)
    return shutil.copytree(root, copy, symlinks=True, copy_function=shutil.copy)


DISTURBANCES = [touched, saved_again, copied]
every_disturbance = pytest.mark.parametrize("disturbed", DISTURBANCES)


def apply(root, *changes, **fields):
    outcome = Store(root).apply(Plan(title="Test", changes=list(changes), **fields))
    assert outcome.ok
    return outcome.operation_id


def undo(root, operation=None):
    outcome = Store(root).apply(undo_plan(Store(root), operation))
    assert outcome.ok
    return outcome


def crash(root, plan, steps):
    """Stop dead after that many steps, or after the last if there are fewer."""
    dead = failing(0, Crash, persistently=True)

    def progress(done, total):
        if done == min(steps, total):
            dead.__enter__()
            raise Crash

    with suppress(Crash):
        Store(root).apply(plan, progress)
    dead.__exit__(None, None, None)
    return Store(root).pending()[0].operation_id


def verdicts(root):
    return {file.path: file.verdict for file in Store(root).pending()[0].files}


@every_disturbance
def test_every_kind_of_change_is_undone_and_redone(make_vault, disturbed):
    root = make_vault(BEFORE | {"big.bin": BIG})
    deletion = apply(root, Change("big.bin", BIG, None))
    Store(root).apply(PLAN)
    root = disturbed(root)
    undos = [undo(root).operation_id, undo(root, deletion).operation_id]
    assert holds(root, BEFORE | {"big.bin": BIG})
    root = disturbed(root)
    for operation in undos:
        undo(root, operation)
    assert holds(root, AFTER)


def test_a_redo_does_not_delete_a_big_file_that_has_grown(make_vault):
    root = make_vault({"big.bin": BIG})
    apply(root, Change("big.bin", BIG, None))
    undone = undo(root).operation_id
    (root / "big.bin").write_bytes(BIG + b"more")
    assert undo(root, undone).warnings == ["big.bin was edited since it was made, so it stays."]
    assert read_files(root) == {"big.bin": BIG + b"more"}


def test_a_redo_names_and_keeps_a_big_file_that_it_cannot_compare(make_vault):
    root, edited = make_vault({"big.bin": BIG}), BIG[:-1] + b"!"
    deletion = apply(root, Change("big.bin", BIG, None))
    undone = undo(root).operation_id
    (root / "big.bin").write_bytes(edited)
    (warning,) = undo(touched(root), undone).warnings
    assert warning.startswith("big.bin may have been edited")
    assert [copy.read() for copy in Store(root).salvage(deletion)] == [edited]


def test_a_move_whose_rewritten_file_clashes_shows_both_texts(make_vault):
    root = make_vault({"a.md": "0"})
    apply(root, Change("a.md", b"0", b"1"), moves=[("a.md", "d/new name.md")])
    (root / "d/new name.md").write_text("mine")
    with pytest.raises(Conflict, match=r"(?s)before \| 0.*now \| mine.*--skip 'd/new name\.md'"):
        undo(root)


def test_undo_does_not_move_another_file_that_a_later_operation_gave_the_name(make_vault):
    root = make_vault({"a.md": "a", "other.md": "other"})
    first = apply(root, moves=[("a.md", "b.md")])
    apply(root, moves=[("b.md", "c.md"), ("other.md", "b.md")])
    assert undo_plan(Store(root), first).moves == [("c.md", "a.md")]
    apply(root, moves=[("c.md", "b.md"), ("b.md", "other.md")])
    undo(touched(root), first)
    assert read_files(root) == {"a.md": b"a", "other.md": b"other"}


RING = {"a.mp4": b"a" + BIG[:HEAD_BYTES], "b.mp4": b"b" + BIG[:HEAD_BYTES], "c.mp4": b"c" + BIG[:HEAD_BYTES]}
TWINS = {"a": b"same", "b": b"same", "c": b"same"}
CASES = {
    "every kind": (BEFORE, PLAN, AFTER),
    "big": (
        {"gone.bin": BIG, "film.mp4": BIG},
        Plan(title="Big", changes=[Change("gone.bin", BIG, None)], moves=[("film.mp4", "d/film.mp4")]),
        {"d/film.mp4": BIG},
    ),
    "a ring of one size": (
        RING,
        Plan(title="Ring", moves=[("a.mp4", "b.mp4"), ("b.mp4", "c.mp4"), ("c.mp4", "a.mp4")]),
        {"b.mp4": RING["a.mp4"], "c.mp4": RING["b.mp4"], "a.mp4": RING["c.mp4"]},
    ),
    "a chain of twins": (
        TWINS,
        Plan(title="Chain", moves=[("c", "d"), ("b", "c"), ("a", "b")]),
        dict.fromkeys("bcd", b"same"),
    ),
    "a ring of twins": (TWINS, Plan(title="Ring", moves=[("a", "b"), ("b", "c"), ("c", "a")]), TWINS),
    "a twin over a deleted one": (
        TWINS,
        Plan(title="Over", changes=[Change("b", b"same", None)], moves=[("a", "b")]),
        dict.fromkeys("bc", b"same"),
    ),
}


@every_disturbance
@pytest.mark.parametrize("forward", [False, True])
@pytest.mark.parametrize(("before", "plan", "after"), CASES.values(), ids=CASES)
def test_a_pending_journal_is_recovered(make_vault, disturbed, forward, before, plan, after):
    for steps in (1, 2, 5, 99):
        root = touched(make_vault(before))
        operation = crash(root, plan, steps)
        recovered = disturbed(root)
        assert "edited" not in verdicts(recovered).values()
        outcome = recover(recovered, operation, forward=forward)
        assert (outcome.exit_code, outcome.salvaged) == (0, [])
        assert holds(recovered, after if forward else before)
        shutil.rmtree(root)


@needs_case
@given(plans(), st.booleans(), st.sampled_from(DISTURBANCES), st.data())
def test_any_plan_stopped_anywhere_and_then_disturbed(tmp_path, case, forward, disturbed, data):
    before, plan, after = case
    StateFolder(tmp_path).claim_machine()  # Or the first run alone would make calls for it.

    def fresh():
        shutil.rmtree(tmp_path / "vault", ignore_errors=True)
        return write_files(tmp_path / "vault", before)

    with failing(10**6) as calls:
        Store(fresh()).apply(plan)
    renames = [at for at, call in enumerate(calls) if call == "atomic_rename"]
    root = fresh()
    with failing(data.draw(st.sampled_from(renames or [0])), Crash, persistently=True), suppress(Crash):
        Store(root).apply(plan)
    root = disturbed(root)
    for pending in Store(root).pending():
        assert recover(root, pending.operation_id, forward=forward).ok
        assert holds(root, after if forward else before)


def test_an_edit_of_a_moved_note_that_keeps_its_size_is_still_an_edit(make_vault):
    root = make_vault({"a.md": "cone 6"})
    operation = crash(root, Plan(title="Move", moves=[("a.md", "b.md")]), 1)
    (root / "b.md").write_text("cone 9")
    assert verdicts(touched(root))["b.md"] == "edited"
    assert recover(root, operation).outcome == "rolled-back-partial"


def test_a_recovery_names_a_big_file_that_it_deletes_without_comparing(make_vault):
    root = make_vault({"a.md": "a", "big.bin": BIG})
    operation = crash(root, Plan(title="Big", changes=[Change("a.md", b"a", b"A"), Change("big.bin", BIG, None)]), 1)
    (warning,) = Store(touched(root)).recovery_plan(Recovery(operation_id=operation, forward=True)).warnings
    assert warning.startswith("big.bin may have been edited")


def test_a_move_opens_no_medium_and_no_big_file(make_vault, monkeypatch):
    root, opened = make_vault({"a.md": "a", "photo.png": "png", "big.bin": BIG}), []
    monkeypatch.setattr("vaulttui.storage.journal.prepare.head_digest", opened.append)
    apply(root, moves=[(name, f"d/{name}") for name in read_files(root)])
    assert opened == [f"{root}/a.md"]


def released(make_vault, name):
    """A vault that the first release wrote, with new inodes and modified times."""
    sample = json.loads((Path(__file__).parents[1] / f"released/75ffc70/{name}.json").read_bytes())
    return make_vault({path: file["text"] for path, file in sample["files"].items()}), sample


def test_a_copy_of_a_released_history_is_undone(make_vault):
    root, sample = released(make_vault, "history")
    for _ in range(4):
        undo(root)
    assert holds(root, {path: text.encode() for path, text in sample["start"].items()})


@pytest.mark.parametrize(("forward", "ending"), [(False, "start"), (True, "finished")])
def test_a_copy_of_a_released_journal_is_recovered(make_vault, monkeypatch, forward, ending):
    root, sample = released(make_vault, "journal")
    monkeypatch.setattr(StateFolder, "machine", sample["machine"])
    assert recover(root, Store(root).pending()[0].operation_id, forward=forward).ok
    assert read_files(root) == {path: text.encode() for path, text in sample[ending].items()}


@every_disturbance
def test_a_journal_without_hashes_knows_its_files_by_their_size(make_vault, monkeypatch, disturbed):
    monkeypatch.setattr("vaulttui.storage.journal.prepare.head_digest", lambda file: None)
    root = make_vault(BEFORE)
    operation = crash(root, PLAN, 99)
    root = disturbed(root)
    assert recover(root, operation).ok
    assert holds(root, BEFORE)


def test_files_that_traded_names_and_cannot_be_told_apart_are_not_guessed_at(make_vault):
    files = {"a.mp4": BIG + b"a", "b.mp4": BIG + b"b"}
    root = make_vault(files)
    operation = crash(root, Plan(title="Swap", moves=[("a.mp4", "b.mp4"), ("b.mp4", "a.mp4")]), 1)
    root = copied(root)
    assert recover(root, operation).outcome == "rolled-back-partial"
    assert read_files(root) == {"a.mp4": files["b.mp4"], "b.mp4": files["a.mp4"]}
