import json

import pytest

from tests.repository import META, decision, pattern
from tests.schemas import SCHEMA_VAULT
from vaulttui.common.errors import SettingsError
from vaulttui.vault.profile.conventions import Conventions

SETTINGS = ".vaulttui.toml"


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"notes/a.md": ""}, "obsidian"),
        ({"Inbox/a.md": "", "notes/a.md": ""}, "obsidian"),
        ({"inbox/a.md": "", "notes/a.md": ""}, "inbox-notes"),
        ({".ovm/x": ""}, "inbox-notes"),
        ({".vault-bridge/x": "", "_meta/frontmatter-schema.md": ""}, "schema"),
        (META | SCHEMA_VAULT, "tolvi"),
        (META | {SETTINGS: '\ufeffprofile = "obsidian"\r\n'}, "obsidian"),
    ],
)
def test_detection(make_vault, files, expected):
    root = make_vault(files)
    assert Conventions(root).profile.name == expected
    assert Conventions(root, "inbox-notes").profile.name == "inbox-notes"


def test_the_schema_profile(brief):
    rye = SCHEMA_VAULT["Notes/rye.md"]
    files = SCHEMA_VAULT | {
        "Notes/bare.md": "[[rye]]",
        "_drafts/x.md": "x",
        "Notes/odd.md": rye.replace("baking", "no"),
    }
    assert brief(files, "E1 V4 E5") == ["E1 Notes/bare.md", "V4 Notes/odd.md", "E5 Notes/bare.md", "E5 Notes/odd.md"]


def test_the_tolvi_profile(brief):
    files = META | decision("2026-01-01", "old", "[[new]] [[other:thing]] [[gone]]")
    files |= decision("2026-01-02", "new", extra="supersedes: old\n") | pattern("Bad Name", "")
    files |= {"stray.md": "---\n---\nx", "patterns/a.md": "---\ntags: [session]\n---\n"}
    assert brief(files) == [
        "E2 patterns/a.md",
        "E4 decisions/2026-01-01-old.md",
        "E3 patterns/Bad Name.md",
        "E10 patterns/a.md",
        "E11 stray.md",
        "V4 decisions/2026-01-02-new.md",
    ]


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ("", ["E4 a.md", "E4 old/b.md"]),
        ('[audit]\ndisable = ["e4"]\nenable = ["E1"]', ["E1 old/b.md"]),
        ('[[audit.paths]]\npath = "./Old/"\ndisable = ["E4"]', ["E4 a.md"]),
        ('[audit]\ndisable = ["E4"]\n[[audit.paths]]\npath = "*/b.md"\nenable = ["E4"]', ["E4 old/b.md"]),
        ('[audit]\nrequired = ["author"]\ndisable = ["E4"]', ["E1 old/b.md", "E2 a.md"]),
    ],
)
def test_switching_rules(brief, settings, expected):
    assert (
        brief({SETTINGS: settings, "a.md": "---\nx: 1\n---\n[[Gone]]", "old/b.md": "[[Gone]]"}, "E1 E2 E4") == expected
    )


def test_folders_and_days(brief):
    settings = 'profile = "inbox-notes"\n[audit.folders]\ninbox = "0 In/"\n[audit.days]\ninbox = 1'
    text = "---\ntype: capture\ntags: [a]\ncreated: 2026-06-29\n---\n"
    assert brief({SETTINGS: settings, "0 In/a.md": text, "inbox/b.md": text}, "E6 E11") == [
        "E6 0 In/a.md",
        "E11 inbox/b.md",
    ]


@pytest.mark.parametrize(
    ("settings", "named"),
    [
        ("colour = 1", "colour"),
        ("[audit.days]\nwikis = 1", "wikis"),
        ("[audit.days]\nwiki = -1", "wiki"),
        ('[audit]\ndisable = ["E13"]', "E13"),
        ('profile = "logseq"', "logseq"),
        ("version = 2", "version"),
        ("[audit", "at end of document"),
        (b"# \xff", "utf-8"),
    ],
)
def test_bad_settings_name_their_cause(make_vault, settings, named):
    with pytest.raises(SettingsError, match=named):
        Conventions(make_vault({SETTINGS: settings}))


def test_obsidians_filters_and_templates(brief):
    filters = ["archive/", "/\\.OLD\\./", "*.md", "/(/", "", 3]
    files = dict.fromkeys(["Archive/a.md", "b.old.md", "c.md", "x/Archive/d.md", "My Forms/e.md"], "[[a]] [[Gone]]")
    files[".obsidian/app.json"] = "\ufeff" + json.dumps({"userIgnoreFilters": filters})
    files[".obsidian/templates.json"] = '{"folder": "/my forms/"}'
    files[".obsidian/daily-notes.json"] = "{ cut short"
    assert brief(files, "E4") == ["E4 c.md", "E4 x/Archive/d.md"]
