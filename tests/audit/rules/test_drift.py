"""V11 and V12."""

import json

import pytest

from tests.vaults import read_files
from vaulttui import Workspace


def notes(*properties):
    return {f"{number}.md": f"---\n{each}\n---\n" for number, each in enumerate(properties)}


@pytest.mark.parametrize(
    ("kind", "fitting", "misfits"),
    [
        ("number", ["1", "-1.5", "", "''", "[]", "{{n}}"], ["'1'", "true", "[1]"]),
        ("text", ["a", "2024-01-01", "['']"], ["1", "[a]", "{a: b}"]),
        ("multitext", ["[a, 1]", ""], ["a"]),
        ("checkbox", ["true", "False"], ["yes", "1"]),
        ("date", ["2024-01-31", "'2024-01-31T09:00'", "<% tp.date.now() %>"], ["2024-02-31", "2024/1/3", "2024"]),
        ("a plugin's", ["1", "a"], []),
    ],
)
def test_what_fits_a_type(brief, kind, fitting, misfits):
    files = notes(*(f"Key: {value}" for value in misfits + fitting))
    files[".obsidian/types.json"] = "\ufeff" + json.dumps({"types": {"KEY": kind}})
    assert brief(files, "V11") == [f"V11 {number}.md" for number in range(len(misfits))]


@pytest.mark.parametrize(
    ("properties", "variants"),
    [
        (["s: Done", "S: done", "s: [done, DONE]"], [{"s": 2, "S": 1}, {"done": 2, "DONE": 1, "Done": 1}]),
        (["s: to do", "s: to-do", "s: todos", "t: Todo"], [{"to do": 1, "to-do": 1, "todos": 1}]),
        (["tags: [wood_ash]\n---\n#WoodAsh #wood_ash", "tags: Wood_Ash"], [{"wood_ash": 2, "woodash": 1}]),
        (["due date: 1", "due_date: 1"], [{"due date": 1, "due_date": 1}]),
        (["tag: a", "tag: b", "tags: c"], [{"tags": 1, "tag": 2}]),
        ([*(f"id: n{n}" for n in range(50)), "id: link", "id: links", "id: N1"], [{"n1": 1, "N1": 1}]),
        (["tags: [Clay]", "tags: [clay]", "aliases: [Pot, pots]"], []),
        (["s: [A, A-, a1-2, a12, is, i, 1-2, '12', glass, glas, '[[a]]', '[[A]]']"], []),
    ],
)
def test_families(findings, properties, variants):
    found = [list(each.fields["variants"].items()) for each in findings(notes(*properties), "V12")]
    assert found == [list(each.items()) for each in variants]


def test_a_pair_is_left_to_e9_where_that_runs(brief):
    files = notes(*["tags: [pot]", "tags: [pots]"] * 3)
    assert brief(files, "E9 V12") == ["E9 "]
    assert brief(files | {".vaulttui.toml": '[audit]\ndisable = ["E9"]'}, "E9 V12") == ["V12 "]


def test_one_fix_unites_every_family_and_the_findings_follow(make_vault):
    root = make_vault(
        notes("due: Done\ntags: [pot]", "due: done\ntags: [pot]", "Due: DONE\ntags: [Pots]", "dues: done")
    )
    workspace = Workspace(root)
    drifted = [finding for finding in workspace.findings() if finding.code == "V12"]
    assert len(drifted) == 3
    assert workspace.apply(workspace.plan(workspace.fixes(drifted)[0].request())).ok
    expected = notes(*["due: done\ntags: [pot]"] * 3, "due: done")
    assert {path: data.decode() for path, data in read_files(root).items()} == expected
    assert "V12" not in {finding.code for finding in workspace.findings()}
