"""The guide's scripts run as they are printed, on the demo vault."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.vaults import read_files
from vaulttui import Recover, Recovery, Undo, Workspace
from vaulttui.demo import make_demo

pytestmark = pytest.mark.slow

GUIDE = (Path(__file__).parents[2] / "docs/python-api.md").read_text("utf-8")
WANTED, RENAME, MEND, PROPOSE, WATCH = re.findall(r"(?s)```python\n(.*?)```", GUIDE)


@pytest.fixture
def demo(tmp_path):
    vault = Workspace(make_demo(tmp_path / "pottery"))
    (pending,) = vault.recovery.pending()
    assert vault.apply(Recover(Recovery(operation_id=pending.operation_id))).ok
    return vault


def output_of(script, vault):
    command = [sys.executable, "-X", "utf8", "-c", script, str(vault.root)]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def test_the_most_wanted_notes(demo):
    (demo.root / "Wishes.md").write_text("[[Anagama]] " * 30)
    assert output_of(WANTED, demo).startswith("30 Anagama\n")


def test_the_rename(demo):
    before = read_files(demo.root)
    assert output_of(RENAME, demo).endswith("edits; verified: True\n")
    assert "[[Firing schedule]]" in (demo.root / "_index.md").read_text("utf-8")
    assert demo.apply(Undo()).ok
    assert read_files(demo.root) == before


def test_the_sure_fixes(demo):
    (demo.root / "New.md").write_text("[[kiln-schedule]] [[Anagama]]")
    output_of(MEND, demo)
    assert [link.path for link in demo.note("New").links] == ["notes/Kiln schedule.md", None]


def test_the_proposal(demo):
    (demo.root / "Alone.md").write_text("Nothing links here.\n")
    before = read_files(demo.root)
    proposal_id = output_of(PROPOSE, demo).split()[0]
    assert read_files(demo.root) == before
    assert demo.proposals.approve(proposal_id).ok
    assert demo.note("Alone").tags == ["lonely"]
    assert "lonely" not in demo.note("Kiln schedule").tags


def test_the_watcher(demo):
    command = [sys.executable, "-X", "utf8", "-c", WATCH, str(demo.root)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8") as script:
        assert "findings now" in script.stdout.readline()
        (demo.root / "New.md").write_text("one\n[[Anagama]]\n")
        assert script.stdout.readline() == "New.md:2 Anagama\n"
        script.communicate("\n")
    assert script.returncode == 0
