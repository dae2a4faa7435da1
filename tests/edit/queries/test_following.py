"""Each query is written once, with `«old→new»` where a rename must change it."""

import json
import re

import pytest

from tests.systems import skip_if_refused

FILES = {
    "Work/Kiln.md": "---\ncone: 6\n---\n#clay #clay/red\n## Firing\n",
    "Work/Old/Pot.md": "",
    "Work/t.csv": "",
    "Work/v.js": "",
    "Work/w/view.js": "",
}
FOLDER, NOTE = ("move", "Work/", "Jobs"), ("move", "Kiln", "Forge")
TAG, KEY = ("rename-tag", "clay", "mud"), ("rename-property", "cone", "heat")
ODD_FOLDER, ODD_KEY = ("move", "Work/", """Jo's "big" $1"""), ("rename-property", "cone", "2nd go")


def sides(text):
    return re.sub("«(.*?)→.*?»", r"\1", text), re.sub("«.*?→(.*?)»", r"\1", text)


FENCES = [
    (FOLDER, "dataview", 'LIST FROM ("«Work→Jobs»" and !"«Work→Jobs»/Old") or "«Work→Jobs»/Not yet" or "Workshop"'),
    (FOLDER, "dataview", 'TABLE x FROM csv("«Work→Jobs»/t.csv") // from "Work"'),
    (FOLDER, "dataview", 'LIST WHERE startswith(file.path, "«Work→Jobs»/") AND "«Work→Jobs»" = this.file.folder'),
    (FOLDER, "dataview", 'LIST WHERE contains(list("«Work→Jobs»", "x"), file.folder) AND contains(kind, "Work")'),
    (FOLDER, "dataview", 'LIST WHERE file.folder = "Work" + x'),
    (FOLDER, "dataview", 'TASK WHERE contains(path, "«Work→Jobs»/Old")'),
    (FOLDER, "dataview", 'LIST WHERE link("«Work→Jobs»/Kiln").cone AND [[«Work→Jobs»/Kiln#Firing|Work]]'),
    (
        FOLDER,
        "dataviewjs",
        'await dv.view("«Work→Jobs»/v"); dv.view(`«Work→Jobs»/w`, 1); dv.io.load("/«Work→Jobs»/t.csv")',
    ),
    (FOLDER, "dataviewjs", 'dv.execute(`LIST\nFROM "«Work→Jobs»"`); // dv.page("Work/Kiln")\ndv.page("Work/" + x)'),
    (FOLDER, "dataviewjs", """x.replace(/"/g, ''); dv.pages("\\"«Work→Jobs»\\""); "dv.page('Work/Kiln')" """),
    (FOLDER, "tasks", "PATH does not include «work→Jobs»/Old {{! Work }}\npath regex matches /Work/"),
    (
        FOLDER,
        "tasks",
        'NOT [path includes «Work→Jobs»] AND NOT [done]\n"done" XOR \\\n  "folder includes «Work→Jobs»/"',
    ),
    (FOLDER, "tasks", "(path includes Work) AND ((done)"),
    (
        FOLDER,
        "base",
        'filters:\n  not:\n    - file.inFolder("«Work→Jobs»")\n    - \'["«Work→Jobs»"].contains(file.folder)\'',
    ),
    (FOLDER, "base", 'formulas:\n  a: |\n    if(/"/.matches(x),\n      file.folder == "«Work→Jobs»", -1)'),
    (FOLDER, "base", 'filters: file.inFolder("Work") && ('),
    (FOLDER, "query", "(path:«Work→Jobs»/Old OR -path:(«Work→Jobs» Pot)) line:(Work) path:/Work/"),
    (FOLDER, "query", "path:Work (unclosed"),
    (FOLDER, "ad-note", 'LIST FROM "Work"'),
    (ODD_FOLDER, "dataviewjs", r"""dv.pages('"«Work→Jo\'s \\"big\\" $1»"'); dv.page(`«Work→Jo's "big" \$1»/Kiln`)"""),
    (ODD_FOLDER, "base", r"""filters: 'file.folder == "«Work→Jo''s \"big\" $1»"'"""),
    (ODD_FOLDER, "query", r"""path:«Work→"Jo's \"big\" $1"»"""),
    (NOTE, "dataview", 'LIST FROM "Work/«Kiln→Forge».md" WHERE icontains(file.name, "«kiln→Forge»")'),
    (NOTE, "tasks", "filename includes «Kiln→Forge».md\npath includes «Kiln→Forge»"),
    (NOTE, "query", "file:«Kiln→Forge» Kiln"),
    (("move", "Work/Old", "New"), "tasks", "folder includes /«Old→New»/"),
    (("move", "Work/v.js", "u"), "dataviewjs", 'dv.view("«v→u»")'),
    (("move", "Kiln#Firing", "#Heat"), "tasks", "heading includes «firing→Heat»"),
    (
        ("move", "Kiln#Firing", "#Heat"),
        "dataview",
        'TASK FROM [[Kiln#«Firing→Heat»]] WHERE meta(section).subpath = "«Firing→Heat»"',
    ),
    (("merge", "Kiln", "Pot"), "dataview", 'LIST FROM "Work/«Kiln→Old/Pot»" WHERE file.name = "«Kiln→Pot»"'),
    (("relink", "Work/Gone", "Pot"), "dataview", 'LIST FROM "Work/«Gone→Old/Pot»" OR "Work"'),
    (TAG, "dataview", 'LIST WHERE contains(file.tags, "#«clay→mud»/red") OR contains(tags, "«clay→mud»")'),
    (TAG, "dataviewjs", 'dv.pages("#«clay→mud» and -#clayey")'),
    (TAG, "query", "tag:#«clay→mud» -tag:«Clay→mud»/red clay"),
    (KEY, "dataview", "TABLE rows.«cone→heat», map(rows, (r) => r.«cone→heat»), maker.cone GROUP BY file.folder"),
    (
        KEY,
        "dataview",
        'TABLE [[Kiln]].«cone→heat», file.frontmatter.«cone→heat», {cone: «cone→heat»}, extract(this, "«cone→heat»")',
    ),
    (KEY, "dataview", "TABLE cone WHERE «cone→heat» FLATTEN «cone→heat» + 1 AS cone"),
    (KEY, "dataview", "TABLE L.«cone→heat» FLATTEN file.lists AS L"),
    (("rename-property", "today", "now2"), "dataview", "LIST WHERE «today→now2» > date(today) - dur(1 day)"),
    (KEY, "tasks", "group by function task.file.property('«cone→heat»')\ndescription includes cone"),
    (KEY, "query", '[«cone→heat»:>5] ["«cone→heat»"] [x:cone] cone'),
    (
        KEY,
        "base",
        'filters: file.hasProperty("«cone→heat»") && file.properties.«cone→heat» > this.«cone→heat» && x.cone()',
    ),
    (
        KEY,
        "base",
        "views:\n- {image: note.«cone→heat», groupBy: {property: «cone→heat»}, summaries: {«cone→heat»: Sum}}",
    ),
    (
        ("rename-property", "value", "worth"),
        "base",
        "formulas:\n  a: «value→worth» + pots.map(value + note.«value→worth»)",
    ),
    (ODD_KEY, "dataview", 'TABLE this«.cone→["2nd go"]» GROUP BY «cone→row["2nd go"] AS "2nd go"»'),
    (ODD_KEY, "base", 'filters: «cone→note["2nd go"]» > note«.cone→["2nd go"]»'),
    (ODD_KEY, "query", '[«cone→"2nd go"»]'),
    (("rename-property", "cone", "where"), "dataview", 'LIST «cone→row["where"]»'),
    (("rename-property", "cone", "🔥"), "dataview", "LIST «cone→🔥»"),
]


def in_note(language, text):
    return f"```{language}\n{text}\n```\n"


def in_callout(language, text):
    return "\ufeff> [!tip]\r\n" + "".join(f"> {line}\r\n" for line in in_note(language, text).splitlines())


def in_list(language, text):
    return "- é\n" + "".join(f"  {line}\n" for line in in_note(language, text).splitlines())


def on_card(language, text):
    return json.dumps({"nodes": [{"type": "text", "text": in_note(language, text)}]}, ensure_ascii=False)


@pytest.mark.parametrize(("command", "language", "text"), FENCES)
def test_a_fence_follows_wherever_it_stands(rename, command, language, text):
    skip_if_refused(command[-1])
    places = {"a.md": in_note, "b.md": in_callout, "c.md": in_list, "d.canvas": on_card}
    before, after = ({path: place(language, side) for path, place in places.items()} for side in sides(text))
    files = rename(FILES | before | {"tags.md": "#clay"}, *command)["files"]
    assert {path: files[path] for path in places} == after


NOTES = [
    (NOTE, '`$= dv.page("«Kiln→Forge»").cone` and `dv.page("Kiln")`'),
    (NOTE, '---\nx: <% tp.file.find_tfile("«Kiln→Forge»") %>\n---\n<%* tp.file.include("[[«Kiln→Forge»#Firing]]") %>'),
    (FOLDER, '<% tp.file.move("/Work/" + x) %> <% tp.file.move("/«Work→Jobs»/New") %>'),
    (FOLDER, "```\n<% tp.file.exists('Work/Kiln.md') %>\n```\n<% tp.file.exists('«Work→Jobs»/Kiln.md') %>"),
    (FOLDER, "---\nTQ_extra_instructions: |-\n  not done\n  path includes «Work→Jobs»\n---\n"),
    (FOLDER, '%% kanban:settings\n```\n{"new-note-folder":"«Work→Jobs»","x":"Work"}\n```\n%%'),
    (
        FOLDER,
        "See obsidian://vault/vault/«Work→Jobs»/Kiln. Or <obsidian://open?file=«Work→Jobs»%2FKiln%23Firing&vault=Vault>",
    ),
    (
        KEY,
        "> **«Cone→heat»**:: 1\n1. «cone→heat»:: 2\n- [ ] cone:: 3\n"
        "- [ ] x [ «cone→heat» :: 4]\n\n`[cone:: 5]` [cone:: open\n",
    ),
]


@pytest.mark.parametrize(("command", "text"), NOTES)
def test_a_note_follows(rename, command, text):
    before, after = sides(text)
    assert rename(FILES | {"a.md": before}, *command)["files"]["a.md"] == after


@pytest.mark.parametrize(
    ("command", "text"),
    [
        (("move", "Work/", "Jobs (old)"), in_note("tasks", "(path includes Work) AND (done)")),
        (("move", "Work/", "a`b"), '`$= dv.page("Work/Kiln")`'),
        (KEY, in_note("dataview", "TABLE map(pots, (heat) => heat + cone)")),
        (("rename-property", "cone", "status"), in_note("dataview", "TASK WHERE cone")),
        (("rename-property", "cone", "a.b"), "cone:: 1\n"),
    ],
)
def test_a_name_that_would_be_misread_is_not_written_and_spoils_no_other_query(rename, command, text):
    other = in_note("dataview", 'TABLE cone FROM "Work"')
    reply = rename(FILES | {"a.md": other + text}, *command)
    assert reply["files"]["a.md"].endswith(text) and other not in reply["files"]["a.md"]
    assert any("keeps the old name" in warning for warning in reply["warnings"])


@pytest.mark.parametrize(
    ("more", "command", "query", "warning"),
    [
        ({}, NOTE, "filename includes Kil", '"Kil" will no longer match Work/Forge.md.'),
        ({}, NOTE, "filename includes For", '"For" will also match Work/Forge.md.'),
        ({"Jobsite/a.md": ""}, FOLDER, "path includes «Work→Jobs»", '"Jobs" will also match Jobsite/a.md.'),
        ({"Kiln.md": ""}, ("move", "Work/Kiln", "Forge"), "filename includes Kiln", "no longer match Work/Forge.md."),
        ({"Work.md": ""}, ("move", "Work.md", "Job"), "path includes Work", "no longer match Job.md."),
        (
            {},
            ("move", "Work/", "Attic/"),
            "root includes Work/",
            "no longer match Attic/Work/Kiln.md, Attic/Work/Old/Pot.md.",
        ),
        (
            {"b.md": "## Firing"},
            ("move", "Kiln#Firing", "#Heat"),
            "heading includes Firing",
            'match the heading "Heat".',
        ),
        ({"b.md": "#clayey"}, TAG, "tags include #«clay→mud»", '"mud" will no longer match #clayey.'),
        ({}, (*TAG, "--exact"), "tags include #«clay→mud»", "no longer match #clay/red."),
        ({}, ("move", "Kiln", "Attic/"), "path includes Work", None),
        ({"Homework/a.md": ""}, ("move", "Work/", "Attic/"), "path includes Work", None),
    ],
)
def test_a_substring_test_selects_the_same_or_says_what_differs(rename, more, command, query, warning):
    before, after = sides(in_note("tasks", query))
    reply = rename(FILES | more | {"a.md": before}, *command)
    said = [each for each in reply["warnings"] if each.startswith("a.md:2: ")]
    assert reply["files"]["a.md"] == after
    assert [each.endswith(warning) for each in said] == ([True] if warning else [])


def test_a_folder_wins_over_its_folder_note(rename):
    query = in_note("dataview", 'LIST FROM "Work" OR "Work.md"')
    files = rename(FILES | {"Work.md": "", "a.md": query}, "move", "Work.md", "Job")["files"]
    assert files["a.md"] == query.replace("Work.md", "Job.md")


def test_an_alias_that_two_keys_share_is_named(rename):
    files = {"a.md": "---\nDue Date: 1\n---\n", "b.md": "due date!:: 1\n[due-date:: 2]", "c.md": "`= this.due-date`"}
    reply = rename(files, "rename-property", "Due Date", "Day")
    assert reply["files"]["c.md"] == files["c.md"]
    assert any("means both Due Date and due-date" in warning for warning in reply["warnings"])


def test_a_query_counts_as_a_use(make_vault, run):
    root = make_vault(
        {"pot.png": "x", "t.csv": "", "a.md": '`= link("pot.png")`\n' + in_note("dataview", 'LIST FROM csv("t.csv")')}
    )
    assert json.loads(run(root, "audit", "--json", "--select", "V5").stdout)["findings"] == []
    assert "a.md:3" in run(root, "delete", "t.csv", "--preview").stderr


def test_unlinking_leaves_a_query_whole(rename):
    query = in_note("dataview", "LIST FROM [[Kiln]]")
    assert rename(FILES | {"a.md": "[[Kiln]]\n" + query}, "unlink", "Kiln")["files"]["a.md"] == "Kiln\n" + query


def test_a_view_is_renamed_with_its_embeds_and_a_missing_one_is_found(rename, make_vault, run):
    files = {"P.base": "views:\n  - name: Hot # first\n  - name: Cold\n", "a.md": "![[P.base#Hot]] ![[P.base#Gone]]"}
    after = rename(files, "move", "P.base#Hot", "#2026")["files"]
    assert after == {"P.base": files["P.base"].replace("Hot", '"2026"'), "a.md": "![[P.base#2026]] ![[P.base#Gone]]"}
    root = make_vault(files)
    assert 'P.base has no view "Gone"' in run(root, "audit", "--select", "V2").stdout
    assert "already has a view" in run(root, "move", "P.base#Hot", "#cold", "--yes").stderr
