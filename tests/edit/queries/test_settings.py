import json

import pytest

from tests.edit.queries.test_following import FILES, FOLDER, KEY, NOTE, TAG, sides
from tests.vaults import read_files

SETTINGS = [
    (FOLDER, "app", '{"attachmentFolderPath": "./Work", "openBehavior": "file:«Work→Jobs»/Kiln.md"}'),
    (FOLDER, "app", '{"attachmentFolderPath": "«Work→Jobs»/not yet", "userIgnoreFilters": ["/Work/", "«Work→Jobs»/"]}'),
    (FOLDER, "templates", '\ufeff{\r\n\t"folder": "/«Work→Jobs»/"\r\n}'),
    (NOTE, "zk-prefixer", '{"template": "«Kiln→Work/Forge»", "format": "Kiln"}'),
    (
        NOTE,
        "hotkeys",
        '{"templater-obsidian:Work/«Kiln→Forge».md": [], "templater-obsidian:create-Work/«Kiln→Forge».md": []}',
    ),
    (
        TAG,
        "bookmarks",
        '{"items": [{"items": [{"type": "graph", "options": {"colorGroups": [{"query": "tag:#«clay→mud»"}]}}]}]}',
    ),
    (
        NOTE,
        "plugins/templater-obsidian/data",
        '{"enabled_templates_hotkeys": ["", {"template": "Work/«Kiln→Forge».md"}]}',
    ),
    (
        FOLDER,
        "plugins/obsidian-tasks-plugin/data",
        r'{"globalQuery": "done\npath includes «Work→Jobs»", "presets": {"Work": "root includes «Work→Jobs»/"}}',
    ),
    (TAG, "plugins/obsidian-kanban/data", '{"tag-colors": [{"tagKey": "#«clay→mud»", "color": "clay"}]}'),
    (
        FOLDER,
        "plugins/periodic-notes/data",
        '{"daily": {"folder": "«Work→Jobs»"}, "calendarSets": [{"day": {"templatePath": "«Work→Jobs»/Kiln.md"}}]}',
    ),
    (FOLDER, "plugins/calendar/data", '{"weeklyNoteFolder": "«Work→Jobs»", "weeklyNoteTemplate": ""}'),
    (
        NOTE,
        "plugins/homepage/data",
        '{"homepages": {"a": {"value": "Work/«Kiln→Forge»", "kind": "File"}, '
        '"b": {"value": "Kiln", "kind": "Workspace"}}}',
    ),
    (
        FOLDER,
        "plugins/quickadd/data",
        '{"choices": [{"name": "Work", "choices": [{"captureTo": "«Work→Jobs»/{{DATE}}.md"}]}]}',
    ),
    (
        FOLDER,
        "plugins/obsidian-excalidraw-plugin/data",
        '{"folder": "«Work→Jobs»", "pinnedScripts": ["«Work→Jobs»/Kiln.md"]}',
    ),
    (
        KEY,
        "plugins/obsidian-linter/data",
        r'{"ruleConfigs": {"yaml-key-sort": {"yaml-key-priority-sort-order": "a\n«cone→heat»:"}}}',
    ),
    (
        FOLDER,
        "plugins/obsidian-icon-folder/data",
        '{"settings": {}, "«Work→Jobs»": "Work", "«Work→Jobs»/Kiln.md": {"iconName": "x"}}',
    ),
]
SECRET_FILE = ".obsidian/plugins/quickadd/data.json"
SECRETS = {
    SECRET_FILE: '{"key":"sk-secret","templateFolderPath":"Work","url":"Work/?sk-secret"}',
    ".obsidian/plugins/other/data.json": '{"key":"sk-secret","a":"Work/Old","b":"sk-secret Work"}',
}


@pytest.mark.parametrize(("command", "name", "text"), SETTINGS)
def test_a_setting_follows(rename, command, name, text):
    path, (before, after) = f".obsidian/{name}.json", sides(text)
    reply = rename(FILES | {path: before}, *command)
    assert reply["files"][path] == after
    assert any("reload" in warning for warning in reply["warnings"])


def test_kept_settings_are_listed(rename):
    settings = {".obsidian/daily-notes.json": '{\n"folder": "Work"}'}
    reply = rename(FILES | settings, *FOLDER, "--keep-settings")
    assert reply["files"].items() >= settings.items()
    assert reply["stillNamed"] == [{"path": ".obsidian/daily-notes.json", "line": 2, "text": "Work"}]


def test_a_type_is_not_given_twice(rename):
    types = {".obsidian/types.json": '{"types": {"cone": "number", "heat": "text"}}'}
    reply = rename(FILES | types, *KEY)
    assert reply["files"].items() >= types.items()
    assert [each["path"] for each in reply["stillNamed"]] == [*types]


def test_settings_that_do_not_parse_are_named_and_left(make_vault, run):
    root = make_vault(FILES | {".obsidian/templates.json": '{"folder": "Work",'})
    assert ".obsidian/templates.json could not be read" in run(root, *FOLDER, "--yes").stderr
    assert read_files(root)[".obsidian/templates.json"] == b'{"folder": "Work",'


def test_no_text_around_a_plugins_value_is_ever_shown_or_proposed(make_vault, run):
    root = make_vault(FILES | SECRETS)
    shown = [run(root, *FOLDER, *flags).output for flags in (["--preview"], ["--preview", "--json"], ["--propose"])]
    stored = b"".join(file.read_bytes() for file in (root / ".vaulttui").rglob("*") if file.is_file())
    applied = run(root, *FOLDER, "--yes", "--json").stdout
    shown += [applied, run(root, "undo", "--preview").output, run(root, "audit", "--json").output]
    assert '-"Work"\n+"Jobs"\n' in shown[0] and stored
    assert "secret" not in "".join(shown) and b"secret" not in stored
    assert {each["path"] for each in json.loads(applied)["stillNamed"]} == SECRETS.keys()
