"""Another program writes to the files that a plan is changing."""

import re
import subprocess
import sys
import time
from contextlib import ExitStack, suppress

import pytest

from tests.storage.faults import full_disk, intercepted
from tests.storage.sample import recover, salvaged
from tests.vaults import read_files
from vaulttui.common.errors import Conflict
from vaulttui.storage import disk
from vaulttui.storage.change_set import Change
from vaulttui.storage.plan import Plan
from vaulttui.storage.store import Store

NOTES = {f"{name}.md": b"start\n" for name in "abc"}
PLAN = Plan(title="Edit", changes=[Change(path, b"start\n", b"start\nours\n") for path in NOTES])
LINES = 900
EDITOR = f"""
import os, sys, time
def save(path, line):
    if sys.argv[2] == "append":
        with open(path, "ab") as note:
            note.write(line)
    else:
        with open(path, "rb") as note, open(sys.argv[1] + ".tmp", "wb") as draft:
            draft.write(note.read() + line)
        os.replace(sys.argv[1] + ".tmp", path)

for number in range({LINES}):
    while True:
        try:
            save(os.path.join(sys.argv[1], "abc"[number % 3] + ".md"), b"theirs %d\\n" % number)
            break
        except (PermissionError, FileNotFoundError):  # On Windows, an editor tries again while a note is in use.
            if sys.platform != "win32":
                raise
    time.sleep(0.0005 if number % 30 else 0.02)
"""


def read_when_free(file):
    while True:
        with suppress(PermissionError):  # On Windows, while the editor renames it.
            return file.read_bytes()


def append(file, data):
    with open(file, "ab") as stream:
        stream.write(data)


@pytest.mark.parametrize("style", ["append", "rename"])
def test_a_busy_editor_loses_no_line_and_leaves_no_journal(make_vault, style):
    root, endings = make_vault(NOTES), []
    store = Store(root)
    with subprocess.Popen([sys.executable, "-c", EDITOR, root, style]) as editor:
        while editor.poll() is None:
            now = {path: read_when_free(root / path) for path in NOTES}
            changes = [Change(path, data, b"ours %d\n" % time.time_ns() + data) for path, data in now.items()]
            with suppress(Conflict):
                endings.append(store.apply(Plan(title="Race", changes=changes)).outcome)
    assert editor.returncode == 0
    assert "applied" in endings
    assert "rolled-back-partial" not in endings
    assert store.pending() == []
    texts = [*read_files(root).values()]
    texts += [copy.read() for operation in store.history() for copy in store.salvage(operation.operation_id)]
    assert set(map(int, re.findall(rb"theirs (\d+)", b"".join(texts)))) == set(range(LINES))


def test_an_edit_just_before_the_swap_is_put_back(make_vault, any_disk):
    root, swaps = make_vault(NOTES), []

    def edit(name):
        swaps.extend([name] * (name == "atomic_rename"))
        if name == "atomic_rename" and len(swaps) == 2:
            append(root / "b.md", b"theirs\n")

    Store(root).apply(Plan(title="First", new_folders=["made"]))
    with intercepted(edit):
        outcome = Store(root).apply(PLAN)
    assert (outcome.outcome, outcome.exit_code, outcome.failed_path) == ("rolled-back", 1, "b.md")
    assert read_files(root) == NOTES | {"b.md": b"start\ntheirs\n"}
    assert Store(root).pending() == []


@pytest.mark.skipif(sys.platform == "win32", reason="An open file cannot be replaced.")
def test_a_write_through_a_handle_opened_before_the_swap_is_seen_at_the_end(make_vault):
    root = make_vault(NOTES)
    with open(root / "a.md", "ab", buffering=0) as handle:
        outcome = Store(root).apply(PLAN, lambda done, total: done == total and handle.write(b"theirs\n"))
    assert outcome.outcome == "rolled-back"
    assert read_files(root) == NOTES | {"a.md": b"start\ntheirs\n"}


@pytest.mark.skipif(sys.platform == "win32", reason="An open file cannot be replaced.")
def test_a_write_through_such_a_handle_after_the_end_lands_in_the_note(make_vault):
    root = make_vault(NOTES)
    with open(root / "a.md", "ab") as handle:
        assert Store(root).apply(PLAN).warnings == []
        handle.write(b"late\n")
    assert (root / "a.md").read_bytes() == b"start\nours\nlate\n"


@pytest.mark.skipif(sys.platform == "win32", reason="An open file cannot be replaced.")
def test_a_late_write_to_a_file_opened_during_the_operation_becomes_salvage(make_vault, monkeypatch):
    root = make_vault(NOTES)
    with ExitStack() as stack:
        handles = []
        first = Store(root).apply(PLAN, lambda *_: handles.append(stack.enter_context((root / "a.md").open("ab"))))
        handles[-1].write(b"late\n")
    monkeypatch.setattr("vaulttui.storage.history.retention.SETTLING_SECONDS", -1)
    (warning,) = Store(root).apply(Plan(title="Next", new_folders=["made"])).warnings
    assert warning.startswith("a.md was written to after")
    assert salvaged(root, first.operation_id) == {"a.md": b"start\nours\nlate\n"}
    assert len(disk.names_in(f"{root}/.vaulttui/files/{first.operation_id}")) == 1


def test_an_edit_on_top_of_ours_is_salvage_if_an_editor_caused_the_rollback(make_vault):
    root = make_vault(NOTES)

    def edit(done, total):
        append(root / "a.md", b"theirs\n")
        append(root / "c.md", b"theirs\n")

    outcome = Store(root).apply(PLAN, lambda done, total: done == 1 and edit(done, total))
    assert (outcome.outcome, outcome.exit_code, outcome.salvaged) == ("rolled-back-unverified", 6, ["a.md"])
    assert read_files(root) == NOTES | {"c.md": b"start\ntheirs\n"}
    assert salvaged(root, outcome.operation_id) == {"a.md": b"start\nours\ntheirs\n"}
    assert Store(root).pending() == []


@pytest.mark.parametrize(
    ("saved", "ending", "status"),
    [
        (b"start\nours\ntheirs\n", "rolled-back-partial", "left-modified"),
        (b"start\ntheirs\n", "rolled-back", "already-clean"),
    ],
)
def test_an_edit_is_left_in_place_when_the_disk_fails(make_vault, saved, ending, status):
    root = make_vault(NOTES)

    def edit_and_fail(done, total):
        (root / "a.md").write_bytes(saved)
        raise full_disk()

    outcome = Store(root).apply(PLAN, edit_and_fail)
    assert outcome.outcome == ending
    assert outcome.reply()["rollback"]["paths"][0] == {"path": "a.md", "status": status, "attribution": "observed"}
    assert read_files(root) == NOTES | {"a.md": saved}
    assert bool(Store(root).pending()) == bool(outcome.journal_path) == (ending == "rolled-back-partial")
    if outcome.journal_path:
        assert recover(root, outcome.operation_id, dismiss=True).ok


@pytest.mark.parametrize("plan", [{"changes": [Change("new.md", None, b"ours")]}, {"moves": [("c.md", "new.md")]}])
def test_a_name_taken_meanwhile_is_not_clobbered(make_vault, any_disk, plan):
    root = make_vault(NOTES)
    plan = Plan(title="Take", changes=[PLAN.changes[0], *plan.get("changes", [])], moves=plan.get("moves", []))
    outcome = Store(root).apply(plan, lambda done, total: (root / "new.md").write_bytes(b"theirs"))
    assert outcome.outcome == "rolled-back"
    assert read_files(root) == NOTES | {"new.md": b"theirs"}
    assert Store(root).pending() == []
