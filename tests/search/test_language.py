import json
import os
from datetime import datetime

import pytest

from vaulttui import Workspace
from vaulttui.common.errors import Invalid
from vaulttui.workspace.found_files import start_search
from vaulttui.workspace.reader import live_vault

VAULT = {
    "Clips/Ash.md": "---\nStatus: done\ntags: [Glaze/ash]\ncone: 10\nDue Date: 2024-03-01\nok: true\n---\n"
    "# Mix\nWood ash, [[Kiln]].\n\n- [ ] sieve it\n  twice\n  - [x] buy a mesh\n\n# Fire\nSlowly, to cone 10.\n",
    "Clips/Salt.md": "\ufeff---\r\nstatus: [not done, late]\r\ncone: '6'\r\nDue Date: 2025/11/20\r\n---\r\n"
    "Salt and\r\nwood. #glaze\r\n\r\n> - [-] sieve it\r\n",
    "Clipsy/Raku.md": '---\nstatus:\ncone: ""\n---\n`#glaze` ![[pot.png]]\n```\n- [ ] sieve\n```\nShe said "hot".\n',
    "Cafe\u0301.md": "Stra\u00dfe, cre\u0300me\n",
    "Kiln.md": "HOT\n",
    "Board.canvas": json.dumps({"nodes": [{"id": "a", "type": "text", "text": "card\nwood #board"}]}),
    "All.base": "views: []\n",
    "pot.png": b"x" * 3000,
    ".obsidian/app.json": '{"x": "wood"}',
}
NOTES = "Cafe\u0301 Ash Salt Raku Kiln"


def found(root, query):
    return " ".join(
        os.path.splitext(os.path.basename(path))[0] for path in start_search(live_vault(Workspace(root)), query).paths()
    )


@pytest.mark.parametrize(
    ("query", "names"),
    [
        ("", "Board " + NOTES),
        ("WOOD", "Board Ash Salt"),
        ("nodes", ""),
        ("raku", "Raku"),
        ("content:raku", ""),
        ("caf\u00e9 CR\u00c8ME strasse", "Cafe\u0301"),
        ('"wood ash"', "Ash"),
        (r'"said \"hot\""', "Raku"),
        ("wood salt OR hot she", "Salt Raku"),
        ("wood (salt OR card)", "Board Salt"),
        ("wood -(salt and) -card", "Ash"),
        ("-wood", "Cafe\u0301 Raku Kiln"),
        ("match-case:HOT", "Kiln"),
        ("match-case:(She ignore-case:HOT)", "Raku"),
        ("/^salt and$/", "Salt"),
        (r"/(?<x>e)[^]?\k<x>/", "Ash Salt Raku"),
        ("file:.png", "pot"),
        ("file:clips", ""),
        ("file:caf\u00e9", "Cafe\u0301"),
        ('path:"clips/"', "Ash Salt"),
        (r"path:/^\w+\.png$/", "pot"),
        ("tag:glaze", "Ash Salt"),
        ("tag:(#GLAZE/ash OR board)", "Board Ash"),
        ("tag:gla OR tag:ash", ""),
        ("-tag:glaze", "Board Cafe\u0301 Raku Kiln"),
        ("-tag:glaze OR file:png", "Board Cafe\u0301 Raku Kiln pot"),
        ("line:(wood ash)", "Ash"),
        ("line:(salt wood)", ""),
        ("wood -line:(wood ash)", "Board Salt"),
        ("line:(wood tag:glaze)", "Salt"),
        ("block:(salt wood)", "Salt"),
        ("block:(sieve twice)", "Ash"),
        ("block:(sieve mesh)", ""),
        ("section:(wood mesh)", "Ash"),
        ("section:(wood slowly)", ""),
        ("section:(mix line:(buy mesh))", "Ash"),
        ("task:sieve", "Ash Salt"),
        ('task:""', "Ash Salt"),
        ("task-todo:(sieve twice)", "Ash"),
        ("task-todo:mesh", ""),
        ("task-done:(mesh OR sieve)", "Ash Salt"),
        ("[status]", "Ash Salt Raku"),
        ("[stat]", ""),
        ("[/^stat/:late]", "Salt"),
        ("[status:DONE]", "Ash Salt"),
        ('[status:"done"]', "Ash"),
        ('[status:"done" OR "late"]', "Ash Salt"),
        ("[status:null] OR [cone:null]", "Raku"),
        ("[cone:null]", ""),
        ("[ok:true]", "Ash"),
        ("[cone:<10]", "Salt"),
        ('[cone:"<=10"]', "Ash Salt"),
        ("[cone:>6 <11]", "Ash"),
        ("[Due Date:>2024-03-01]", "Salt"),
        ('["due date":<2025]', "Ash"),
        ("[Due Date:>=2025-11]", "Salt"),
        ("in:clips", "Ash Salt"),
        ("in:/Clips/", "Ash Salt"),
        ("in:/ -is:note", "All Board pot"),
        ("is:attachment", "pot"),
        ("links-to:kiln", "Ash"),
        ("linked-from:Raku", "pot"),
        ("size:>2KB", "pot"),
        ("finding:e5 in:Clips", "Ash Salt"),
        ("modified:<2020-06 OR modified:2020-06-15", "Kiln"),
        ("modified:>2020-06 file:kiln", ""),
    ],
)
def test_what_a_query_selects(make_vault, query, names):
    root = make_vault(VAULT)
    os.utime(root / "Kiln.md", (datetime(2020, 6, 15, 23, 59).timestamp(),) * 2)
    assert found(root, query) == names


@pytest.mark.parametrize(
    ("query", "column", "words"),
    [
        ("caf\u00e9 tga:x", 6, "Did you mean tag:?"),
        ("https://example.org", 1, "double quotes"),
        ("cone:6", 1, "[cone:value]"),
        ('a "b', 3, "never closed"),
        ("(a", 1, "No ) closes"),
        ("a OR", 3, "each side"),
        ("a ()", 3, "missing"),
        ("[status:]", 8, "null"),
        ('path:""', 6, "missing"),
        ("in:Clip", 4, "Did you mean Clips?"),
        ("links-to:Klin", 10, "Kiln.md"),
        ("links-to:[[Kiln]]", 1, "takes a word"),
        ("is:picture", 4, "attachment"),
        ("finding:E99", 9, "E5"),
        ("modified:<03/04/2025", 10, "year first"),
        ("modified:2025-13", 10, "year first"),
        ("size:big", 6, "2MB"),
        ("[cone:< 5]", 7, "right after"),
        ("x /(/", 3, "no regular expression"),
        ("/((a{999}){999}){999}/", 1, "repeats"),
        ("line:(file:x)", 7, "whole file"),
        ("(" * 60 + "a" + ")" * 60, 51, "limit"),
    ],
)
def test_a_bad_query_gets_its_column_and_a_hint(make_vault, run, query, column, words):
    result = run(make_vault(VAULT), "find", "--json", query)
    reply = json.loads(result.stdout)
    assert (result.exit_code, reply["column"]) == (2, column)
    assert words in reply["error"]


@pytest.mark.parametrize(("query", "meant"), [("-[stauts:done]", "tatus?"), ("tag:#glazes", "glaze?"), ("[zzz]", "")])
def test_a_tag_or_key_that_looks_mistyped_is_pointed_out(make_vault, run, query, meant):
    result = run(make_vault(VAULT), "find", query)
    assert result.exit_code == 0
    assert result.stderr.strip().endswith(meant) and bool(result.stderr) == bool(meant)


def test_a_regular_expression_has_a_time_limit(make_vault, monkeypatch):
    monkeypatch.setattr("vaulttui.search.regex._SECONDS", 0.05)
    with pytest.raises(Invalid, match="time limit"):
        found(make_vault({"a.md": "a" * 60 + "!"}), "/^(a|aa)+$/")


def test_terms_that_the_model_answers_open_no_file(make_vault, monkeypatch):
    workspace = Workspace(make_vault(VAULT))
    workspace.findings()
    opened = []
    monkeypatch.setattr(live_vault(workspace).model, "content_of", lambda path: opened.append(path) or b"wood")
    query = "(tag:glaze OR [cone:>1] OR links-to:Kiln OR finding:E4) in:Clips is:note size:>1 -path:salt"
    assert (start_search(live_vault(workspace), query).paths(), opened) == (["Clips/Ash.md"], [])
    assert (start_search(live_vault(workspace), f"wood {query} /w/").paths(), opened) == (
        ["Clips/Ash.md"],
        ["Clips/Ash.md"],
    )


def test_a_file_that_cannot_be_read_is_named_and_never_selected_for_what_it_seems_to_lack(make_vault, run):
    root = make_vault({"bad.md": "---\nkeep: [\n---\n#x", "wide.md": "keep".encode("utf-16"), "ok.md": "text"})
    for query, selected, named in (
        ("-[keep]", "ok.md\n", "bad.md, wide.md"),
        ("-keep", "ok.md\n", ": wide.md"),
        ("tag:x", "bad.md\n", ": wide.md"),
    ):
        result = run(root, "find", query)
        assert (result.stdout, named in result.stderr) == (selected, True)
    assert run(root, "find", "file:ok -[keep]").stderr == ""


def test_find_prints_lines_columns_and_nuls(make_vault, run):
    root = make_vault(VAULT)
    reply = json.loads(
        run(root, "find", "in:Clips (wood OR task-todo:sieve) -raku", "--json", "--show", "status,x").stdout
    )
    assert reply["files"] == [
        {"path": "Clips/Ash.md", "lines": [9, 11], "properties": {"status": "done", "x": None}},
        {"path": "Clips/Salt.md", "lines": [7], "properties": {"status": ["not done", "late"], "x": None}},
    ]
    assert run(root, "find", "in:Clips", "--show", "status,cone").stdout.splitlines() == [
        "Clips/Ash.md\tdone\t10",
        "Clips/Salt.md\tnot done, late\t6",
    ]
    assert run(root, "find", "-0", "-file:ash", "in:Clips").stdout == "Clips/Salt.md\0"
    nothing = run(root, "find", "porcelain")
    assert (nothing.exit_code, nothing.stdout) == (0, "")


def test_the_overviews(make_vault, run):
    root = make_vault(VAULT)

    def reply(*words):
        return json.loads(run(root, *words, "--json").stdout)

    assert [tag["name"] for tag in reply("tags")["tags"]] == ["board", "glaze", "Glaze/ash"]
    assert reply("properties")["properties"][:2] == [
        {"name": "cone", "notes": 3, "types": {"empty": 1, "number": 1, "text": 1}},
        {"name": "status", "notes": 3, "types": {"empty": 1, "list": 1, "text": 1}},
    ]
    assert [each["name"] for each in reply("properties", "STATUS", "--where", "in:Clips")["values"]] == [
        "done",
        "late",
        "not done",
    ]
    assert "Did you mean status?" in reply("properties", "staus")["error"]


def test_where_limits_the_audit_and_says_when_it_selects_nothing(make_vault, run):
    root = make_vault({"a.md": "[[x]] #keep", "b.md": "[[y]]"})
    reply = json.loads(run(root, "audit", "--select", "E4", "--where", "-tag:keep", "--json").stdout)
    assert [finding["path"] for finding in reply["findings"]] == ["b.md"]
    assert "selects no file" in run(root, "audit", "--where", "tag:none").stderr
    assert run(root, "audit", "--where", "tag:none", "--accept-all").exit_code == 2
