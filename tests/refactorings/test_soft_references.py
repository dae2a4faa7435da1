"""The references that are no links to Obsidian, and that a move must follow and a delete must name all the same."""

import json

import pytest

from tests.vaults import read_files
from vaulttui.syntax.parser import parse
from vaulttui.syntax.rewrite.rewriter import Rewriter
from vaulttui.syntax.spans import spliced

# Each is a note, and what it becomes when art/pot.png is renamed to `my jug, 2.png`.
NOTES = [
    ("---\ncover: art/pot.png\n---\n", "---\ncover: art/my jug, 2.png\n---\n"),
    ("---\r\ncover: 'pot.png' # why\r\n---\r\n", "---\r\ncover: 'my jug, 2.png' # why\r\n---\r\n"),
    ("---\nall: [pot.png, x]\n---\n", '---\nall: ["my jug, 2.png", x]\n---\n'),
    ("---\nm:\n  - src: ./art/pot.png\n---\n", "---\nm:\n  - src: ./art/my jug, 2.png\n---\n"),
    (
        '---\naliases: [pot.png]\nsay: see pot.png\npot.png: "pot.png"\n---\n',
        '---\naliases: [pot.png]\nsay: see pot.png\npot.png: "my jug, 2.png"\n---\n',
    ),
    ('<iframe src="art/pot.png"></iframe>', '<iframe src="art/my%20jug,%202.png"></iframe>'),
    ("<object data=pot.png></object>", "<object data=my%20jug,%202.png></object>"),
    ("<video src='x.mp4' POSTER='pot.png'>", "<video src='x.mp4' POSTER='my%20jug,%202.png'>"),
    (
        '<img alt="src=pot.png" src="pot.png" srcset="x.png 1x,art/pot.png 2x, pot.png">',
        '<img alt="src=pot.png" src="my%20jug,%202.png" srcset="x.png 1x,art/my%20jug,%202.png 2x, my%20jug,%202.png">',
    ),
    ("![](art/pot.png?raw=true#x)", "![](art/my%20jug,%202.png?raw=true#x)"),
    ('<img src="pot.png?v=2&amp;w=3">', '<img src="my%20jug,%202.png?v=2&amp;w=3">'),
    ("![[pot.png]]\n\n[pot.png]: art/pot.png", "![[my jug, 2.png]]\n\n[my jug, 2.png]: art/my%20jug,%202.png"),
    ("[[it]]\n\n[it]: art/pot.png", "[[it]]\n\n[it]: art/my%20jug,%202.png"),
    (
        "[[pot.png]] [a][pot.png]\n\n[pot.png]: art/pot.png",
        "[[my jug, 2.png]] [a][pot.png]\n\n[pot.png]: art/my%20jug,%202.png",
    ),
]


@pytest.mark.parametrize(("before", "after"), NOTES)
def test_it_follows_a_move_and_is_named_by_a_delete(make_vault, run, before, after):
    root = make_vault({"art/pot.png": "x", "n.md": before})
    assert "n.md:" in run(root, "delete", "pot.png", "--preview").stderr
    assert json.loads(run(root, "audit", "--json", "--select", "E4,V5").stdout)["findings"] == []
    reply = json.loads(run(root, "move", "pot.png", "my jug, 2", "--yes", "--json").stdout)
    assert (reply["verified"], read_files(root)["n.md"].decode()) == (True, after)
    assert bool(reply["warnings"]) == bool(reply["stillNamed"]) == ("say:" in before)


def test_a_question_mark_in_a_files_own_name_is_no_query(make_vault, run):
    root = make_vault({"Kiln.md": "", "n.md": "[a](Kiln.md?plain=1) [b](Kiln?x=1)"})
    run(root, "move", "Kiln", "Forge", "--yes")
    assert read_files(root)["n.md"] == b"[a](Forge.md?plain=1) [b](Forge?x=1)"
    rewritten = Rewriter(data := b"![](pot.png?w=3)").target(
        parse("n.md", data).references[0], "jug.png", "pot.png?w=3"
    )
    assert spliced(data, rewritten) == b"![](jug.png)"


def test_a_word_that_is_a_notes_name_is_no_reference(make_vault, run):
    root = make_vault({"Node.js.md": "", "n.md": "---\nuses: Node.js\n---\n"})
    assert "Nothing refers to" in run(root, "move", "Node.js", "Deno", "--yes").stderr
    assert read_files(root)["n.md"] == b"---\nuses: Node.js\n---\n"


SETTINGS = """\ufeff# path = "old"\r
[audit]\r
paths = [{ path = './old/**/*.md', disable = ["E4"] }, { path = "old/Log.md", disable = ["E5"] }, { path = "older" }]\r
folders.inbox = "old/in/"\r
[write.folders]\r
"note" = "old"\r
"""


def test_the_vaults_settings_follow_a_folder_and_a_file(make_vault, run):
    root = make_vault({".vaulttui.toml": SETTINGS, "old/Log.md": "", "old/in/a.md": ""})
    assert ".vaulttui.toml:3 links to old/Log.md" in run(root, "delete", "Log", "--preview").stderr
    assert [run(root, "move", *names, "--yes").exit_code for names in (("old/", "attic"), ("Log", "Diary"))] == [0, 0]
    expected = SETTINGS.replace("old/", "attic/").replace('" = "old"', '" = "attic"').replace("Log", "Diary")
    assert read_files(root)[".vaulttui.toml"].decode() == expected


@pytest.mark.parametrize("new", ["Forge", "Forge.md", "Forge.excalidraw", "Forge.excalidraw.md"])
def test_a_drawing_keeps_its_double_extension(make_vault, run, new):
    root = make_vault({"Kiln.excalidraw.md": "x"})
    run(root, "move", "Kiln.excalidraw", new, "--yes")
    assert list(read_files(root)) == ["Forge.excalidraw.md"]
