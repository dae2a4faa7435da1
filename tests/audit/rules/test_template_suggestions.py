"""A template is never what a link meant, and a suggestion with a close rival is not sure."""

import pytest

from tests.audit.rules.test_suggestions import advice
from vaulttui.workspace.workspace import Workspace

TEMPLATE = "---\naliases: [Tile trial]\n---\n# Firing record\n## Cone reached\n"
SETTINGS = {".obsidian/templates.json": '{"folder": "Forms"}'}


@pytest.mark.parametrize("folder", ["Forms", "Templates", "studio/_templates"])
@pytest.mark.parametrize(
    "link",
    [
        *("[[glaze test]]", "[[old/GLAZETEST]]", "[[GLAZETSET]]", "[[Tile trial]]", "[[Firing record]]"),
        *("[[Gone|GLAZETEST]]", "[[Gone#Cone reached]]"),
    ],
)
def test_no_clue_leads_to_a_template(make_vault, folder, link):
    assert advice(Workspace(make_vault(SETTINGS | {f"{folder}/GLAZETEST.md": TEMPLATE, "Log.md": link}))) == []


def test_a_template_is_no_rival_of_a_note(make_vault):
    files = {"Templates/Tile.md": TEMPLATE, "Tile 4.md": TEMPLATE, "Log.md": "[[Tile trial]]"}
    assert advice(Workspace(make_vault(files))) == [("Tile 4.md", "alias", True)]


def test_a_base_among_the_templates_is_no_template(make_vault):
    files = {"Templates/Bases/Pots.base": "", "Log.md": "![[old/Pots.base]]"}
    assert advice(Workspace(make_vault(files))) == [("Templates/Bases/Pots.base", "elsewhere", True)]


def test_a_heading_has_not_moved_to_a_template(make_vault):
    files = {"Templates/Tile.md": TEMPLATE, "Kiln.md": "x", "Log.md": "[[Kiln#Cone reached]]"}
    assert advice(Workspace(make_vault(files)), "V2") == []


@pytest.mark.parametrize(
    ("link", "expected"), [("[[Tile]]", [("pots/tile.md", "not_template", True)]), ("[[Tile#Cone reached]]", [])]
)
def test_an_ambiguous_link_does_not_mean_the_template(make_vault, link, expected):
    files = {"Templates/Tile.md": TEMPLATE, "pots/tile.md": "x", "Log.md": link}
    assert advice(Workspace(make_vault(files)), "V3") == expected


def test_a_setting_may_mean_a_template_and_a_query_does_not(make_vault):
    files = {
        "Templates/Daily.md": "x",
        ".obsidian/daily-notes.json": '{"template": "Old/Daily"}',
        "Log.md": '```dataview\nLIST FROM "Old/Daily"\n```\n',
    }
    workspace = Workspace(make_vault(files))
    assert advice(workspace, "V13", ".obsidian/daily-notes.json") == [("Templates/Daily.md", "elsewhere", True)]
    assert advice(workspace, "V13") == []


@pytest.mark.parametrize(
    ("code", "files"),
    [
        ("E4", {"GLAZETEST.md": "", "glaze tests.md": "", "Log.md": "[[glaze test]]"}),
        ("E4", {"a.md": "---\ntitle: Glaze test\n---\n", "b.md": "# Glaze test\n", "Log.md": "[[glaze test]]"}),
        ("V2", {"a.md": "## Glazetest\n## Glaze tests\n", "Log.md": "[[a#Glaze test]]"}),
    ],
)
def test_a_suggestion_with_a_close_rival_is_not_sure(make_vault, code, files):
    assert [is_sure for _, _, is_sure in advice(Workspace(make_vault(files)), code)] == [False, False]
