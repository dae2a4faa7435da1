"""Once an operation has ended, the vault's state folder has only the changed values of a plugin's settings."""

import json
import shutil
from contextlib import suppress
from itertools import count

import pytest

from tests.storage.faults import Crash, failing
from tests.storage.sample import recover, salvaged, undo_plan
from tests.vaults import write_files
from vaulttui.common.errors import Conflict
from vaulttui.storage.change_set import Change
from vaulttui.storage.journal import closing
from vaulttui.storage.journal.state_folder import StateFolder
from vaulttui.storage.plan import Plan, Recovery
from vaulttui.storage.seal import digest
from vaulttui.storage.store import Store
from vaulttui.tui.recovery.summary import files_diff

DATA = ".obsidian/plugins/templater-obsidian/data.json"


def settings(folder, indent=2, **others):
    values = {
        "token": "SECRET-1",
        "templates_folder": folder,
        "folder_templates": [{"folder": "SECRET-2", "template": f"{folder}/Day.md"}],
    }
    return json.dumps(values | others, indent=indent).encode()


OLD, NEW = settings("Forms"), settings("Moulds")
PLAN = Plan(title="Rename", changes=[Change(DATA, OLD, NEW), Change("a.md", b"a", b"b")])


def leaks(root):
    return [file for file in (root / ".vaulttui").rglob("*") if file.is_file() and b"SECRET" in file.read_bytes()]


@pytest.fixture
def root(make_vault):
    return make_vault({DATA: OLD, "a.md": "a"})


def undo(root, operation_id=None):
    outcome = Store(root).apply(undo_plan(Store(root), operation_id))
    assert outcome.ok
    assert leaks(root) == []
    return outcome


def test_apply_show_undo_and_redo(root, any_disk):
    outcome = Store(root).apply(PLAN)
    assert leaks(root) == []
    assert Store(root).operation_plan(outcome.operation_id).diff() == PLAN.diff()
    undone = undo(root)
    assert (root / DATA).read_bytes() == OLD
    undo(root, undone.operation_id)
    assert (root / DATA).read_bytes() == NEW


def test_a_proposal_and_its_approval(make_vault, run):
    root = make_vault({DATA: settings("Forms", indent=None), "Forms/Day.md": "day\n"})
    assert run(root, "move", "Forms/", "Moulds", "--propose").exit_code == 0
    assert leaks(root) == []
    assert run(root, "approve", Store(root).proposals.all()[0].id).exit_code == 0
    assert ((root / DATA).read_bytes(), leaks(root)) == (settings("Moulds", indent=None), [])
    (root / DATA).write_bytes(settings("Moulds", token="SECRET-3", startup_templates=["Moulds/Day.md"]))
    assert run(root, "undo", "--yes").exit_code == 0
    assert (root / DATA).read_bytes() == settings("Forms", token="SECRET-3", startup_templates=["Forms/Day.md"])
    assert leaks(root) == []


@pytest.mark.parametrize(
    "rewritten",
    [
        lambda folder: settings(folder, token="SECRET-3", other="Moulds"),
        lambda folder: settings(folder, indent=None),
        lambda folder: b"\xef\xbb\xbf" + settings(folder, indent="\t").replace(b"\n", b"\r\n"),
        lambda folder: json.dumps(json.loads(settings(folder)), sort_keys=True).encode(),
        lambda folder: settings(folder, folder_templates=[{"template": "Own.md"}, {"template": f"{folder}/Day.md"}]),
    ],
)
def test_an_undo_after_the_plugin_has_rewritten_its_file(root, rewritten):
    Store(root).apply(PLAN)
    (root / DATA).write_bytes(rewritten("Moulds"))
    undo(root)
    assert (root / DATA).read_bytes() == rewritten("Forms")


def test_a_value_that_was_changed_again_clashes(root):
    Store(root).apply(PLAN)
    (root / DATA).write_bytes(settings("Moulds", templates_folder="Shapes"))
    with pytest.raises(Conflict):
        undo_plan(Store(root))


def test_a_value_that_has_gone_is_named(root):
    Store(root).apply(PLAN)
    (root / DATA).write_bytes(settings("Moulds", folder_templates=[]))
    assert '"Forms/Day.md"' in undo(root).warnings[-1]
    assert (root / DATA).read_bytes() == settings("Forms", folder_templates=[])


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (b'{"Forms": "icon", "t": "SECRET"}', b'{"Moulds": "icon", "t": "SECRET"}'),
        (b'{"a": ["x", "y"], "t": "SECRET", "b": []}', b'{"a": ["x"], "t": "SECRET", "b": ["y"]}'),
        (b'{"t": "SECRET", "a": "caf\xe9', b'{"t": "SECRET", "a": "tea'),
    ],
)
def test_any_change_is_undone_byte_for_byte(make_vault, before, after):
    root = make_vault({DATA: before})
    assert Store(root).apply(Plan(title="Edit", changes=[Change(DATA, before, after)])).ok
    assert leaks(root) == []
    undo(root)
    assert (root / DATA).read_bytes() == before


@pytest.mark.parametrize("how", [{}, {"forward": True}, {"dismiss": True}], ids=str)
def test_a_crash_at_any_call(tmp_path, how):
    StateFolder(tmp_path).claim_machine()
    for at in count():
        shutil.rmtree(tmp_path / "vault", ignore_errors=True)
        root = write_files(tmp_path / "vault", {DATA: OLD, "a.md": b"a"})
        with failing(at, Crash, persistently=True) as tried, suppress(Crash):
            Store(root).apply(PLAN)
        for pending in Store(root).pending():
            assert recover(root, pending.operation_id, **how).ok
            assert len(Store(root).history()) == 1
            if "dismiss" in how:
                assert salvaged(root, pending.operation_id)[DATA] == OLD
        if not Store(root).history():  # It never began, and the next write clears what was staged.
            Store(root).apply(Plan(title="Next", new_folders=["made"]))
        assert leaks(root) == []
        if len(tried) <= at:
            break


def test_salvage_is_kept_outside_the_vault_until_it_is_pruned(root):
    StateFolder(root).claim_machine()
    with failing(1, Crash, persistently=True, only=["atomic_rename"]), suppress(Crash):
        Store(root).apply(PLAN)
    theirs = settings("Moulds", token="SECRET-3")
    (root / DATA).write_bytes(theirs)
    store = Store(root)
    operation_id = store.pending()[0].operation_id
    assert recover(root, operation_id, expect={DATA: digest(theirs)}).salvaged == [DATA]
    assert (leaks(root), salvaged(root, operation_id), store.history()[0].salvage) == ([], {DATA: theirs}, 1)
    (copy,) = store.salvage(operation_id)
    store.prune(store.history())
    assert copy.read() == b""


def test_the_next_write_reduces_whole_copies_in_the_first_format(root, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(closing, "_is_whole_and_private", lambda file: False)
        first = Store(root).apply(PLAN)
    (summary,) = (root / ".vaulttui").glob("newest-*")
    summary.write_text(summary.read_text().replace('"version":2', '"version":1'))
    (record,) = (root / ".vaulttui/history").iterdir()
    written = record.stat().st_mtime_ns
    assert record.read_bytes().startswith(b"vaulttui-journal 1 ")
    assert len(leaks(root)) == 2
    assert Store(root).apply(Plan(title="Next", new_folders=["made"])).warnings == []
    assert (leaks(root), record.stat().st_mtime_ns) == ([], written)
    undo(root, first.operation_id)
    assert (root / DATA).read_bytes() == OLD


FOLDERS = [".obsidian", ".obsidian/plugins", ".obsidian/plugins/templater-obsidian"]


@pytest.fixture(params=[*FOLDERS, DATA])
def linked_root(request, make_vault):
    """A vault in which the plugin's settings are reached through a symlink."""
    root = make_vault({DATA: OLD, "a.md": "a", "Forms/Day.md": "day\n"})
    link = root / request.param
    target = root / ".shared"
    link.rename(target)
    try:
        link.symlink_to(target, target_is_directory=target.is_dir())
    except OSError:
        pytest.skip("This system makes no symlinks.")
    return root


def test_settings_behind_a_symlink_are_applied_shown_undone_and_redone(linked_root):
    store = Store(linked_root)
    outcome = store.apply(PLAN)
    assert leaks(linked_root) == []
    assert store.operation_plan(outcome.operation_id).diff() == PLAN.diff()
    assert "SECRET" not in undo_plan(store).diff()
    undone = undo(linked_root)
    assert (linked_root / DATA).read_bytes() == OLD
    undo(linked_root, undone.operation_id)
    assert (linked_root / DATA).read_bytes() == NEW


@pytest.mark.parametrize("linked_root", [DATA], indirect=True)
def test_a_move_refuses_settings_that_are_themselves_a_symlink(linked_root, run):
    assert run(linked_root, "move", "Forms/", "Moulds", "--yes").exit_code == 2
    assert ((linked_root / DATA).read_bytes(), leaks(linked_root)) == (OLD, [])


@pytest.mark.parametrize("linked_root", FOLDERS, indirect=True)
def test_a_move_and_its_undo_keep_no_copy_of_settings_behind_a_symlink(linked_root, run):
    assert run(linked_root, "move", "Forms/", "Moulds", "--yes").exit_code == 0
    assert ((linked_root / DATA).read_bytes(), leaks(linked_root)) == (NEW, [])
    (linked_root / DATA).write_bytes(settings("Moulds", token="SECRET-3"))
    assert run(linked_root, "undo", "--yes").exit_code == 0
    assert ((linked_root / DATA).read_bytes(), leaks(linked_root)) == (settings("Forms", token="SECRET-3"), [])


@pytest.mark.parametrize(("forward", "expected"), [(False, OLD), (True, NEW)], ids=["back", "forward"])
def test_a_recovery_keeps_no_copy_of_settings_behind_a_symlink(linked_root, monkeypatch, forward, expected):
    store = Store(linked_root)
    with monkeypatch.context() as patch:
        patch.setattr("vaulttui.storage.journal.apply.close_journal", lambda *arguments: None)
        operation_id = store.apply(PLAN).operation_id
    (pending,) = store.pending()
    shown = repr(files_diff(pending.files, knows_intent=True).rows)
    assert "Moulds" in shown
    assert "SECRET" not in shown
    plan = store.recovery_plan(Recovery(operation_id=operation_id, forward=forward))
    assert "SECRET" not in plan.diff()
    assert store.apply(plan).ok
    assert ((linked_root / DATA).read_bytes(), leaks(linked_root)) == (expected, [])
