import os
from datetime import date

import pytest

from tests.vaults import write_files
from vaulttui import Workspace
from vaulttui.audit import cached_result as result
from vaulttui.vault.model import Model
from vaulttui.vault.scan.listing import scan

VAULT = {"a.md": "---\ntags: [x]\n---\n[[b]] [[Gone]]\n", "b.md": "---\ntags: [x]\n---\n"}


@pytest.fixture
def audited(make_vault, monkeypatch):
    """A vault whose result is in the cache, and the list of the models loaded since."""
    monkeypatch.setattr(result, "is_settled", lambda stamp, seen: True)
    root, loads, load = make_vault(VAULT), [], Model.load
    Workspace(root).report(reuse_result=True)
    monkeypatch.setattr(Model, "load", lambda model, **options: loads.append(model) or load(model, **options))
    return root, loads


def findings(root, **options):
    return Workspace(root, **options).report(reuse_result=True).json()["findings"]


def test_an_unchanged_vault_gives_the_same_report_without_a_model(audited):
    root, loads = audited
    report = Workspace(root).report(reuse_result=True).json()
    assert (loads, report["summary"]["clean"]) == ([], 2)
    assert report["findings"] == findings(root, use_cache=False)
    assert report["findings"][-1]["candidates"] == [{"path": "b.md", "shared_tags": ["x"]}]


@pytest.mark.parametrize(
    "change",
    [
        lambda root: write_files(root, {"Gone.md": "x"}),
        lambda root: (root / "b.md").rename(root / "c.md"),
        lambda root: write_files(root, {"a.md": "[[b]]"}),
        lambda root: write_files(root, {".vaulttui.toml": '[audit]\ndisable = ["E4"]'}),
        lambda root: write_files(root, {".obsidian/app.json": '{"userIgnoreFilters": ["a"]}'}),
        lambda root: write_files(root, {".vaulttui-accepted.toml": 'targets = ["gone"]'}),
        lambda root: os.mkdir(root / ".ovm"),
    ],
)
def test_any_change_shows(audited, change):
    root, _ = audited
    before = findings(root)
    change(root)
    assert before != findings(root) == findings(root, use_cache=False)


def test_another_day_or_profile_is_audited_afresh(audited, monkeypatch):
    root, loads = audited
    findings(root, profile="inbox-notes", save_cache=False)
    monkeypatch.setattr(result, "date", type("Later", (), {"today": lambda: date(2999, 1, 1)}))
    findings(root)
    assert len(loads) == 2


def test_a_stamp_that_is_too_new_vouches_for_nothing(make_vault):
    listing = scan(root := make_vault(VAULT))
    listing.taken_ns = listing.files["a.md"][2]
    assert result.inputs_of(root, None, listing) == b""


def test_a_workspace_that_stays_open_has_its_model_and_follows_changes(audited):
    root, _ = audited
    workspace = Workspace(root)
    workspace.findings()
    write_files(root, {"Gone.md": "x"})
    assert [finding.code for finding in workspace.refresh(["Gone.md"]).removed] == ["E4"]
