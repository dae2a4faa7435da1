"""Approval, proposals, recovery, history and salvage on the command line."""

import json

import pytest

from tests.storage.sample import AFTER, BEFORE, PLAN, holds
from tests.vaults import read_files
from vaulttui.demo.crash import interrupt
from vaulttui.storage.seal import digest

FILES = {"Kiln.md": b"hot\n", "Pot.md": b"see [[Kiln|it]]\n"}
MOVED = {"Forge.md": b"hot\n", "Pot.md": b"see [[Forge|it]]\n"}
MOVE = ("move", "Kiln", "Forge")


@pytest.fixture
def root(make_vault):
    return make_vault(FILES)


def reply(result):
    return json.loads(result.stdout)


def test_with_no_terminal_it_shows_the_plan_and_writes_nothing(run, root):
    result = run(root, *MOVE)
    seal = reply(run(root, *MOVE, "--preview", "--json"))["approvedPlanSha256"]
    assert (result.exit_code, run(root, *MOVE, "--preview").exit_code) == (3, 0)
    for text in ("Pot.md:1:5", "[[Kiln|it]]  ->  [[Forge|it]]", "Pot.md: 1 edit", "+see [[Forge|it]]", seal):
        assert text in result.stdout
    assert str(root) in result.stderr
    assert reply(run(root, *MOVE, "--json")).items() >= {"kind": "not_approved", "approvedPlanSha256": seal}.items()
    assert read_files(root) == FILES


@pytest.mark.parametrize(("answer", "code", "files"), [("\n", 3, FILES), ("", 3, FILES), ("Y\n", 0, MOVED)])
def test_on_a_terminal_the_default_is_no(run, root, monkeypatch, answer, code, files):
    monkeypatch.setattr("vaulttui.cli.approval.has_terminal", lambda: True)
    assert (run(root, *MOVE, stdin=answer).exit_code, read_files(root)) == (code, files)


def test_a_link_added_after_the_preview_is_drift(run, root):
    seal = reply(run(root, *MOVE, "--preview", "--json"))["approvedPlanSha256"]
    (root / "New.md").write_text("[[Kiln]]")
    assert reply(run(root, *MOVE, "--approve", seal, "--json"))["kind"] == "plan_drift"
    assert run(root, *MOVE, "--approve", "abc").exit_code == 2
    (root / "New.md").unlink()
    assert reply(run(root, *MOVE, "--approve", seal, "--json"))["verified"] is True
    assert read_files(root) == MOVED


def test_control_characters_do_not_reach_the_terminal(run, make_vault):
    root = make_vault({"Kiln.md": "", "Pot.md": "\x1b[2J [[Kiln|\x1b]0;x\x07]]\n"})
    assert "\x1b" not in run(root, *MOVE, "--preview").stdout


def test_a_proposal_waits_and_is_applied_once(run, root):
    name = run(root, *MOVE, "--propose").stdout.strip()
    assert [(each["id"], each["state"]) for each in reply(run(root, "proposals", "--json"))["proposals"]] == [
        (name, "waiting")
    ]
    assert "+see [[Forge|it]]" in run(root, "proposals", name).stdout
    assert read_files(root) == FILES
    operation = reply(run(root, "approve", name, "--json"))["operationId"]
    assert reply(run(root, "proposals", name, "--json"))["result"]["operationId"] == operation
    assert (run(root, "approve", name).exit_code, read_files(root)) == (3, MOVED)


def test_a_rejection_keeps_its_reason(run, root):
    request = json.dumps({"steps": [{"op": "set_frontmatter", "path": "Kiln.md", "key": "a", "value": None}]})
    name = reply(run(root, "bundle", "-", "--propose", stdin=request))["proposalId"]
    assert reply(run(root, "proposals", name, "--json"))["state"] == "waiting"
    assert run(root, "reject", name, "--reason", "Not now").exit_code == 0
    assert reply(run(root, "proposals", name, "--json")).items() >= {"state": "rejected", "reason": "Not now"}.items()
    assert [run(root, "approve", each).exit_code for each in (name, "../x")] == [3, 2]
    assert read_files(root) == FILES


def test_a_stale_proposal_needs_a_fresh_review(run, root):
    name = run(root, *MOVE, "--propose").stdout.strip()
    (root / "New.md").write_text("[[Kiln]]")
    assert reply(run(root, "proposals", name, "--json"))["state"] == "stale"
    assert [reply(run(root, "approve", name, "--json"))["kind"] for _ in range(2)] == ["plan_drift"] * 2
    seal = reply(run(root, "approve", name, "--preview", "--json"))["approvedPlanSha256"]
    assert run(root, "approve", name, "--approve", seal).exit_code == 0
    assert read_files(root) == MOVED | {"New.md": b"[[Forge]]"}


def test_history_undo_salvage_and_prune(run, root, tmp_path):
    request = json.dumps({"steps": [{"op": "delete", "path": "Kiln.md", "confirm": True}]})
    operation = reply(run(root, "bundle", "-", stdin=request))["operationId"]
    assert "-hot" in run(root, "history", operation).stdout
    assert run(root, "salvage", operation).stdout == "== Kiln.md (deleted, 4 bytes)\nhot\n"
    saving = ("salvage", operation, "Kiln.md", "--output", tmp_path / "saved")
    assert [run(root, *saving).exit_code for _ in range(2)] == [0, 3]
    assert (tmp_path / "saved").read_bytes() == b"hot\n"
    assert [run(root, "undo", *flags).exit_code for flags in ([], ["--yes"], ["--yes"])] == [3, 0, 2]
    undo, deletion = reply(run(root, "history", "--json"))["operations"]
    assert (undo["undoes"], deletion["undoneBy"]) == (operation, undo["operationId"])
    assert reply(run(root, "history", "--prune", "--json"))["pruned"] == []
    assert len(reply(run(root, "history", "--prune", "--days", "0", "--json"))["pruned"]) == 2
    assert (run(root, "salvage", operation).exit_code, read_files(root)) == (2, FILES)


def test_recover_lists_asks_and_takes_an_edited_file_by_its_hash(run, make_vault):
    root = make_vault(BEFORE)
    operation = interrupt(root, PLAN)
    (root / "log.md").write_bytes(b"mine")
    assert f"edited     log.md  (now {digest(b'mine')})" in run(root, "recover").stdout
    assert reply(run(root, "bundle", "-", stdin='{"recover": "true"}')) == reply(run(root, "recover", "--json"))
    assert reply(run(root, "undo", "--json"))["kind"] == "pending_journal"
    assert run(root, "bundle", "-", stdin=json.dumps({"recover": operation})).exit_code == 3
    assert [run(root, "recover", operation, *flags).exit_code for flags in ([], ["--yes"])] == [3, 6]
    finish = ("recover", operation, "--forward", "--expect", f"log.md={digest(b'mine')}", "--propose")
    assert run(root, "approve", run(root, *finish).stdout.strip()).exit_code == 0
    assert holds(root, AFTER)
    assert "mine" in run(root, "salvage", operation).stdout
    assert run(root, "recover").stdout == "Nothing is pending.\n"


def test_undoing_a_move_takes_back_the_links_written_since(run, root):
    run(root, *MOVE, "--yes")
    assert reply(run(root, "undo", "--preview", "--json"))["warnings"] == []
    (root / "New.md").write_text("[[Forge]]")
    assert reply(run(root, "undo", "--yes", "--json"))["warnings"] == []
    assert read_files(root) == FILES | {"New.md": b"[[Kiln]]"}


def test_a_plan_with_nothing_to_change_is_not_proposed(run, root):
    request = json.dumps({"steps": [{"op": "write", "path": "Kiln.md", "content": "hot\n"}]})
    assert reply(run(root, "bundle", "-", "--propose", stdin=request))["skipped"] == 1
    assert not (root / ".vaulttui").exists()
