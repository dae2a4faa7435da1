"""Each plugin's setting means what the plugin's source takes it to mean. `«old→new»` marks what a rename changes."""

import json

import pytest

from tests.edit.queries.test_following import sides

QUICKADD, TEMPLATER, EXCALIDRAW, LINTER, HOMEPAGE, PERIODIC, CALENDAR = (
    f".obsidian/plugins/{name}/data.json"
    for name in (
        "quickadd",
        "templater-obsidian",
        "obsidian-excalidraw-plugin",
        "obsidian-linter",
        "homepage",
        "periodic-notes",
        "calendar",
    )
)
DAILY = ".obsidian/daily-notes.json"
FILES = {
    "Journal.md": "# Top\n## Log\n### Log\n#clay\n",
    "Journal/Day.md": "---\ncone: 6\n---\n## Log\n",
    "Journal/Daily/One.md": "## Log\n## Only here\n",
    "Other/Journal/Two.md": "",
    "Forms/Entry.md": "## Log\n",
    "Virgil.md": "",
    "Art/hand.ttf": "",
    "Art/embed.css": "",
}
FOLDER, NOTE = ("move", "/Journal/", "/Diary"), ("move", "Journal.md", "Log book")
INNER, TEMPLATE = ("move", "Other/Journal/", "Diary"), ("move", "Entry", "Page")
HEADING = ("move", "Journal.md#Log#1", 'Done: 50% | "ok"')


def choice(**settings):
    """Put a choice in a macro in a Multi."""
    macro = {"type": "Macro", "macro": {"commands": [{"type": "NestedChoice", "choice": settings}]}}
    return {"choices": [{"type": "Multi", "choices": [macro]}]}


def named(file_name, *folders, **switches):
    folder = {"enabled": bool(folders), "folders": folders, **switches}
    return choice(folder=folder, fileNameFormat={"enabled": True, "format": file_name})


def capture(target, line, **settings):
    return choice(captureTo=target, insertAfter={"enabled": True, "after": line}, **settings)


def before_and_after(settings):
    return sides(json.dumps(settings, ensure_ascii=False))


FOLLOWED = [
    (FOLDER, QUICKADD, choice(captureTo="Journal")),
    (FOLDER, QUICKADD, choice(captureTo="Journal.md")),
    (FOLDER, QUICKADD, choice(captureTo="Journal{{DATE}}")),
    (FOLDER, QUICKADD, choice(captureTo="«Journal→Diary»/")),
    (FOLDER, QUICKADD, choice(captureTo="/«Journal→Diary»/Daily")),
    (FOLDER, QUICKADD, choice(captureTo="«Journal→Diary»/{{DATE:YYYY/MM}}.md")),
    (FOLDER, QUICKADD, choice(captureTo="#clay|folder:«Journal→Diary»|exclude-file:«Journal→Diary»/Day.md")),
    (NOTE, QUICKADD, choice(captureTo="«Journal→Log book»")),
    (NOTE, QUICKADD, choice(captureTo="Journal/")),
    (("move", "Forms/", "Virgil"), QUICKADD, choice(captureTo="«Forms→Virgil/»")),
    (("move", "Virgil", "Forms"), QUICKADD, choice(captureTo="Forms«→/»")),
    (("move", "Forms/", "Inbox"), QUICKADD, choice(captureTo="Inbox«→.md»")),
    (("rename-tag", "clay", "mud"), QUICKADD, choice(captureTo="#«clay→mud»|exclude-tag:«clay→mud»|folder:clay")),
    (("rename-property", "cone", "heat"), QUICKADD, choice(captureTo="property:«cone→heat»=cone")),
    (FOLDER, QUICKADD, named("Journal/{{DATE}}", "Other")),
    (FOLDER, QUICKADD, named("Journal")),
    (FOLDER, QUICKADD, named("Journal/{{DATE}}", "Art", chooseWhenCreatingNote=True)),
    (FOLDER, QUICKADD, named("«Journal→Diary»/{{DATE}}")),
    (FOLDER, QUICKADD, named("«Journal→Diary»/{{DATE}}", "«Journal→Diary»")),
    (FOLDER, QUICKADD, named("Daily/{{DATE}}", "«Journal→Diary»")),
    (INNER, QUICKADD, named("«Journal→Diary»/{{DATE}}", "Other")),
    (TEMPLATE, QUICKADD, choice(templatePath="Forms/«Entry→Page»")),
    (TEMPLATE, QUICKADD, choice(format={"format": 'é "a"\n{{template:Forms/«Entry→Page».md}} {{VALUE:Entry}}'})),
    (TEMPLATE, QUICKADD, choice(captureTo="{{TEMPLATE:Forms/«Entry→Page».md}}")),
    (TEMPLATE, QUICKADD, choice(type="Obsidian", commandId="templater-obsidian:create-Forms/«Entry→Page».md")),
    (HEADING, QUICKADD, capture("Journal", '## «Log→Done: 50% | "ok"»\\n')),
    (HEADING, QUICKADD, choice(captureTo="Journal.md", insertBefore={"before": '## «Log→Done: 50% | "ok"»'})),
    (HEADING, QUICKADD, capture("Journal", "### Log")),
    (HEADING, QUICKADD, capture("Journal/Day", "## Log")),
    (("move", "One#Only here", "Mine"), QUICKADD, capture("Journal/{{DATE}}", "## «Only here→Mine»")),
    (("replace", "Log", "Notes"), QUICKADD, capture("Journal/{{DATE}}", "## «Log→Notes»")),
    (TEMPLATE, TEMPLATER, {"startup_templates": ["Forms/«Entry→Page».md", "Entry.md"]}),
    (TEMPLATE, HOMEPAGE, {"homepages": {"Main": {"commands": ["templater-obsidian:Forms/«Entry→Page».md"]}}}),
    (TEMPLATE, HOMEPAGE, {"homepages": {"Main": {"commands": [{"id": "templater-obsidian:Forms/«Entry→Page».md"}]}}}),
    (FOLDER, HOMEPAGE, {"homepages": {"Main": {"kind": "Date-dependent file", "value": "[«Journal→Diary»/]YYYY"}}}),
    (TEMPLATE, LINTER, {"lintCommands": [{"id": "templater-obsidian:Forms/«Entry→Page».md"}]}),
    (TEMPLATE, LINTER, {"ruleConfigs": {"a": {"extra-auto-correct-files": [{"filePath": "Forms/«Entry→Page».md"}]}}}),
    (("move", "Art/", "Ink"), EXCALIDRAW, {"experimantalFourthFont": "«Art→Ink»/hand.ttf"}),
    (("move", "hand.ttf", "pen.ttf"), EXCALIDRAW, {"mdFont": "«hand→Art/pen».ttf"}),
    (("move", "embed.css", "look.css"), EXCALIDRAW, {"mdCSS": "Art/«embed→look».css"}),
    (("move", "Virgil", "Poet"), EXCALIDRAW, {"mdFont": "Virgil", "experimantalFourthFont": "Virgil"}),
    (FOLDER, DAILY, {"format": "[«Journal→Diary»]/YYYY/[Journal] MM-DD"}),
    (FOLDER, DAILY, {"folder": "/", "format": "[«Journal→Diary»/Daily/Day ]YYYY"}),
    (FOLDER, DAILY, {"format": "[«Journal→Diary»]/[Daily]/YYYY"}),
    (FOLDER, DAILY, {"format": "«Journ\\a\\l→[Diary]»/YYYY"}),
    (FOLDER, DAILY, {"format": "Journal/YYYY"}),  # Its `a` and `l` are dates.
    (FOLDER, DAILY, {"folder": "Other", "format": "[Journal]/YYYY"}),
    (FOLDER, DAILY, {"folder": "«Journal→Diary»", "format": "[Daily]/YYYY"}),
    (("move", "/Journal/", "Other/é/x"), DAILY, {"format": "[«Journal→Other/é/x»]/YYYY"}),
    (("move", "Daily/", "Days"), DAILY, {"format": "[Journal]/[«Daily→Days»]/YYYY"}),
    (INNER, PERIODIC, {"weekly": {"folder": "Other/", "format": "[«Journal→Diary»]/gggg-[W]ww"}}),
    (INNER, PERIODIC, {"calendarSets": [{"day": {"folder": "Other", "format": "[«Journal→Diary»]/YYYY"}}]}),
    (INNER, CALENDAR, {"weeklyNoteFolder": "Other", "weeklyNoteFormat": "[«Journal→Diary»]/gggg"}),
]


@pytest.mark.parametrize(("command", "path", "settings"), FOLLOWED)
def test_a_setting_selects_the_same_after_a_rename(rename, command, path, settings):
    before, after = before_and_after(settings)
    reply = rename(FILES | {path: before}, *command)
    assert reply["files"][path] == after
    assert not [warning for warning in reply["warnings"] if path in warning]


def test_a_folder_that_only_a_format_names_is_referred_to(rename):
    reply = rename(FILES | {DAILY: '{"format": "[Journal]/YYYY"}'}, *FOLDER)
    assert not any("Nothing refers" in warning for warning in reply["warnings"])
    assert reply["stillNamed"] == []


@pytest.mark.parametrize(
    ("command", "path", "settings", "said"),
    [
        (("move", "Other/Journal/", "/Diary"), DAILY, {"folder": "Other", "format": "[Journal]/YYYY"}, "cannot follow"),
        (INNER, QUICKADD, named("Journal/{{DATE}}", "Other", "Art"), "cannot follow"),
        (
            ("move", "Day#Log", "Notes"),
            QUICKADD,
            capture("Journal/{{DATE}}", "## Log"),
            "Journal/Day.md will no longer",
        ),
        (HEADING, QUICKADD, capture("", "## Log", captureToActiveFile=True), "Journal.md will no longer"),
        (("extract", "One#Only here"), QUICKADD, capture("Journal/Daily/One", "## Only here"), "will no longer"),
        (
            ("move", "Entry#Log", "Notes"),
            QUICKADD,
            capture(
                "Journal/{{DATE}}",
                "## Log",
                createFileIfItDoesntExist={"createWithTemplate": True, "template": "Forms/Entry"},
            ),
            "Forms/Entry.md will no longer",
        ),
    ],
)
def test_a_setting_that_cannot_follow_is_named_once(rename, command, path, settings, said):
    text = json.dumps(settings)
    reply = rename(FILES | {path: text}, *command)
    assert reply["files"][path] == text
    (warning,) = [warning for warning in reply["warnings"] if warning.startswith(path)]
    assert said in warning


@pytest.mark.parametrize(
    ("command", "path", "settings"),
    [(FOLDER, DAILY, {"format": "[Journal]/YYYY"}), (HEADING, QUICKADD, capture("Journal", "## Log"))],
)
def test_kept_settings_stay_and_are_listed(rename, command, path, settings):
    text = json.dumps(settings)
    reply = rename(FILES | {path: text}, *command, "--keep-settings")
    assert reply["files"][path] == text
    assert [each["path"] for each in reply["stillNamed"]] == [path]


def test_a_template_that_a_note_includes_follows(rename):
    before, after = sides("{{TEMPLATE:Forms/«Entry→Page».md}}\n\n`{{TEMPLATE:Forms/Entry.md}}`\n")
    assert rename(FILES | {"Forms/Outer.md": before}, *TEMPLATE)["files"]["Forms/Outer.md"] == after


def auto_correct(enabled):
    return {"ruleConfigs": {"a": {"enabled": enabled, "extra-auto-correct-files": [{"filePath": "Gone.md"}]}}}


@pytest.mark.parametrize(
    ("path", "settings", "stale"),
    [
        (TEMPLATER, {"startup_templates": ["Forms/Entry.md", "Entry.md", "Forms/Entry"]}, ["Entry.md", "Forms/Entry"]),
        (QUICKADD, choice(templatePath="Entry"), ["Entry"]),
        (QUICKADD, choice(templatePath="/Forms/Entry", captureTo="Gone", commandId="templater-obsidian:x"), []),
        (QUICKADD, choice(format={"enabled": True, "format": "{{TEMPLATE:Gone.md}}"}), ["Gone.md"]),
        (QUICKADD, choice(format={"enabled": False, "format": "{{TEMPLATE:Gone.md}}"}), []),
        (QUICKADD, named("Gone/{{DATE}}", "Gone too"), []),
        (EXCALIDRAW, {"mdFont": "Cascadia", "mdCSS": "embed.css", "experimantalFourthFont": "gone.ttf"}, []),
        (EXCALIDRAW, {"experimentalEnableFourthFont": True, "experimantalFourthFont": "gone.ttf"}, ["gone.ttf"]),
        (LINTER, auto_correct(True), ["Gone.md"]),
        (LINTER, auto_correct(False), []),
        (HOMEPAGE, {"homepages": {"Main": {"kind": "File", "value": "Gone", "autoCreate": True}}}, []),
        (HOMEPAGE, {"homepages": {"Main": {"kind": "File", "value": "Gone"}}}, ["Gone"]),
        (DAILY, {"format": "[Gone]/YYYY"}, []),
    ],
)
def test_only_what_the_plugin_would_miss_is_stale(make_vault, run, path, settings, stale):
    root = make_vault(FILES | {path: json.dumps(settings)})
    report = json.loads(run(root, "audit", "--json", "--select", "V13").stdout)
    assert [finding["target"] for finding in report["findings"]] == stale


@pytest.mark.parametrize("command", [INNER, HEADING, TEMPLATE])
def test_a_preview_shows_only_the_changed_value(make_vault, run, command):
    choices = [named("Journal/{{DATE}}", "Other"), capture("Journal", "## Log"), {"a": "{{TEMPLATE:Forms/Entry.md}}"}]
    root = make_vault(FILES | {QUICKADD: json.dumps({"key": "sk-secret", "choices": choices, "z": "sk-secret"})})
    for flags in (["--preview"], ["--preview", "--json"]):
        shown = run(root, *command, *flags).output
        assert QUICKADD in shown and "secret" not in shown
