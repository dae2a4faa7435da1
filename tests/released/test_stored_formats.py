"""What a release stored opens whole. Each folder here holds vaults as the commit of its name wrote them."""

import json
import os
from pathlib import Path

import msgspec
import pytest

from tests.vaults import read_files, write_files
from vaulttui import Workspace
from vaulttui.requests.codec import encode_request
from vaulttui.storage.journal.state_folder import StateFolder
from vaulttui.storage.store import Store
from vaulttui.vault.config.settings import user_settings, user_settings_file

RELEASES = ["75ffc70"]


@pytest.fixture(params=RELEASES)
def unpack(request, make_vault, monkeypatch):
    """unpack("history") gives the vault's folder, and what the release knew of it."""

    def unpacked(name):
        sample = json.loads((Path(__file__).parent / request.param / f"{name}.json").read_bytes())
        root = make_vault({path: file["text"] for path, file in sample["files"].items()})
        for path, file in sample["files"].items():
            os.utime(root / path, ns=(file["mtime_ns"], file["mtime_ns"]))
        if "machine" in sample:
            monkeypatch.setattr(StateFolder, "machine", sample["machine"])
        return root, sample

    return unpacked


def texts(root):
    return {path: data.decode() for path, data in read_files(root).items()}


def as_json(value):
    return json.loads(json.dumps(value))


@pytest.mark.parametrize("name", ["proposals", "proposals-schema", "proposals-tolvi", "history", "journal"])
def test_every_kind_of_request_keeps_its_fields_and_gives_the_plan_that_was_sealed(unpack, name):
    root, sample = unpack(name)
    workspace = Workspace(root)
    proposals = workspace.proposals.waiting()
    assert len(proposals) == sum(path.endswith(".jsonl") for path in sample["files"]) > 0
    for proposal in proposals:
        stored = Store(workspace.root).proposals.request(proposal.id)
        assert as_json(encode_request(workspace.proposals.request(proposal.id))) == stored
        assert workspace.proposals.plan(proposal.id).seal == proposal.seal, stored


def test_a_history_is_undone_to_its_start(unpack, run):
    root, sample = unpack("history")
    operations = json.loads(run(root, "history", "--json").stdout)["operations"]
    assert [bool(operation["undoneBy"]) for operation in operations] == [False, False, True, False, False, False]
    assert [run(root, "undo", "--yes").exit_code for _ in range(5)] == [0, 0, 0, 0, 2]
    assert texts(root) == sample["start"]


def test_a_history_is_undone_around_later_edits(unpack, run):
    root, sample = unpack("history")
    write_files(root, {"Pot.md": texts(root)["Pot.md"] + "More on [[Forge]].\r\n", "New.md": "x, and mine"})
    assert [run(root, "undo", "--yes").exit_code for _ in range(5)] == [0, 0, 0, 0, 2]
    later = {"Pot.md": sample["start"]["Pot.md"] + "More on [[Kiln]].\r\n", "New.md": "x, and mine"}
    assert texts(root) == sample["start"] | later


@pytest.mark.parametrize(("flags", "ending"), [([], "start"), (["--forward"], "finished")])
def test_an_interrupted_operation_is_recovered(unpack, run, flags, ending):
    root, sample = unpack("journal")
    (pending,) = json.loads(run(root, "recover", "--json").stdout)["pending"]
    assert run(root, "recover", pending["operationId"], *flags, "--yes").exit_code == 0
    assert texts(root) == sample[ending]


def test_settings_and_accepted_findings_mean_what_they_did(unpack):
    root, sample = unpack("settings")
    report = Workspace(root).report()
    assert [[finding.code, finding.path, finding.id] for finding in report.findings] == sample["open"]
    assert report.accepted == sample["accepted"] > 0
    write_files(user_settings_file().parent, {"config.toml": sample["config"]})
    assert msgspec.to_builtins(user_settings()).items() >= msgspec.toml.decode(sample["config"]).items()
