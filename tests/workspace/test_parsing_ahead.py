"""Files are parsed while they are written, and what is verified is still what the disk holds."""

import os
import sys
from contextlib import nullcontext

import pytest

from tests.vaults import write_files
from vaulttui import Move, Workspace
from vaulttui.vault.scan import loader, workers
from vaulttui.workspace.reader import live_vault

pytestmark = [
    pytest.mark.skipif(sys.platform != "linux", reason="Only Linux forks."),
    pytest.mark.filterwarnings("ignore:.*multi-threaded"),
]
REFERRERS = {f"{number}.md": f"---\nup: '[[Kiln]]'\n---\n# Load {number}\n[[Kiln#Cone]]" for number in range(6)}


@pytest.fixture
def workspace(make_vault, monkeypatch):
    monkeypatch.setattr(loader, "_WORTH_FORKING", 1)
    monkeypatch.setattr(loader, "_read_in_workers", lambda root, batches: nullcontext([None] * len(batches)))
    monkeypatch.setattr(workers, "can_fork", lambda: True)
    monkeypatch.setattr(workers, "usable_cores", lambda: 2)
    return Workspace(make_vault(REFERRERS | {"Kiln.md": "# Cone\n[[Kiln#Cone]]"}))


def parsed_here_by_a_move(workspace, monkeypatch):
    plan, parsed, parse = workspace.plan(Move("Kiln", "Forge")), [], loader.parse
    with monkeypatch.context() as patch:
        patch.setattr(loader, "parse", lambda path, data: parsed.append(path) or parse(path, data))
        outcome = workspace.apply(plan)
    assert (
        live_vault(workspace).model.entries_now()
        == live_vault(Workspace(workspace.root, use_cache=False)).model.entries_now()
    )
    return outcome, sorted(parsed)


def test_what_the_workers_parsed_is_not_parsed_again(workspace, monkeypatch):
    outcome, parsed = parsed_here_by_a_move(workspace, monkeypatch)
    assert outcome.verified
    assert parsed == []


def test_a_note_that_is_saved_just_after_the_write_is_checked_as_it_is(workspace, monkeypatch):
    apply = workspace._writer.store.apply

    def apply_and_save_an_old_buffer(*arguments):
        outcome = apply(*arguments)
        write_files(workspace.root, {"3.md": "[[Kiln]]"})
        return outcome

    monkeypatch.setattr(workspace._writer.store, "apply", apply_and_save_an_old_buffer)
    outcome, parsed = parsed_here_by_a_move(workspace, monkeypatch)
    assert not outcome.verified
    assert [edit.path for edit in outcome.leftovers] == parsed == ["3.md"]


def test_what_a_dead_worker_owed_is_parsed_afterwards(workspace, monkeypatch):
    parent, parse = os.getpid(), loader.parse
    monkeypatch.setattr(loader, "parse", lambda path, data: parse(path, data) if os.getpid() == parent else os._exit(1))
    outcome, parsed = parsed_here_by_a_move(workspace, monkeypatch)
    assert outcome.verified
    assert parsed == [*REFERRERS, "Forge.md"]
