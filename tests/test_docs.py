import re

from tests.references import DOCS, pages
from vaulttui import Workspace
from vaulttui.tui.keys import KEYS


def test_the_generated_references_are_current():
    assert {name: (DOCS / name).read_text("utf-8") for name in pages()} == pages()


def test_every_command_has_an_example():
    sections = re.split(r"(?m)^## ", pages()["commands.md"])[1:]
    assert [section.split("\n")[0] for section in sections if "Example" not in section] == []


def test_no_key_has_two_meanings():
    keys = [key for keys, _, _ in KEYS.values() for key in keys.split(",")]
    assert len(keys) == len(set(keys))


def test_the_manual_has_no_broken_link():
    findings = Workspace(DOCS.parent).report(codes={"E4", "V2"}, activity_days=0).findings
    assert [finding for finding in findings if finding.path.startswith(("docs/", "README"))] == []
