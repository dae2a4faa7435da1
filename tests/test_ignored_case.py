"""On a disk that ignores letter case, as those of Windows and macOS do. Elsewhere, set TMPDIR to such a disk."""

import json
import os
import queue
from contextlib import suppress
from itertools import count

import pytest
import watchfiles

from tests.storage.faults import Crash, failing
from tests.storage.sample import holds, recover
from tests.systems import needs_case_ignored
from tests.vaults import read_files, write_files
from vaulttui.refactorings.move import Move
from vaulttui.storage.change_set import Change
from vaulttui.storage.journal.state_folder import StateFolder
from vaulttui.storage.plan import Plan
from vaulttui.storage.store import Store
from vaulttui.vault.locate.finder import find_vault
from vaulttui.vault.scan.watcher import EVERYTHING, Watcher
from vaulttui.workspace.reader import live_vault
from vaulttui.workspace.workspace import Workspace

pytestmark = needs_case_ignored

POTS = {"pots/jar.md": b"[b](../a.md)", "pots/.DS_Store": b"x", "pots/deep/urn.md": b"u", "a.md": b"[x](pots/jar.md)"}
RESPELLED = {path.replace("pots", "Pots"): data.replace(b"pots", b"Pots") for path, data in POTS.items()}
LOG = {"days/log.md": b"one\n", "a.md": b"[x](days/log.md)"}


def test_a_folder_changes_its_case_with_all_that_it_holds_and_changes_back(make_vault, run):
    root = make_vault(POTS)
    (root / "pots/empty").mkdir()
    assert json.loads(run(root, "move", "pots/", "Pots", "--yes", "--json").stdout)["verified"]
    assert read_files(root) == RESPELLED and (root / "Pots/empty").is_dir()
    assert run(root, "undo", "--yes").exit_code == 0
    assert read_files(root) == POTS and (root / "pots/empty").is_dir()


def test_the_live_model_holds_only_the_new_spelling(make_vault):
    workspace = Workspace(make_vault(POTS))
    assert workspace.apply(workspace.plan(Move("pots/", "Pots"))).verified
    workspace.refresh(["pots", "pots/jar.md", "pots/deep/urn.md", "Pots", "Pots/jar.md"])  # As the watcher then does.
    assert sorted(live_vault(workspace).model.entries_now()) == ["Pots/deep/urn.md", "Pots/jar.md", "a.md"]


@pytest.mark.parametrize("reported", [["pots", "Pots"], ["pots"], ["pots/jar.md"], ["Pots/jar.md"], ["POTS/JAR.md"]])
def test_a_folder_that_another_program_respells_is_followed_by_any_event(make_vault, reported):
    root = make_vault(POTS)
    workspace = Workspace(root)
    assert "pots/jar.md" in live_vault(workspace).model.entries_now()
    os.rename(root / "pots", root / "between")
    os.rename(root / "between", root / "Pots")
    workspace.refresh(reported)
    assert sorted(live_vault(workspace).model.entries_now()) == ["Pots/deep/urn.md", "Pots/jar.md", "a.md"]


def step(op, path, **fields):
    return {"op": op, "path": path, **fields}


DELETE = step("delete", "days/log.md", confirm=True)
BUNDLES = {
    "delete and write": ([DELETE, step("write", "days/Log.md", content="two", ifNew=True)], {"days/Log.md": b"two"}),
    "delete and append": ([DELETE, step("append", "days/Log.md", content="two")], {"days/Log.md": b"two"}),
    "delete": ([step("delete", "DAYS/LOG.md", confirm=True)], {}),
    "write": ([step("write", "DAYS/LOG.md", content="two")], {"days/log.md": b"two"}),
    "two spellings": (
        [step("append", "days/Log.md", content="2\n"), step("append", "Days/LOG.md", content="3\n")],
        {"days/log.md": b"one\n2\n3\n"},
    ),
    "create": ([step("write", "DAYS/new.md", content="n")], {"days/log.md": b"one\n", "days/new.md": b"n"}),
    "move": ([step("move", "Days/LOG.md", to="days/b.md")], {"days/b.md": b"one\n", "a.md": b"[x](days/b.md)"}),
}


@pytest.mark.parametrize(("steps", "after"), BUNDLES.values(), ids=BUNDLES)
def test_a_step_means_the_file_that_the_disk_means_and_no_undo_respells_it(make_vault, run, steps, after):
    root = make_vault(LOG)
    result = run(root, "bundle", "-", stdin=json.dumps({"steps": steps}))
    assert (result.exit_code, read_files(root)) == (0, {"a.md": LOG["a.md"]} | after), result.output
    assert run(root, "undo", "--yes").exit_code == 0
    assert holds(root, LOG)


def test_an_undo_keeps_a_spelling_that_the_user_has_chosen_since(make_vault, run):
    root = make_vault({"log.md": "#clay"})
    assert run(root, "rename-tag", "clay", "mud", "--yes").exit_code == 0
    os.rename(root / "log.md", root / "between")
    os.rename(root / "between", root / "Log.md")
    assert run(root, "undo", "--yes").exit_code == 0
    assert read_files(root) == {"Log.md": b"#clay"}


@pytest.mark.parametrize("forward", [False, True])
def test_a_change_of_case_is_recovered_from_a_kill_at_any_call(tmp_path, forward):
    before = {"pots/jar.md": b"jar", "pots/urn.md": b"urn", "cup.md": b"cup"}
    after = {"Pots/jar.md": b"jar", "Pots/Urn.md": b"URN", "Pots/cup.md": b"cup"}
    moves = list(zip(before, after, strict=True))
    plan = Plan(title="Case", changes=[Change("pots/urn.md", b"urn", b"URN")], moves=moves, old_folders=["pots"])
    StateFolder(tmp_path).claim_machine()
    recovered = 0
    for at in count():
        root = write_files(tmp_path / str(at), before)
        with failing(at, Crash, persistently=True) as tried, suppress(Crash):
            Store(root).apply(plan)
        for pending in Store(root).pending():
            assert recover(root, pending.operation_id, forward=forward).exit_code == 0
            assert holds(root, after if forward else before)
            recovered += 1
        assert holds(root, before) or holds(root, after)
        if len(tried) <= at:
            break
    assert holds(root, after) and recovered > 5


def test_a_vault_that_is_named_in_another_case_is_the_same_vault(make_vault):
    root = make_vault(LOG)
    assert str(find_vault(root.with_name("VAULT"))) == str(root)


def test_events_come_in_the_disks_spelling_whatever_was_typed(make_vault, monkeypatch):
    def watch(folder, *, stop_event, **options):
        yield set()
        yield {(watchfiles.Change.modified, str(root / "days/log.md"))}
        stop_event.wait()

    root, seen = make_vault(LOG), queue.Queue()
    monkeypatch.setattr(watchfiles, "watch", watch)
    watcher = Watcher(root.with_name("VAULT"), seen.put)
    watcher.start()
    try:
        assert [seen.get(timeout=30), seen.get(timeout=30)] == [EVERYTHING, {"days/log.md"}]
    finally:
        watcher.stop()
