"""List the settings that name a folder, a file, a tag or a property. Another plugin is a few more lines here."""

from typing import Literal, NamedTuple

SettingKind = Literal[
    "folder",
    "path",  # A file, with its extension.
    "file",  # With or without `.md`.
    "note",  # The same, or whatever else a link would find.
    "source",  # A folder or a note.
    "prefix",  # Any start of a path.
    "tag",
    "tag start",  # Text that, if it starts with `#`, is the start of a tag.
    "property",
    "tags",  # One on each line.
    "properties",  # One on each line, with or without a colon and a value.
    "search",
    "tasks",
    "date format",  # A path in the notation of moment.js, which may start with folders.
    "capture target",  # QuickAdd's three, which depend on the rest of their choice.
    "capture heading",
    "file name format",
    "included templates",  # Each `{{TEMPLATE:…}}`.
]


class Setting(NamedTuple):
    """Describe where a setting is, and what it names.

    In `keys`, `*` is any key or item and `**` any run of them. `<key>` at the end means the keys themselves.
    """

    keys: str
    names: SettingKind
    after: str = ""  # What the value starts with, if it names anything.
    endings: tuple[str, ...] = ()  # Likewise, what it ends with.
    under: str = ""  # The key beside it that has the folder from which it starts.
    only_if: tuple[str, object] | None = None  # A key beside it, and the value without which it names nothing.
    used_if: tuple[str, object] | None = None  # A key beside or above it, and the value that puts it to use.
    optional: bool = False  # What it names need never exist.


def _plugin(name: str) -> str:
    """Return the path of a community plugin's settings file, from the plugin's id."""
    return f".obsidian/plugins/{name}/data.json"


def _templater_commands(keys: str) -> list[Setting]:
    """List the settings for a command's id, since Templater makes two ids from the path of each template."""
    starts = ("templater-obsidian:create-", "templater-obsidian:")
    return [Setting(keys, "path", after=start, optional=True) for start in starts]


_FOLDER_AND_TEMPLATE = [Setting("folder", "folder"), Setting("template", "note")]
_DATED_NOTES = [*_FOLDER_AND_TEMPLATE, Setting("format", "date format", under="folder")]
_FONT_FILES = (".ttf", ".otf", ".woff", ".woff2")  # Any other value is the name of a built-in font.
_NEW_FILES = Setting("newFileFolderPath", "folder", used_if=("newFileLocation", "folder"))
_WHEN_ENABLED = ("enabled", True)

KANBAN_SETTINGS = [
    Setting("new-note-folder", "folder"),
    Setting("new-note-template", "note"),
    Setting("tag-colors.*.tagKey", "tag"),
    Setting("tag-sort.*.tag", "tag"),
    Setting("metadata-keys.*.metadataKey", "property"),
]
PROPERTY_SETTINGS = [Setting("TQ_extra_instructions", "tasks"), Setting("new-note-folder", "folder")]

SEARCHES_FILE = ".vaulttui-searches.json"
QUICKADD_FILE = _plugin("quickadd")

SETTINGS: dict[str, list[Setting]] = {
    SEARCHES_FILE: [
        Setting("searches.*.query", "search"),
        Setting("searches.*.columns.*", "property", after="."),
        Setting("searches.*.sort", "property", after="."),
    ],
    ".obsidian/app.json": [
        Setting("attachmentFolderPath", "folder"),
        _NEW_FILES,
        Setting("userIgnoreFilters.*", "prefix"),
        Setting("openBehavior", "note", after="file:"),
        *_templater_commands("mobileToolbarCommands.*"),
    ],
    ".obsidian/bookmarks.json": [
        Setting("**.query", "search"),
        Setting("**.options.search", "search"),
    ],
    ".obsidian/canvas.json": [_NEW_FILES],
    ".obsidian/daily-notes.json": _DATED_NOTES,
    ".obsidian/graph.json": [Setting("search", "search"), Setting("colorGroups.*.query", "search")],
    ".obsidian/hotkeys.json": _templater_commands("<key>"),
    ".obsidian/note-composer.json": _FOLDER_AND_TEMPLATE,
    ".obsidian/templates.json": _FOLDER_AND_TEMPLATE,
    ".obsidian/types.json": [Setting("types.<key>", "property")],
    ".obsidian/zk-prefixer.json": _DATED_NOTES,
    _plugin("calendar"): [
        Setting("weeklyNoteFolder", "folder"),
        Setting("weeklyNoteTemplate", "note"),
        Setting("weeklyNoteFormat", "date format", under="weeklyNoteFolder"),
    ],
    _plugin("homepage"): [
        Setting("homepages.*.value", "note", only_if=("kind", "File"), used_if=("autoCreate", False)),
        Setting("homepages.*.value", "note", only_if=("kind", None), used_if=("autoCreate", False)),
        Setting("homepages.*.value", "folder", only_if=("kind", "Random in folder")),
        Setting("homepages.*.value", "date format", only_if=("kind", "Date-dependent file")),
        *_templater_commands("homepages.*.commands.*"),
        *_templater_commands("homepages.*.commands.*.id"),
        Setting("defaultNote", "note", optional=True),
    ],
    # It stores its defaults, and makes its folders when it needs them.
    _plugin("obsidian-excalidraw-plugin"): [
        Setting("folder", "folder", optional=True),
        Setting("cropFolder", "folder", optional=True),
        Setting("annotateFolder", "folder", optional=True),
        Setting("scriptFolderPath", "folder", optional=True),
        Setting("fontAssetsPath", "folder", optional=True),
        Setting("libraryFolderPath", "folder", optional=True),
        Setting("templateFilePath", "source", optional=True),
        Setting("startupScriptPath", "note"),
        Setting("latexPreambleLocation", "path", optional=True),
        Setting("pinnedScripts.*", "path"),
        Setting("experimantalFourthFont", "note", endings=_FONT_FILES, used_if=("experimentalEnableFourthFont", True)),
        Setting("mdFont", "note", endings=_FONT_FILES),
        Setting("mdCSS", "note"),
    ],
    _plugin("obsidian-icon-folder"): [
        Setting("settings.iconPacksPath", "folder", optional=True),
        Setting("settings.iconInFrontmatterFieldName", "property"),
        Setting("settings.iconColorInFrontmatterFieldName", "property"),
        Setting("<key>", "source", optional=True),
    ],
    _plugin("obsidian-kanban"): KANBAN_SETTINGS,
    # Its `yaml-keys-to-remove` is left out: following a rename there would have the plugin delete the new key.
    _plugin("obsidian-linter"): [
        Setting("foldersToIgnore.*", "folder", optional=True),
        Setting("ruleConfigs.*.extra-auto-correct-files.*.filePath", "path", used_if=_WHEN_ENABLED),
        *_templater_commands("lintCommands.*.id"),
        Setting("ruleConfigs.move-tags-to-yaml.tags-to-ignore", "tags"),
        Setting("ruleConfigs.move-tags-to-yaml.tags-to-ignore.*", "tags"),
        Setting("ruleConfigs.yaml-key-sort.yaml-key-priority-sort-order", "properties"),
        Setting("ruleConfigs.force-yaml-escape.force-yaml-escape-keys", "properties"),
        Setting("ruleConfigs.format-yaml-array.force-single-line-array-style", "properties"),
        Setting("ruleConfigs.format-yaml-array.force-multi-line-array-style", "properties"),
        Setting("ruleConfigs.insert-yaml-attributes.text-to-insert", "properties"),
        Setting("ruleConfigs.yaml-timestamp.date-created-key", "property"),
        Setting("ruleConfigs.yaml-timestamp.date-modified-key", "property"),
        Setting("ruleConfigs.yaml-title.title-key", "property"),
    ],
    _plugin("obsidian-tasks-plugin"): [
        Setting("globalFilter", "tag start"),
        Setting("globalQuery", "tasks"),
        Setting("presets.*", "tasks"),
        Setting("includes.*", "tasks"),
        Setting("filenameAsDateFolders.*", "folder", optional=True),
    ],
    _plugin("periodic-notes"): [
        Setting("**.folder", "folder", used_if=_WHEN_ENABLED),
        Setting("**.format", "date format", under="folder"),
        Setting("**.template", "note", used_if=_WHEN_ENABLED),
        Setting("**.templatePath", "note", used_if=_WHEN_ENABLED),
    ],
    QUICKADD_FILE: [
        Setting("templateFolderPath", "folder"),
        Setting("templateFolderPaths.*", "folder"),
        Setting("ai.promptTemplatesFolderPath", "folder"),
        Setting("**.templatePath", "file"),
        Setting("**.folder.folders.*", "folder", optional=True),
        Setting("**.fileNameFormat.format", "file name format"),
        Setting("**.captureTo", "capture target"),
        Setting("**.insertAfter.after", "capture heading"),
        Setting("**.insertBefore.before", "capture heading"),
        Setting("**.createFileIfItDoesntExist.template", "file", used_if=("createWithTemplate", True)),
        Setting("**.path", "path", only_if=("type", "UserScript")),
        Setting("**.condition.scriptPath", "path", used_if=("mode", "script")),
        Setting("**.filePath", "path", only_if=("type", "OpenFile")),
        *_templater_commands("**.commandId"),
        Setting("**.format.format", "included templates", used_if=_WHEN_ENABLED),
        Setting("**", "included templates", optional=True),
    ],
    _plugin("templater-obsidian"): [
        Setting("templates_folder", "folder"),
        Setting("user_scripts_folder", "folder"),
        Setting("folder_templates.*.folder", "folder"),
        Setting("folder_templates.*.template", "path"),
        Setting("file_templates.*.template", "path"),
        Setting("startup_templates.*", "path"),
        Setting("enabled_templates_hotkeys.*", "path"),
        Setting("enabled_templates_hotkeys.*.template", "path"),
        Setting("ignore_folders_on_creation.*.folder", "folder", optional=True),
    ],
}
