"""Ctrl-C that comes too late to roll back must not hide that files have changed."""

import json

import pytest

from tests.vaults import read_files

NOTES = {"Kiln.md": "#fire", "Log.md": "[[Kiln]]"}
PRUNING, READING_AGAIN = (
    "vaulttui.storage.history.retention.Housekeeping.prune_after",
    "vaulttui.vault.model.Model.update",
)


def ctrl_c(*_):
    raise KeyboardInterrupt


@pytest.mark.parametrize("during", [PRUNING, READING_AGAIN])
@pytest.mark.parametrize("command", ["move Kiln Forge", "rename-tag fire heat"])
def test_the_result_and_its_undo_are_still_given(make_vault, run, monkeypatch, command, during):
    root = make_vault(NOTES)
    before = read_files(root)
    with monkeypatch.context() as patch:
        patch.setattr(during, ctrl_c)
        done = run(root, *command.split(), "--yes", "--json")
    reply = json.loads(done.stdout)
    assert (done.exit_code, reply["outcome"]) == (130, "applied")
    assert "Interrupted after the writing had ended." in reply["warnings"]
    assert read_files(root) != before
    run(root, *reply["undo"].split()[1:], "--yes")
    assert read_files(root) == before


def test_a_move_whose_check_was_cut_short_is_not_verified(make_vault, run, monkeypatch):
    monkeypatch.setattr(READING_AGAIN, ctrl_c)
    done = run(make_vault(NOTES), "move", "Kiln", "Forge", "--yes", "--json")
    assert json.loads(done.stdout)["verified"] is False
