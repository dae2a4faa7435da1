import pytest

from tests.systems import needs_symlinks
from tests.troubles import ABSENCES, FailingRule
from vaulttui import Move, Workspace
from vaulttui.common.errors import NotFound, NoVault
from vaulttui.refactorings.delete import Delete
from vaulttui.requests.builtin.undo import Undo

VAULT = {"Kiln.md": "[[Raku]]", "notes/Log.md": "[[Kiln]] [[Slip]]"}


@pytest.mark.parametrize("name", ["nowhere", "Kiln.md"])
def test_a_workspace_needs_a_folder(make_vault, name):
    with pytest.raises(NoVault):
        Workspace(make_vault(VAULT) / name)


@pytest.mark.parametrize("absence", ABSENCES)
def test_a_folder_that_has_gone_gives_no_findings_and_takes_no_write(make_vault, absence):
    root = make_vault(VAULT)
    unloaded, loaded = Workspace(root), Workspace(root)
    before, plan = loaded.findings(), loaded.plan(Move("Kiln", "Forge"))
    with absence(root):
        for work in (unloaded.findings, loaded.findings, lambda: loaded.apply(plan)):
            with pytest.raises(NoVault):
                work()
    assert loaded.findings() == unloaded.findings() == before


def test_a_write_that_cannot_be_followed_is_reported_as_written_and_not_verified(make_vault, monkeypatch):
    workspace, rule = Workspace(make_vault(VAULT)), FailingRule(monkeypatch)
    workspace.findings()
    plan = workspace.plan(Move("Kiln", "Forge"))
    rule.times = -1
    outcome = workspace.apply(plan)
    assert (outcome.ok, outcome.verified, outcome.exit_code) == (True, False, 6)
    assert "a fault in a rule" in outcome.warnings[-1]


@pytest.mark.parametrize("typed", ["notes", "./notes", "notes/", "NOTES", "notes/../notes", "./notes/Log.md"])
def test_a_path_may_be_spelled_in_any_way(make_vault, typed):
    findings = Workspace(make_vault(VAULT)).report(under=typed, codes={"E4"}).findings
    assert [finding.path for finding in findings] == ["notes/Log.md"]


@pytest.mark.parametrize(
    "typed", ["nots", "note", "notes/Log", " ", ".obsidian", "notes/.old", "..", "../other", "/", "x" * 300, "a\0"]
)
def test_a_path_that_is_not_audited_is_an_error(make_vault, typed):
    root = make_vault(VAULT | {".obsidian/app.json": "{}", "notes/.old/a.md": "[[b]]", "../other/a.md": "[[b]]"})
    with pytest.raises(NotFound):
        Workspace(root).report(under=typed)


@needs_symlinks
def test_a_link_to_a_folder_is_not_audited_and_an_empty_folder_is(make_vault):
    root = make_vault(VAULT)
    (root / "shortcut").symlink_to("notes")
    (root / "empty").mkdir()
    assert Workspace(root).report(under="empty").findings == []
    with pytest.raises(NotFound):
        Workspace(root).report(under="shortcut")


def test_a_big_attachment_takes_its_finding_with_it_and_brings_it_back(make_vault):
    workspace = Workspace(make_vault(VAULT | {"film.mp4": bytes(9 << 20)}))
    before = workspace.findings()
    assert "film.mp4" in {finding.path for finding in before}
    plan = workspace.plan(Delete(("film.mp4",)))
    assert plan.discards
    workspace.apply(plan)
    assert "film.mp4" not in {finding.path for finding in workspace.findings()}
    workspace.apply(workspace.plan(Undo()))
    assert workspace.findings() == before
