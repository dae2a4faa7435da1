"""Neither spelling alone nor a plugin's template gives a sure suggestion."""

import pytest

from tests.audit.rules.test_suggestions import advice
from tests.vaults import write_files
from vaulttui import Workspace
from vaulttui.workspace.reader import live_vault

TEMPLATER = ".obsidian/plugins/templater-obsidian/data.json"
QUICKADD = ".obsidian/plugins/quickadd/data.json"
LINK = {"Log.md": "[[topic note]]"}


@pytest.mark.parametrize(
    ("written", "heading", "is_sure"),
    [
        ("Macroeconomics", "Microeconomics", False),
        ("Medication", "Meditation", False),
        ("Ireland", "Iceland", False),
        ("Causal inference in one long and winding heading", "Casual inference in one long and winding heading", False),
        ("Exiting users", "Existing users", False),
        ("Glaze", "Glazes", True),
        ("Cafe", "Café", True),
    ],
)
def test_another_spelling_of_a_heading_is_only_likely(make_vault, written, heading, is_sure):
    root = make_vault({"Kiln.md": f"## {heading}\n", "Log.md": f"[[Kiln#{written}]]"})
    assert advice(Workspace(root), "V2") == [(f"Kiln.md#{heading}", "similar", is_sure)]


@pytest.mark.parametrize(
    ("folder", "settings", "is_suggested"),
    [
        ("Meta", {TEMPLATER: '\ufeff{"templates_folder": "meta/"}'}, False),
        ("Meta", {QUICKADD: '{"templateFolderPath": "Meta"}'}, False),
        ("Meta/deep", {QUICKADD: '{"templateFolderPaths": [1, "Meta"]}'}, False),
        ("99 Templates", {}, False),
        ("x/🧩 - templates", {}, False),
        ("Showcases & Templates", {}, True),
        ("Metal", {TEMPLATER: '{"templates_folder": "Meta"}'}, True),
        ("Meta", {TEMPLATER: '{"templates_folder": "/"}', QUICKADD: "[not JSON"}, True),
    ],
)
def test_a_template_is_not_suggested_whoever_names_its_folder(make_vault, folder, settings, is_suggested):
    root = make_vault(LINK | settings | {f"{folder}/TOPICNOTE.md": "x"})
    assert bool(advice(Workspace(root))) == is_suggested


def test_suggestions_follow_the_setting(make_vault):
    root = make_vault(LINK | {"Meta/TOPICNOTE.md": "x", TEMPLATER: "{}"})
    model, suggester = (live := live_vault(Workspace(root))).model, live.audit.context.suggester
    assert suggester.files_for("topic note")
    write_files(root, {TEMPLATER: '{"templates_folder": "Meta"}'})
    suggester.follow(model.update([TEMPLATER]))
    assert not suggester.files_for("topic note")
    assert suggester.is_unwritten("topic note")
