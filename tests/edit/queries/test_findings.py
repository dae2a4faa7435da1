import pytest

from tests.edit.queries.test_following import in_note
from tests.vaults import read_files
from vaulttui import Workspace
from vaulttui.workspace.fixes import offers_for
from vaulttui.workspace.reader import live_vault

FILES = {"notes/Jobs/a.md": "x", "t.csv": ""}


@pytest.mark.parametrize(
    ("text", "stale"),
    [
        (
            in_note("dataview", 'LIST FROM "notes" OR "notes/Jobs/a.md" OR "/" OR csv("t.csv") OR "{{x}}" OR [[Gone]]'),
            [],
        ),
        (
            in_note("dataview", 'LIST FROM "Notes" OR "notes/" OR "Jobs" OR csv("u.csv")'),
            ["Notes", "notes/", "Jobs", "u.csv"],
        ),
        (in_note("dataview", 'LIST WHERE file.folder = "Gone" OR contains(file.path, "Lost")'), ["Gone"]),
        (
            in_note("base", 'filters: file.inFolder("Gone") || file.inFolder("notes/") || file.path == "a.md"'),
            ["Gone", "a.md"],
        ),
        ('`$= dv.pages(\'"Gone"\')` <% tp.file.exists("Lost.md") %>', ["Gone"]),
    ],
)
def test_only_a_whole_path_to_nothing_is_stale(findings, text, stale):
    found = findings(FILES | {"D.md": text, "Templates/D.md": text}, "V13")
    assert [(each.path, each.fields["target"]) for each in found] == [("D.md", target) for target in stale]


def test_a_setting_is_stale_only_if_it_is_in_use(brief):
    files = {
        ".obsidian/app.json": '{"newFileFolderPath": "Gone", "newFileLocation": "root", "attachmentFolderPath": "./x"}',
        ".obsidian/daily-notes.json": '{"folder": "Gone", "template": "a"}',
        ".obsidian/plugins/obsidian-excalidraw-plugin/data.json": '{"folder": "Excalidraw"}',
    }
    assert brief(FILES | files, "V13") == ["V13 .obsidian/daily-notes.json"]


def stale(workspace):
    workspace.refresh()
    return [each for each in workspace.findings() if each.code == "V13"]


def test_it_follows_folders_that_come_and_go(make_vault):
    workspace = Workspace(make_vault({"D.md": in_note("dataview", 'LIST FROM "a/b"')}))
    folder = workspace.root / "a/b"
    note = folder / "n.md"
    steps = [lambda: folder.mkdir(parents=True), note.touch, note.unlink, folder.rmdir]
    counts = [len(stale(workspace))]
    for step in steps:
        step()
        counts.append(len(stale(workspace)))
    assert counts == [1, 0, 0, 0, 1]


def test_one_fix_mends_queries_and_settings_that_went_stale_long_ago(make_vault):
    files = {
        "D.md": in_note("dataview", 'LIST FROM "Jobs" OR "old/a"'),
        ".obsidian/templates.json": '{"folder": "old/Jobs"}',
    }
    workspace = Workspace(make_vault(FILES | files))
    (fix,) = (offer for offer in offers_for(live_vault(workspace), stale(workspace)) if offer.verb == "fix")
    assert workspace.apply(workspace.plan(fix.request())).exit_code == 0
    assert stale(workspace) == []
    assert b'"notes/Jobs" OR "notes/Jobs/a"' in read_files(workspace.root)["D.md"]


@pytest.mark.parametrize(
    ("language", "query", "orphans"),
    [
        ("dataview", 'LIST FROM "A"', "c"),
        ("dataview", 'LIST FROM -"A" AND #clay', "ab"),
        ("dataview", 'LIST FROM "" WHERE file.folder != "A"', "abc"),
        ("dataview", 'LIST WHERE file.folder = "A"', "bc"),
        ("base", 'filters:\n  or: [file.inFolder("A/B"), {not: [file.hasTag("clay")]}]', "ac"),
        ("tasks", "path includes A/B", "ac"),
        ("query", "tag:clay -path:A", "ab"),
    ],
)
def test_a_note_that_a_query_selects_is_no_orphan(make_vault, language, query, orphans):
    workspace = Workspace(
        make_vault({"A/a.md": "x", "A/B/b.md": "y", "c.md": "#clay/red", "D.md": "z", ".obsidian/app.json": "{}"})
    )

    def found():
        return "".join(sorted(each.path[-4] for each in workspace.findings() if each.code == "E5")).replace("D", "")

    assert found() == "abc"
    (workspace.root / "D.md").write_text(in_note(language, query))
    workspace.refresh()
    assert found() == orphans
