"""Changing a set of notes at once."""

import json
import os
import sys
from datetime import datetime

import pytest

from tests.mcp.test_server import connected
from tests.vaults import read_files
from vaulttui import Workspace
from vaulttui.requests.refactoring import refactoring_types
from vaulttui.views.dialogs.offers import set_offers

BOM = "\ufeff"


def note(properties, body=""):
    return f"---\n{properties}\n---\n{body}"


@pytest.fixture
def changed(make_vault, run):
    """Runs a command and undoes it. Gives its result, and the texts that it left."""

    def change(files, *words, code=0):
        root = make_vault(files)
        before = read_files(root)
        result = run(root, *words, "--yes")
        assert result.exit_code == code, result.output
        after = read_files(root)
        if after != before:
            assert (code, run(root, "undo", "--yes").exit_code) == (0, 0)
            assert read_files(root) == before
        return result, {path: data.decode() for path, data in after.items()}

    return change


@pytest.mark.parametrize(
    "words",
    [
        ["delete"],
        ["move", "x/"],
        ["move", "--edit"],
        ["add-tag", "x"],
        ["remove-tag", "clay"],
        ["set-property", "k", "1"],
        ["remove-property", "k"],
        ["rename-tag", "clay", "mud"],
        ["rename-property", "k", "j"],
        ["rename-value", "k", "v", "w"],
        ["retype", "k", "list"],
        ["relink", "x", "a"],
        ["unlink", "x"],
        ["replace", "x", "y"],
        ["link", "a"],
        ["convert-links", "--to", "markdown"],
    ],
)
@pytest.mark.parametrize("query", ["", "  ", "()", "tag:none", "tga:clay", "in:nowhere"])
def test_a_write_on_an_empty_or_mistyped_selection_changes_nothing(changed, monkeypatch, words, query):
    monkeypatch.setenv("EDITOR", "unused")
    changed({"a.md": note("k: v", "#clay [[x]]")}, *words, "--where", query, code=2)


@pytest.mark.parametrize(
    "words",
    [["delete", "a", "--where", "a"], ["delete"], ["add-tag", "x"], ["delete", "--where", "a", "--where", "b"]],
)
def test_files_are_said_exactly_one_way(changed, words):
    changed({"a.md": "a b"}, *words, code=2)


def test_every_form_for_marked_files_keeps_to_them(make_vault):
    workspace = Workspace(make_vault({"a.md": note("k: v", "#clay [[x]]"), "b.md": "[[a]]"}))
    offers = set_offers(workspace, ("a.md",))
    assert len(offers) >= sum(kind.takes_where() for kind in refactoring_types()) > 10
    for offer in offers:
        answers = []
        for question in offer.questions:
            answers.append(question.options(*answers)[0].value if question.options else "w")
        assert offer.request(*answers).where == ("a.md",), offer.label


@pytest.mark.parametrize(("words", "text"), [(["unlink", "x"], "x"), (["relink", "x", "b"], "[[b]]")])
def test_links_change_only_in_the_chosen_files(changed, words, text):
    _, after = changed({"a.md": "[[x]]", "b.md": "[[x]]"}, *words, "--where", "file:a")
    assert after == {"a.md": text, "b.md": "[[x]]"}


def test_a_newly_matching_note_makes_a_proposal_stale(make_vault, run):
    root = make_vault({"a.md": "#old"})
    proposal = run(root, "delete", "--where", "tag:old", "--propose").stdout.strip()
    (root / "b.md").write_text("#old")
    assert run(root, "approve", proposal).exit_code == 3
    assert set(read_files(root)) == {"a.md", "b.md"}


@pytest.mark.parametrize(
    ("text", "pattern", "new"),
    [
        ("", "{n:03} {name|lower}", "in/001 old.md"),
        ("", "{folder}/sub/", "in/sub/Old.md"),
        ("", "{{{name}}}", "in/{Old}.md"),
        ("", "{modified:%Y/%m}/", "2020/06/Old.md"),
        ("# Ash/Salt: [[Kiln|the kiln]]?\n", "{title}", "in/Ash-Salt the kiln.md"),
        ("# ..Café 도자기!\n", "{title|slug}", "in/cafe-도자기.md"),
        ("# ../../x\n", "{title}", "in/-..-x.md"),
        ("# con\n", "{title}", "in/_con.md"),
        (note("ID: 007"), "{.id} {name}", "in/007 Old.md"),
        (note('kind: ["[[Kinds/Bowl]]", ""]'), "{.kind}/", "Bowl/Old.md"),
        (BOM + "---\r\nday: 2024. 3. 1. 09:30\r\n---\r\n", "{.day:%Y-%m-%d %H:%M}", "in/2024-03-01 09 30.md"),
        (note("day: 25/12/2024"), "{.day:%m}", "in/12.md"),
    ],
)
def test_fields(make_vault, run, text, pattern, new):
    root = make_vault({"in/Old.md": text})
    os.utime(root / "in/Old.md", (datetime(2020, 6, 15).timestamp(),) * 2)
    assert run(root, "move", "--where", "in:in", pattern, "--yes").exit_code == 0
    assert list(read_files(root)) == [new]


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("x", "no value for day"),
        (note("day: 03/04/2024"), "could be 2024-03-04 or 2024-04-03"),
        (note("day: [2024-01-01, 2025-01-01]"), "several values"),
        (note("day: soon"), "not clearly a date"),
        (note("day: ["), "not valid YAML"),
    ],
)
def test_a_file_whose_fields_cannot_be_filled_is_named_and_stays(changed, text, why):
    result, after = changed({"a.md": note("day: 2024-01-01"), "b.md": text}, "move", "--where", "is:note", "{.day:%Y}/")
    assert set(after) == {"2024/a.md", "b.md"}
    assert "b.md" in result.stderr and why in result.stderr


@pytest.mark.parametrize(
    "pattern", ["{nmae}", "{status}", "{name", "{1}", "{name|upper}", "{name:%Y}", "a:b", "../{name}", ""]
)
def test_a_bad_pattern_is_refused(changed, pattern):
    changed({"a.md": "x"}, "move", "--where", "is:note", pattern, code=2)


def test_two_files_never_land_on_one_name(changed):
    files = {"1 Pot.md": "", "2 pot.md": "", "3 Jar.md": "", "Jar.md": ""}
    result, _ = changed(files, "move", "--where", "file:pot", "--match", r"\d (.*)", "{1}", code=3)
    assert "1 Pot.md and 2 pot.md" in result.stderr
    result, _ = changed(files, "move", "--where", "-file:2", "--match", r"\d (.*)", "{1}", code=3)
    assert "3 Jar.md" in result.stderr and "Jar.md already exists" in result.stderr


def test_folders_that_differ_in_case_become_one(changed):
    _, after = changed({"a.md": note("s: Done"), "b.md": note("s: done")}, "move", "--where", "[s]", "{.s}/")
    assert set(after) == {"Done/a.md", "Done/b.md"}


def test_attachments_are_gathered_and_named_and_keep_their_extension(changed):
    files = {"shed/Plan.pdf.md": "![[p.png]] ![](../q.JPG)", "Top.md": "![[x/r.png]]", "unused.png": ""}
    files |= dict.fromkeys(["p.png", "q.JPG", "x/r.png"], "")
    result, after = changed(files, "move", "--where", "is:attachment", "{note.folder}/{n} {note}")
    assert after["shed/Plan.pdf.md"] == "![[1 Plan.pdf.png]] ![](2%20Plan.pdf.JPG)"
    assert {"shed/1 Plan.pdf.png", "3 Top.png", "unused.png"} <= set(after)
    assert "unused.png: No note uses it" in result.stderr


def test_pruning_takes_only_the_folders_that_the_move_empties(make_vault, run):
    files = {"a/b/1.md": "", "c/2.md": "", "c/.keep": "", "d/3.md": "", "Q.md": '```dataview\nLIST FROM "d"\n```\n'}
    root = make_vault(files)
    (root / "idle").mkdir()
    result = run(root, "move", "--where", r"file:/\d/", "all/", "--prune-folders", "--yes")
    assert sorted(path.name for path in root.iterdir() if path.is_dir()) == [".vaulttui", "all", "c", "d", "idle"]
    assert "The empty folder d stays, since Q.md names it" in result.stderr
    assert run(root, "undo", "--yes").exit_code == 0
    assert set(read_files(root)) == set(files)


@pytest.mark.parametrize(
    ("edit", "code", "names"),
    [
        ("'\\ufeff' + text.replace('a.md', 'x/c').replace('\\n', '\\r\\n')", 0, {"x/c.md", "b.md"}),
        ("text", 0, {"a.md", "b.md"}),
        ("'b.md'", 2, {"a.md", "b.md"}),
        ("'c.md\\nc.md'", 3, {"a.md", "b.md"}),
    ],
)
def test_the_lines_that_are_changed_in_the_editor_are_the_moves(changed, tmp_path, monkeypatch, edit, code, names):
    script = tmp_path / "editor.py"
    script.write_text(
        "import sys, pathlib\nfile = pathlib.Path(sys.argv[-1])\n"
        f"text = file.read_text()\nfile.write_bytes(({edit}).encode())"
    )
    monkeypatch.delenv("VISUAL", raising=False)
    monkeypatch.setenv("EDITOR", f'"{sys.executable}" "{script}"')
    result, after = changed({"a.md": "", "b.md": "[[a]]"}, "move", "--where", "is:note", "--edit", code=code)
    assert set(after) == names
    assert ("Your draft is kept" in result.stderr) == bool(code)


@pytest.mark.parametrize(
    ("words", "before", "after"),
    [
        (["add-tag", "#keep"], "text", note("tags: [keep]", "text")),
        (["add-tag", "keep"], note("tags: a, b"), note("tags: [a, b, keep]")),
        (["add-tag", "keep"], "#KEEP", "#KEEP"),
        (["remove-tag", "clay"], "#clay #Clay wet #clay #clay  \r\n  #clay x #clay/red", "wet  \r\n  x #clay/red"),
        (["remove-tag", "clay"], BOM + "#clay a\n- #clay b\n> #clay c", BOM + "a\n- b\n> c"),
        (["remove-tag", "clay"], note("tags: '#clay'"), note("tags: []")),
        (["remove-tag", "clay"], note("Tags: ash, clay # why"), note("Tags: ash # why")),
        (["remove-tag", "clay"], "# On #clay\n[[#On clay]]", "# On\n[[#On]]"),
        (["set-property", "--add", "k", "b"], note("k: 007"), note("k: [007, b]")),
        (["set-property", "--add", "k", "b"], note("k:\n  - a"), note("k:\n  - a\n  - b")),
        (["set-property", "--add", "k", "[[B]]"], "", note('k: ["[[B]]"]')),
        (["set-property", "--add", "k", "6"], note('k: ["6"]'), note('k: ["6"]')),
        (["set-property", "--drop", "k", "1.1"], note("k: [1.10, 1.1, x]"), note("k: [1.10, x]")),
        (["set-property", "--drop", "tags", "a"], note("tags: A b"), note("tags: [b]")),
        (["rename-value", "k", "6", "-7"], note("K: [6, 06, x] # why"), note("K: [-7, 06, x] # why")),
        (["rename-value", "k", "a", "true"], note("k: a"), note('k: "true"')),
        (["rename-value", "k", "caf\u00e9", "b"], note("k:\n- cafe\u0301\n- caf\u00e9"), note("k:\n- b")),
        (["retype", "k", "text"], note("k: 1.10"), note('k: "1.10"')),
        (["retype", "k", "text"], note("k:\n  - a"), note("k: a")),
        (["retype", "k", "list"], note("k: 007 # why"), note("k: [007] # why")),
        (["retype", "k", "number"], note("k: ' 1.50'"), note("k: 1.50")),
        (["retype", "k", "checkbox"], note("k: Yes"), note("k: true")),
        (["retype", "k", "date"], note("k: 2024/3/1 9:30"), note("k: 2024-03-01T09:30")),
        (["retype", "k", "date"], note("k: 25.12.2024"), note("k: 2024-12-25")),
        (["retype", "k", "date"], note("k:"), note("k:")),
    ],
)
def test_tags_and_values(changed, words, before, after):
    _, files = changed({"a.md": before}, *words, "--where", "is:note")
    assert files["a.md"] == after


@pytest.mark.parametrize(
    ("kind", "value"),
    [
        ("number", "'007'"),
        ("number", "'1,5'"),
        ("number", "'1.000'"),
        ("date", "03/04/2024"),
        ("text", "[a, b]"),
        ("list", "a, b"),
        ("checkbox", "maybe"),
    ],
)
def test_retype_names_a_value_without_one_clear_reading(changed, kind, value):
    result, after = changed({"a.md": note(f"k: {value}"), ".obsidian/app.json": "{}"}, "retype", "k", kind)
    assert after["a.md"] == note(f"k: {value}")
    assert "Left alone: a.md" in result.stderr
    assert json.loads(after[".obsidian/types.json"]) == {"types": {"k": {"list": "multitext"}.get(kind, kind)}}


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            BOM + '{\r\n  "types": {\r\n    "a": "text"\r\n  }\r\n}',
            BOM + '{\r\n  "types": {\r\n    "k": "number",\r\n    "a": "text"\r\n  }\r\n}',
        ),
        ('{"types": {"K": "text"}, "k": "text"}', '{"types": {"K": "number"}, "k": "text"}'),
        ('{"types": {}}', '{"types": {"k": "number"}}'),
        ("{}", '{"types": {"k": "number"}}'),
        ('{"types": [', '{"types": ['),
    ],
)
def test_types_json_changes_in_place(changed, before, after):
    result, files = changed({"a.md": note("k: '1'"), ".obsidian/types.json": before}, "retype", "k", "number")
    assert files[".obsidian/types.json"] == after
    assert ("Left alone: .obsidian/types.json" in result.stderr) == (before == after)


def test_with_where_a_rename_leaves_queries_and_settings_and_lists_them(changed):
    query = '```dataview\nTABLE k FROM #clay WHERE k = "v"\n```\n'
    files = {"in/a.md": note("k: v", "#clay\nk:: 2\n" + query), "b.md": note("k: v", "#clay")}
    files[".obsidian/types.json"] = '{"types": {"k": "text"}}'
    for words, text in (
        (["rename-tag", "clay", "mud"], note("k: v", "#mud\nk:: 2\n" + query)),
        (["rename-property", "k", "j"], note("j: v", "#clay\nj:: 2\n" + query)),
        (["rename-value", "k", "v", "w"], note("k: w", "#clay\nk:: 2\n" + query)),
    ):
        result, after = changed(files, *words, "--where", "in:in")
        assert after == files | {"in/a.md": text}
        assert "in/a.md:7: a query or a setting names" in result.stderr
        assert (".obsidian/types.json:1" in result.stderr) == (words[0] == "rename-property")


async def test_agents_find_count_and_propose(make_vault):
    async with connected(make_vault({"a.md": note("k: v", "#clay [[x]]"), "b.md": "#clay #ash [[y]]"})) as call:
        page = await call("find", query="tag:clay", limit=1, show=["k"])
        assert (page["files"], page["next_offset"]) == ([{"path": "a.md", "lines": [], "properties": {"k": "v"}}], 1)
        assert (await call("tags", limit=1))["tags"] == [{"name": "clay", "notes": 2}]
        assert (await call("properties", key="k"))["values"] == [{"name": "v", "notes": 1}]
        assert [each["path"] for each in (await call("audit", where="[k]", codes=["E4"]))["findings"]] == ["a.md"]
        assert (await call("move", where="tag:ash", new="x/"))["moves"] == [["b.md", "x/b.md"]]
        assert (await call("add_tag", tag="t", where=["a.md"]))["changes"] == ["a.md"]
        assert (await call("delete", where=""))["kind"] == "invalid"
        assert (await call("find", query="tga:x"))["column"] == 1


async def test_an_agent_is_told_of_changed_settings_and_of_what_is_still_named(make_vault):
    plugin = ".obsidian/plugins/calendar/data.json"
    files = {
        "Weeks/a.md": "```js\nload(root + 'Weeks')\n```",
        plugin: '{"token": "s3cret", "weeklyNoteFolder": "Weeks"}',
    }
    async with connected(make_vault(files)) as call:
        preview, proposal = [await call("move", old="Weeks/", new="Logs", preview=flag) for flag in (True, False)]
    assert [(edit["path"], edit["after"]) for edit in preview["edits"]] == [(plugin, "Logs")]
    assert proposal["changes"] == [plugin]
    assert [each["path"] for each in proposal["stillNamed"]] == ["Logs/a.md"]
    assert "s3cret" not in str([preview, proposal])
