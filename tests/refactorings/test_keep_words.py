"""`--keep-words`: every link reads as it did, wherever it stands and whatever renamed its file."""

import json
import unicodedata

import pytest

from tests.vaults import read_files
from vaulttui import Move, Workspace
from vaulttui.storage.store import Store
from vaulttui.vault.config.settings import user_settings_file

ON = {".vaulttui.toml": "keep_words = true\n"}
SLIP = {"slip.md": "## Mixing\nwet ^a1\n### Sieve\n"}


@pytest.fixture
def changed(make_vault, run):
    """changed(files, *command) gives the files afterwards, and checks that an undo brings back every byte."""

    def change(files, *command, stdin=None):
        root = make_vault(files)
        before = read_files(root)
        result = run(root, *command, "--yes", "--json", stdin=stdin)
        assert result.exit_code == 0, result.output
        after = read_files(root)
        assert run(root, "undo", "--yes").exit_code == 0
        assert read_files(root) == before
        return {path: data.decode() for path, data in after.items()}

    return change


def head(text):
    return f"---\n{text}\n---\n"


def table(cell):
    return f"| a |\n|---|\n| {cell} |\n"


def drawing(text):
    return head("excalidraw-plugin: parsed") + text


PLACES = [
    ("Thin the [[slip]].", "Thin the [[Slip (clay)|slip]]."),
    ("\ufeff[[Slip]]\r\n[[ slip ]]\r\n", "\ufeff[[Slip (clay)|Slip]]\r\n[[ Slip (clay) |slip]]\r\n"),
    ("[[slip|it]] [it](slip.md)", "[[Slip (clay)|it]] [it](Slip%20%28clay%29.md)"),
    ("![[slip]] ![[slip#Mixing]]", "![[Slip (clay)]] ![[Slip (clay)#Mixing]]"),
    ("[[slip#Mixing#Sieve]]", "[[Slip (clay)#Mixing#Sieve|slip > Mixing > Sieve]]"),
    ("[[slip#^a1]] [[slip.md]]", "[[Slip (clay)#^a1|slip > ^a1]] [[Slip (clay).md|slip.md]]"),
    ("[[slip|Slip (clay)]]", "[[Slip (clay)]]"),
    (table("[[slip]]") + "\n[[slip]] | b", table("[[Slip (clay)\\|slip]]") + "\n[[Slip (clay)|slip]] | b"),
    (table("[[slip\\|it]] [[slip\\|Slip (clay)]]"), table("[[Slip (clay)\\|it]] [[Slip (clay)]]")),
    ("> a | b\r\n> --|--\r\n> [[slip]] | c\r\n", "> a | b\r\n> --|--\r\n> [[Slip (clay)\\|slip]] | c\r\n"),
    ("# On [[slip]]\n" + table("b"), "# On [[Slip (clay)|slip]]\n" + table("b")),
    (table("b") + "# On [[slip]]\n", table("b") + "# On [[Slip (clay)|slip]]\n"),
    (head('a: "[[slip]]"\nb: [[slip]]'), head('a: "[[Slip (clay)|slip]]"\nb: [[Slip (clay)|slip]]')),
    ("uses:: [[slip]]", "uses:: [[Slip (clay)|slip]]"),
    ("```dataview\nLIST FROM [[slip]]\n```", "```dataview\nLIST FROM [[Slip (clay)]]\n```"),
    ("`= [[slip]].cone` `[[slip]]`", "`= [[Slip (clay)]].cone` `[[Slip (clay)]]`"),
    (
        "[[slip]]\n\n[slip]: slip.md\n",
        "[[Slip (clay)|slip]]\n\n[Slip (clay)|slip]: Slip%20%28clay%29.md\n",
    ),
    (
        drawing("## Text Elements\n[[slip]] ^abcdefgh\n\n## Embedded Files\n0a1b: [[slip]]\n"),
        drawing("## Text Elements\n[[Slip (clay)|slip]] ^abcdefgh\n\n## Embedded Files\n0a1b: [[Slip (clay)]]\n"),
    ),
]


@pytest.mark.parametrize(("before", "after"), PLACES)
def test_a_link_reads_as_it_did(changed, before, after):
    files = changed(SLIP | {"a.md": before}, "move", "slip", "Slip (clay)", "--keep-words", "--include-mentions")
    assert files["a.md"] == after


def test_the_kept_words_are_escaped_for_their_place(changed):
    note = head("a: '[[Jo''s, wet]]'\nb: \"[[Jo's, w\\u0065t]]\"")
    files = changed({"Jo's, wet.md": "", "a.md": note}, "move", "Jo's, wet", "Urn", "--keep-words")
    assert files["a.md"] == head("a: '[[Urn|Jo''s, wet]]'\nb: \"[[Urn|Jo's, wet]]\"")


def test_a_canvas_card_is_markdown_and_a_file_node_has_no_words(changed):
    def canvas(path, link, cell):
        cards = [{"text": f'é "{link}"'}, {"text": f"{link}\n\n{table(cell)}"}]
        return json.dumps({"nodes": [{"file": path}, *cards]})

    files = changed(
        SLIP | {"c.canvas": canvas("slip.md", "[[slip]]", "[[slip]]")}, "move", "slip", "Mud", "--keep-words"
    )
    assert files["c.canvas"] == canvas("Mud.md", "[[Mud|slip]]", "[[Mud\\|slip]]")


@pytest.mark.parametrize(
    ("new", "after"),
    [
        ("Mud", "[[Mud|slip]] [[Mud|Slip]] [[clay/Mud|clay/slip]]"),
        ("Slip", "[[Slip|slip]] [[Slip]] [[clay/Slip|clay/slip]]"),
        ("wet/", "[[slip]] [[Slip]] [[wet/slip|clay/slip]]"),
    ],
)
def test_letter_case_and_folders_are_part_of_what_was_seen(changed, new, after):
    files = {"clay/slip.md": "", "a.md": "[[slip]] [[Slip]] [[clay/slip]]"}
    assert changed(files, "move", "slip", new, "--keep-words")["a.md"] == after


def test_another_unicode_form_is_the_same_word(changed):
    files = {"café.md": "", "a.md": unicodedata.normalize("NFD", "[[Café]]")}
    assert changed(files, "move", "café", "Café", "--keep-words")["a.md"] == "[[Café]]"


def test_a_link_that_the_new_name_would_capture_hides_its_folder(changed):
    files = {"p/Tags.md": "", "Tagging.md": "", "a.md": "[[Tags]]"}
    assert changed(files, "move", "Tagging", "Tags", "--keep-words")["a.md"] == "[[p/Tags|Tags]]"


def test_renaming_back_gives_the_first_text(make_vault, run):
    root = make_vault(SLIP | {"a.md": "[[slip]] [[slip#Mixing]]\n\n" + table("[[slip]]")})
    before = read_files(root)
    for old, new in (("slip", "Mud"), ("Mud", "Clay"), ("Clay", "slip")):
        assert run(root, "move", old, new, "--keep-words", "--yes").exit_code == 0
    assert read_files(root) == before


def test_a_link_to_a_heading_that_holds_a_renamed_link_follows(changed):
    files = SLIP | {"a.md": "# On [[slip]]\n", "b.md": "[[a#On slip]]"}
    assert changed(files, "move", "slip", "Mud", "--keep-words")["b.md"] == "[[a#On Mud slip|a > On slip]]"


@pytest.mark.parametrize(
    ("command", "after"),
    [
        (["move", "--where", "file:slip", "Wet {name}"], "[[Wet slip|slip]] [[Wet slip#Mixing|slip > Mixing]]"),
        (["move", "--batch", "-"], "[[Urn|slip]] [[Urn#Mixing|slip > Mixing]]"),
        (["move", "slip#Mixing", "#Stirring"], "[[slip]] [[slip#Stirring|slip > Mixing]]"),
        (["relink", "slip", "Urn"], "[[Urn|slip]] [[Urn#Mixing|slip > Mixing]]"),
        (["extract", "slip#Mixing"], "[[slip]] [[Mixing#Mixing|slip > Mixing]]"),
        (["split", "slip"], "[[slip]] [[Mixing#Mixing|slip > Mixing]]"),
        (["merge", "slip", "Urn"], "[[Urn|slip]] [[Urn#Mixing|slip > Mixing]]"),
        (["merge", "slip", "Urn", "--heading"], "[[Urn#slip|slip]] [[Urn#Mixing|slip > Mixing]]"),
    ],
)
@pytest.mark.parametrize(("settings", "flags"), [({}, ["--keep-words"]), (ON, [])])
def test_every_kind_of_rename(changed, command, after, settings, flags):
    files = SLIP | settings | {"Urn.md": "urn\n", "a.md": "[[slip]] [[slip#Mixing]]"}
    swap = '[["slip.md", "Urn.md"], ["Urn.md", "slip.md"]]'
    assert changed(files, *command, *flags, stdin=swap)["a.md"] == after


def test_a_notes_links_to_itself(changed):
    files = {"slip.md": "## Mixing\n[[#Mixing]] [[slip]]\n", "Urn.md": ""}
    assert changed(files, "move", "slip#Mixing", "#Wet", "--keep-words")["slip.md"] == (
        "## Wet\n[[#Wet|Mixing]] [[slip]]\n"
    )
    assert changed(files, "merge", "slip", "Urn", "--keep-words")["Urn.md"] == "## Mixing\n[[#Mixing]] [[Urn|slip]]\n"


def test_a_block_id_is_no_word(changed):
    files = changed(SLIP | {"a.md": "[[slip#^a1]]"}, "move", "slip#^a1", "#^wet", "--keep-words")
    assert files["a.md"] == "[[slip#^wet]]"


@pytest.mark.parametrize(
    ("by_user", "by_vault", "flags", "link"),
    [
        ("", "", [], "[[Mud]]"),
        ("keep_words = true", "", [], "[[Mud|slip]]"),
        ("keep_words = true", "keep_words = false", [], "[[Mud]]"),
        ("", "keep_words = true", ["--no-keep-words"], "[[Mud]]"),
        ("", "keep_words = false", ["--keep-words"], "[[Mud|slip]]"),
    ],
)
def test_the_flag_beats_the_vaults_setting_which_beats_the_users(changed, by_user, by_vault, flags, link):
    user_settings_file().parent.mkdir(parents=True)
    user_settings_file().write_text(by_user)
    files = SLIP | {"a.md": "[[slip]]", ".vaulttui.toml": by_vault}
    assert changed(files, "move", "slip", "Mud", *flags)["a.md"] == link


@pytest.mark.parametrize(("then", "now", "link"), [("true", "false", "[[Mud|slip]]"), ("false", "true", "[[Mud]]")])
def test_a_proposal_keeps_its_meaning_when_the_setting_changes(make_vault, then, now, link):
    root = make_vault(SLIP | {"a.md": "[[slip]]", ".vaulttui.toml": f"keep_words = {then}"})
    proposal = Workspace(root).propose(Move("slip", "Mud"), by="a script")
    (root / ".vaulttui.toml").write_text(f"keep_words = {now}")
    workspace = Workspace(root)
    assert workspace.proposals.get(proposal.id).state == "waiting"
    assert workspace.proposals.approve(proposal.id).ok
    assert (root / "a.md").read_text() == link


def test_a_proposal_from_before_the_option_ignores_the_setting(make_vault):
    workspace = Workspace(make_vault(SLIP | ON | {"a.md": "[[slip]]"}))
    plan = workspace.plan(Move("slip", "Mud", keep_words=False))
    proposal = Store(workspace.root).proposals.add({"op": "move", "old": "slip", "new": "Mud"}, plan, "a script")
    assert workspace.proposals.get(proposal.id).state == "waiting"
    assert workspace.plan(workspace.proposals.request(proposal.id)).seal == proposal.seal
    assert workspace.proposals.approve(proposal.id).ok


@pytest.mark.parametrize(
    ("old", "flags", "link"),
    [
        ("Kiln shedule", [], "[[Kiln schedule]]"),
        ("Kiln shedule", ["--keep-words"], "[[Kiln schedule|Kiln shedule]]"),
        ("programs", [], "[[Kiln schedule|programs]]"),
    ],
)
def test_the_setting_keeps_no_misspelling(changed, old, flags, link):
    files = ON | {"Kiln schedule.md": "", "a.md": f"[[{old}]]"}
    assert changed(files, "relink", old, "Kiln schedule", *flags)["a.md"] == link
