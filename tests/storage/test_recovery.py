import json
import os
import shutil

import pytest

from tests.storage.sample import AFTER, BEFORE, PLAN, holds, recover, salvaged
from tests.vaults import read_files
from vaulttui.common.errors import Conflict, Invalid, NotFound, PendingJournal, PlanDrift
from vaulttui.demo.crash import interrupt
from vaulttui.storage.change_set import Change
from vaulttui.storage.plan import Plan, Recovery
from vaulttui.storage.seal import digest
from vaulttui.storage.store import Store

NEXT = Plan(title="Next", changes=[Change("next.md", None, b"")])


@pytest.fixture
def crashed(make_vault):
    """Every file is in its after state, but the journal was never closed."""
    root = make_vault(BEFORE)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("vaulttui.storage.journal.apply.close_journal", lambda *arguments: None)
        Store(root).apply(PLAN)
    return root, Store(root).pending()[0].operation_id


def verdicts(root):
    return {file.path: file.verdict for file in Store(root).pending()[0].files}


@pytest.mark.parametrize("forward", [False, True])
def test_a_process_that_dies_midway(make_vault, forward):
    root = make_vault(BEFORE)
    operation = interrupt(root, PLAN, after=1)
    assert [path for path, verdict in verdicts(root).items() if verdict != "untouched"] == ["log.md"]
    with pytest.raises(PendingJournal):
        Store(root).apply(NEXT)
    assert recover(root, operation, forward=forward).outcome == ("applied" if forward else "rolled-back")
    assert holds(root, AFTER if forward else BEFORE)
    assert Store(root).history()[0].can_undo == forward
    with pytest.raises(NotFound):
        recover(root, operation)


def test_an_edited_file_needs_its_hash_and_is_then_salvaged(crashed):
    root, operation = crashed
    (root / "log.md").write_bytes(b"mine")
    (log,) = (file for file in Store(root).pending()[0].files if file.verdict == "edited")
    assert (log.before, log.intended, log.present) == (BEFORE["log.md"], AFTER["log.md"], b"mine")
    with pytest.raises(Conflict):
        recover(root, operation, expect={"log.md": digest(b"stale")})
    assert read_files(root) == AFTER | {"log.md": b"mine"}
    partial = recover(root, operation)
    assert (partial.outcome, partial.exit_code) == ("rolled-back-partial", 6)
    assert read_files(root) == BEFORE | {"log.md": b"mine"}
    whole = recover(root, operation, expect={"log.md": log.current_sha256})
    assert (whole.outcome, whole.exit_code) == ("rolled-back", 0)
    assert holds(root, BEFORE)
    assert salvaged(root, operation) == {"log.md": b"mine"}


def test_a_file_deleted_since_comes_back_only_if_that_is_expected(crashed):
    root, operation = crashed
    (root / "log.md").unlink()
    assert [(p.path, p.status) for p in recover(root, operation).paths if not p.clean] == [("log.md", "left-deleted")]
    assert recover(root, operation, expect={"log.md": None}).ok
    assert holds(root, BEFORE)


@pytest.mark.parametrize("by_rename", [False, True])
def test_a_moved_file_that_was_edited_goes_back_with_its_edit(crashed, by_rename):
    root, operation = crashed
    (root / ("draft" if by_rename else "rack/photo.png")).write_bytes(b"retouched")
    if by_rename:
        os.replace(root / "draft", root / "rack/photo.png")
    assert verdicts(root)["rack/photo.png"] == "edited"
    assert recover(root, operation).outcome == "rolled-back-partial"
    assert recover(root, operation, expect={"rack/photo.png": digest(b"retouched")}).ok
    assert holds(root, BEFORE | {"shelf/photo.png": b"retouched"})


def test_a_new_file_where_a_moved_one_was_is_not_clobbered(crashed):
    root, operation = crashed
    (root / "shelf").mkdir()
    (root / "shelf/photo.png").write_bytes(b"another")
    assert not recover(root, operation).ok
    assert recover(root, operation, expect={"shelf/photo.png": digest(b"another")}).ok
    assert holds(root, BEFORE)
    assert salvaged(root, operation) == {"shelf/photo.png": b"another"}


def test_a_copy_of_a_crashed_vault_recovers(crashed, tmp_path):
    root = shutil.copytree(crashed[0], tmp_path / "copy")
    assert recover(root, crashed[1]).ok
    assert holds(root, BEFORE)


def test_only_keeps_the_journal_for_the_rest(crashed):
    root, operation = crashed
    with pytest.raises(Invalid):
        recover(root, operation, only=("other.md",))
    assert recover(root, operation, only=("log.md",)).journal_path
    assert read_files(root) == AFTER | {"log.md": BEFORE["log.md"]}
    assert recover(root, operation, forward=True).ok
    assert holds(root, AFTER)


def test_a_recovery_that_has_drifted_is_refused(crashed):
    root, operation = crashed
    plan = Store(root).recovery_plan(Recovery(operation_id=operation))
    (root / "log.md").write_bytes(b"mine")
    with pytest.raises(PlanDrift):
        Store(root).apply(plan)


def test_dismissing_leaves_the_files_and_keeps_the_before_images(crashed):
    root, operation = crashed
    assert recover(root, operation, dismiss=True).ok
    assert holds(root, AFTER)
    assert salvaged(root, operation)["log.md"] == BEFORE["log.md"]
    assert Store(root).apply(NEXT).warnings == []


@pytest.mark.parametrize(
    ("spoil", "state"),
    [
        (lambda data: data[:-1], "damaged"),
        (lambda data: data.replace(b"bye", b"bya"), "damaged"),
        (lambda data: b"", "damaged"),
        (lambda data: data.replace(b"journal 1", b"journal 2"), "newer"),
    ],
)
def test_a_journal_that_cannot_be_used_is_listed_warns_and_can_be_dismissed(crashed, spoil, state):
    root, operation = crashed
    file = root / ".vaulttui/journal" / operation
    file.write_bytes(spoil(file.read_bytes()))
    assert [(each.state, each.recoverable) for each in Store(root).pending()] == [(state, False)]
    with pytest.raises(Conflict):
        recover(root, operation)
    assert operation in Store(root).apply(NEXT).warnings[0]
    assert recover(root, operation, dismiss=True).ok
    assert (Store(root).pending(), len(Store(root).history())) == ([], 2)


def test_another_machines_journal_only_warns_until_it_is_adopted(crashed, monkeypatch):
    root, operation = crashed
    monkeypatch.setattr(
        "vaulttui.storage.journal.state_folder._machine_file", lambda: str(root.parent / "other-machine")
    )
    assert [each.state for each in Store(root).pending()] == ["other-machine"]
    assert "another machine" in Store(root).apply(NEXT).warnings[0]
    with pytest.raises(Conflict):
        recover(root, operation)
    assert recover(root, operation, adopt=True).ok
    assert holds(root, BEFORE | {"next.md": b""})


FOREIGN = "op-0123456789abcdef"
FOREIGN_FILE = f"wiki-meta/write-journal/{FOREIGN}.json"


def foreign(backups, **fields):
    backups = {
        path: {"existed": text is not None, "content": text, "contentSha256": text and digest(text.encode())}
        for path, text in backups.items()
    }
    return json.dumps({"version": 1, "operationId": FOREIGN, "state": "pending", "backups": backups} | fields)


def test_the_other_tools_journal_is_salvaged_and_restored(make_vault):
    journal = foreign({"a.md": "old", "made.md": None, "d/gone.md": "back", "bom.md": "same"}, closedAt="2020")
    root = make_vault({"a.md": "new", "made.md": "made", "bom.md": "\ufeffsame", FOREIGN_FILE: journal})
    assert verdicts(root) == {"a.md": "unknown", "bom.md": "untouched", "d/gone.md": "unknown", "made.md": "unknown"}
    assert not (root / ".vaulttui").exists()
    with pytest.raises(Invalid):
        recover(root, FOREIGN, forward=True)
    assert recover(root, FOREIGN, only=("a.md",)).journal_path == FOREIGN_FILE
    outcome = recover(root, FOREIGN)
    assert (outcome.outcome, outcome.exit_code) == ("rolled-back-unverified", 0)
    assert read_files(root) == {"a.md": b"old", "d/gone.md": b"back", "bom.md": b"\xef\xbb\xbfsame"}
    assert salvaged(root, FOREIGN).items() >= {"a.md": b"new", "made.md": b"made"}.items()
    assert Store(root).history()[0].operation_id == FOREIGN


@pytest.mark.parametrize(
    ("journal", "state"),
    [
        (foreign({"../out.md": "x"}), "damaged"),
        (foreign({".git/config": "x"}), "damaged"),
        (foreign({"a.md": "x"}).replace('"x"', '"y"'), "damaged"),
        (foreign({"a.md": "x"}, operationId="op-ffffffffffffffff"), "damaged"),
        ("[" * 5000, "damaged"),
        (foreign({"a.md": "x"}, version=2), "newer"),
        (foreign({"a.md": "x"}, state="applied"), "closed"),
    ],
    ids=range(7),
)
def test_the_other_tools_journal_is_not_trusted(make_vault, journal, state):
    root = make_vault({FOREIGN_FILE: journal})
    assert [(each.state, each.recoverable) for each in Store(root).pending()] == [(state, False)]
    with pytest.raises(Conflict):
        recover(root, FOREIGN)
    assert recover(root, FOREIGN, dismiss=True).ok
    assert (read_files(root), os.listdir(root.parent)) == ({}, ["vault"])
