"""relink, unlink, merge, delete, audit --fix and audit --accept-all."""

import json
import os
import subprocess
from datetime import datetime

import pytest

from tests.vaults import read_files
from vaulttui.audit.fixes.accept import Accept
from vaulttui.refactorings.delete import Delete
from vaulttui.requests.builtin.undo import Undo
from vaulttui.syntax.yaml.frontmatter import read_properties
from vaulttui.vault.config.accepted_findings import ACCEPTED_FILE, Accepted, UnderFolder
from vaulttui.workspace.reader import live_vault
from vaulttui.workspace.workspace import Workspace

FIX = ["audit", "--profile", "inbox-notes", "--fix", "--yes", "--fail-on", "never"]


def head(text):
    return f"---\n{text}\n---\n"


# The command, the files, those that differ afterwards (None for one that is gone), and what it must say.
REPAIRS = {
    "relink keeps each form": (
        ["relink", "Old", "New"],
        {"a/New.md": "", "b/n.md": "[[old#H|x]] ![[x/Old.md]] [x](Old.md) [x](../x/Old.md) [x](b/Old.md) [[Older]]"},
        {"b/n.md": "[[New#H|x]] ![[a/New.md]] [x](New.md) [x](../a/New.md) [x](a/New.md) [[Older]]"},
        "5 edits",
    ),
    "relink from a note that exists to a namesake": (
        ["relink", "a/Urn", "b/Urn"],
        {"a/Urn.md": "", "b/Urn.md": "", "a/n.md": "[[Urn]]", "b/n.md": "[[Urn]]"},
        {"a/n.md": "[[b/Urn]]"},
        "1 edit",
    ),
    "relink uses a slug only in a wikilink": (
        ["relink", "gone", "retry"],
        {
            ".vault-meta.json": '{"workspace": "pots", "schema_version": 1}',
            "patterns/retry.md": "[[gone]] [x](gone.md)",
        },
        {"patterns/retry.md": "[[retry]] [x](retry.md)"},
        "2 edits",
    ),
    "unlink leaves what a reader saw": (
        ["unlink", "Urn"],
        {"n.md": '[[Urn#Lid]] ![[Urn|200]] [[Urn|]] [**a**](<Urn.md> "t") [](Urn.md) [![p](p.png)](Urn.md) `[[Urn]]`'},
        {"n.md": "Urn > Lid Urn Urn **a** Urn.md ![p](p.png) `[[Urn]]`"},
        "1 mention",
    ),
    "unlink keeps YAML valid": (
        ["unlink", "Urn"],
        {"n.md": head('a: "[[Urn]]"\nb: [[Urn]]\nc: [[Urn|@home]]\nd: [[[Urn|x, y]], z]')},
        {"n.md": head('a: "Urn"\nb: Urn\nc: "@home"\nd: ["x, y", z]')},
        "4 edits",
    ),
    "merge unites lists and reports clashes": (
        ["merge", "a", "b"],
        {
            "a.md": head("tags: clay, Red\ncone: 6\nby: Jo\nmap: [1]") + "one [[a]]\n",
            "b.md": head("tags:\n  - red\ncone: 9\nmap: {x: 1}") + "two",
            "n.md": "[[a|x]]",
        },
        {
            "a.md": None,
            "b.md": head("tags:\n  - red\n  - clay\ncone: 9\nmap: {x: 1}\nby: Jo") + "two\n\none [[b]]\n",
            "n.md": "[[b|x]]",
        },
        "cone clashes",
    ),
    "merge carries relative links and takes the line ends": (
        ["merge", "x/a", "b"],
        {"x/a.md": "\ufeff# H\n![](p.png)\n", "x/p.png": "", "b.md": "# H\r\n"},
        {"x/a.md": None, "b.md": "# H\r\n\r\n# H\r\n![](x/p.png)\r\n"},
        "Both notes have a heading 'H'",
    ),
    "merge of namesakes leaves a bare name bare": (
        ["merge", "a/Urn", "b/Urn"],
        {"a/Urn.md": "one", "b/Urn.md": "", "a/n.md": "[[Urn]] [[a/Urn]]"},
        {"a/Urn.md": None, "b/Urn.md": "one", "a/n.md": "[[Urn]] [[b/Urn]]"},
        "",
    ),
    "delete shows what links to it": (
        ["delete", "Urn"],
        {"Urn.md": "", "n.md": "\n[[Urn]]"},
        {"Urn.md": None},
        "n.md:2",
    ),
    "delete says which links go to a namesake": (
        ["delete", "Urn.md"],
        {"Urn.md": "", "a/Urn.md": "[[Urn]]"},
        {"Urn.md": None},
        "will lead to a/Urn.md",
    ),
    "delete can unlink": (
        ["delete", "a/Urn", "--unlink"],
        {"a/Urn.md": "[[a/Urn]]", "b/Urn.md": "", "n.md": "[[a/Urn|it]] [[b/Urn]] [x][r]\n\n[r]: a/Urn.md"},
        {"a/Urn.md": None, "n.md": "it [[b/Urn]] [x][r]\n\n[r]: a/Urn.md"},
        "has no text to leave",
    ),
}


@pytest.mark.parametrize(("command", "files", "changed", "says"), REPAIRS.values(), ids=REPAIRS)
def test_repairs_apply_and_undo(make_vault, run, command, files, changed, says):
    root = make_vault(files)
    before, result = read_files(root), run(root, *command, "--yes")
    assert result.exit_code == 0 and says in result.output
    assert read_files(root) == {path: text.encode() for path, text in (files | changed).items() if text is not None}
    run(root, "undo", "--yes")
    assert read_files(root) == before


@pytest.mark.parametrize(
    ("command", "code", "says"),
    [
        (["relink", "Nothing", "a"], 2, "No link"),
        (["relink", "Gone", "Nothing"], 2, "Nothing"),
        (["unlink", "Nothing"], 2, "No link"),
        (["merge", "a", "a.md"], 2, "itself"),
        (["merge", "a", "bad"], 1, "bad.md"),
        (["merge", "p.png", "a"], 2, "not a note"),
        (["merge", "a", "Away"], 3, "not on this disk"),
        (["delete", "Away"], 3, "not on this disk"),
        (["delete", "art"], 2, "is a folder"),
    ],
)
def test_refusals(make_vault, run, command, code, says):
    root = make_vault({"a.md": "[[Gone]]", "bad.md": head("a: 1\na: 2"), "art/p.png": "", ".Away.md.icloud": ""})
    before, result = read_files(root), run(root, *command, "--yes")
    assert (result.exit_code, read_files(root)) == (code, before)
    assert says in result.stderr


def test_a_big_attachment_is_deleted_unread_and_comes_back(make_vault):
    root = make_vault({"film.mp4": b"x" * (9 << 20)})
    workspace = Workspace(root)
    plan = workspace.plan(Delete(("film.mp4",)))
    assert not plan.changes
    assert workspace.apply(plan).ok and not (root / "film.mp4").exists()
    workspace.apply(workspace.plan(Undo()))
    assert (root / "film.mp4").stat().st_size == 9 << 20


@pytest.mark.parametrize(
    ("path", "present", "added"),
    [
        (
            "inbox/2026-05-01 The glaze_test 2.md",
            "a: 1",
            {"type": "capture", "created": "2026-05-01", "tags": ["capture", "glaze", "test"]},
        ),
        (
            "notes/pots/decision-2026-01-02-gas.md",
            "tags:",
            {"type": "decision", "created": "2026-01-02", "tags": ["decision", "gas", "pots"]},
        ),
        ("wiki/clay.md", 'created: ""\ntags: [x]', {"type": "wiki", "created": "2020-06-15"}),
    ],
)
def test_the_fix_infers_and_never_picks_a_status(make_vault, run, path, present, added):
    root = make_vault({path: head(present) + "body", "notes/bare.md": "no block"})
    os.utime(root / path, (0, datetime(2020, 6, 15, 12).timestamp()))
    assert run(root, *FIX).exit_code == 0
    assert read_properties((root / path).read_bytes()) == read_properties(head(present).encode()) | added
    assert (root / "notes/bare.md").read_text() == "no block"


def test_created_is_the_first_commit_under_any_name(make_vault, run):
    root = make_vault({"wiki/old é.md": head("a: 1") + "a long enough text"})

    def commit(day):
        author = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
        for words in (["add", "."], [*author, "commit", "-qm", "x", f"--date={day}T12:00:00"]):
            subprocess.run(["git", *words], cwd=root.parent, check=True)

    subprocess.run(["git", "init", "-q", root.parent], check=True)
    commit("2019-03-04")
    (root / "wiki/old é.md").rename(root / "wiki/A.md")
    (root / "wiki/b.md").write_text(head("b: 2"))
    commit("2021-05-06")
    run(root, *FIX)
    created = [read_properties((root / name).read_bytes())["created"] for name in ("wiki/A.md", "wiki/b.md")]
    assert created == ["2019-03-04", "2021-05-06"]


def findings(run, root):
    report = json.loads(run(root, "audit", "--json").stdout)
    return [(finding["code"], finding["path"]) for finding in report["findings"]], report["summary"]["accepted"]


def test_accepted_findings_last_follow_moves_and_can_be_taken_back(make_vault, run):
    root = make_vault({"a/n.md": "[[Gone]]"})
    assert run(root, "audit", "--accept-all").exit_code == 0
    run(root, "move", "n", "m", "--yes")
    run(root, "move", "a", "b", "--yes")
    (root / "b/m.md").write_text("more\n[[Gone]] [[Lost]]")
    assert findings(run, root) == ([("E4", "b/m.md")], 2)
    workspace = Workspace(root)
    workspace.apply(workspace.plan(Accept(live_vault(workspace).accepted, take_back=True)))
    assert findings(run, root) == ([("E4", "b/m.md"), ("E4", "b/m.md"), ("E5", "b/m.md")], 0)


def test_a_rule_accepted_under_a_folder_follows_it(make_vault, run):
    accepted = Accepted(rules=frozenset({UnderFolder("E5", "a/b")}))
    root = make_vault({"a/b/n.md": "text", ACCEPTED_FILE: accepted.render()})
    run(root, "move", "a", "c", "--yes")
    assert findings(run, root) == ([], 1)


def test_a_damaged_accepted_file_stops_no_move(make_vault, run):
    result = run(make_vault({"n.md": "", ACCEPTED_FILE: "<<<"}), "move", "n", "m", "--yes")
    assert result.exit_code == 0 and ACCEPTED_FILE in result.stderr
