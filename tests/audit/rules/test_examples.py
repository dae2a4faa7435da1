"""Every rule, tried on the examples in its own file. A new rule is tested here without any list being edited."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import vaulttui
from tests.vaults import read_files, write_files
from vaulttui import Workspace
from vaulttui.audit.rule import rule_types
from vaulttui.requests.builtin.undo import Undo

OF_EVERY_FINDING = "id code error_type severity priority path line column detail auto_fix_eligible"
EXAMPLES = [
    pytest.param(code, example, id=f"{code}-{number}")
    for code, rule in rule_types().items()
    for number, example in enumerate(getattr(rule, "examples", ()), 1)
]


@pytest.fixture
def root(make_vault, example):
    if sys.platform == "win32" and any("?" in path for path in example.files):
        pytest.skip("Windows refuses the name.")
    made = make_vault(example.files)
    if len(read_files(made)) < len(example.files):
        pytest.skip("This disk ignores letter case.")
    return made


def tally(findings):
    return sorted(map(repr, findings))


@pytest.mark.parametrize("code", rule_types())
def test_a_rule_has_an_example(code):
    assert rule_types()[code].examples


@pytest.mark.parametrize(("code", "example"), EXAMPLES)
def test_it_fires_with_the_json_fields_that_it_declares(root, run, code, example):
    profile = ["--profile", example.profile] if example.profile else []
    first, *_ = json.loads(run(root, "audit", "--select", code, "--json", *profile).stdout)["findings"]
    assert list(first) == f"{OF_EVERY_FINDING} {example.json_fields}".split()
    assert (first["code"], bool(first["detail"])) == (code, True)


@pytest.mark.parametrize(("code", "example"), EXAMPLES)
def test_each_fix_applies_settles_the_finding_and_undoes(root, code, example):
    workspace, before = Workspace(root, profile=example.profile), read_files(root)
    found = workspace.findings(codes=[code])
    offers = workspace.fixes(found[:1])
    assert [offer.verb for offer in offers] == [*example.fixes, "accept", "accept_more"]
    for offer in offers:
        answers = [example.answers.get(offer.verb) or question.options()[0].value for question in offer.questions]
        assert workspace.apply(workspace.plan(offer.request(*answers))).exit_code == 0, offer.label
        is_settled = len(workspace.findings(codes=[code])) < len(found)
        assert is_settled == (offer.verb not in example.leave_the_finding), offer.label
        assert is_settled or read_files(root) != before, offer.label
        assert workspace.apply(workspace.plan(Undo())).ok
        assert (read_files(root), workspace.findings(codes=[code])) == (before, found), offer.label


@pytest.mark.parametrize(("code", "example"), EXAMPLES)
def test_its_live_findings_are_fresh_ones_as_each_file_goes_and_comes_back(root, code, example):
    """This fails if the rule reads another file without declaring an index for it."""
    workspace = Workspace(root, profile=example.profile)
    assert workspace.findings(codes=[code])

    def assert_follows(path):
        workspace.refresh([path])
        assert tally(workspace.findings()) == tally(Workspace(root, profile=example.profile).findings()), path

    for path, text in example.files.items():
        (root / path).unlink()
        assert_follows(path)
        write_files(root, {path: text})
        assert_follows(path)


def test_a_new_rule_is_enrolled_by_its_own_file(tmp_path):
    tests = Path(__file__).parents[2]
    shutil.copytree(Path(vaulttui.__file__).parent, tmp_path / "vaulttui")
    shutil.copy(tests / "toys/sign.py", tmp_path / "vaulttui/refactorings")
    shutil.copy(tests / "toys/t1_unsigned.py", tmp_path / "vaulttui/audit/rules/files")
    # The copy is imported first, since pytest puts the real package's folder on the path.
    script = "import sys, vaulttui, pytest; sys.exit(pytest.main(sys.argv[1:]))"
    words = [__file__, "-q", "-k", "T1", "-p", "no:cacheprovider", "--basetemp", str(tmp_path / "inner")]
    environment = os.environ | {"PYTHONPATH": str(tests.parent)}
    command = [sys.executable, "-c", script, *words]
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, encoding="utf-8")
    assert (done.returncode, "4 passed" in done.stdout) == (0, True), done.stdout
