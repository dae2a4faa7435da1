"""Notes as a workbench: a search, a key and a review."""

import json

import pytest

from tests.driver import using
from tests.vaults import read_files, write_files
from vaulttui.tui.keyboard.keys import keymap, remapping_fault
from vaulttui.workspace.reader import live_vault

pytestmark = pytest.mark.slow


def clip(status, day, text=""):
    return f"---\nstatus: {status}\ncreated: {day}\ntags: [clip/web]\n---\n{text}"


VAULT = {
    "Clips/01 Ash.md": clip("done", "2024-03-01", "[[02 Salt]] ![[Pasted 1.png]]"),
    "Clips/02 Salt.md": clip("Done", "2024-11-20", "[[Gone]]"),
    "Clips/03 Raku.md": clip("DONE", "2025-01-05", "#keep"),
    "Shed/Kiln.md": clip("done", "2023-01-01", "![[Pasted 2.png]] [[Lost]] #clips"),
    "Pasted 1.png": "1",
    "Pasted 2.png": "22",
}


async def do(user, steps):
    """Text between backticks is typed. Gives the number of the other keys."""
    keys, typed = steps.split("`")[::2], [*steps.split("`")[1::2], ""]
    for names, text in zip(keys, typed, strict=True):
        await user.press(names)
        await user.type(text)
    return len(" ".join(keys).split())


@pytest.mark.parametrize(
    ("steps", "moved"),
    [
        (
            "4 slash `in:Clips [created:<2025]` enter asterisk m `Archive/{.created:%Y}/` enter y",
            {"Archive/2024/01 Ash.md", "Archive/2024/02 Salt.md"},
        ),
        ("4 slash `in:Clips` enter asterisk m down enter y", {"Clips/Ash.md", "Clips/Salt.md", "Clips/Raku.md"}),
        ("4 slash `is:attachment` enter asterisk m down enter y", {"Clips/Pasted 1.png", "Shed/Pasted 2.png"}),
        ("4 left_square_bracket slash `done` enter asterisk m enter y", set()),
    ],
)
async def test_a_weeks_tidying_takes_few_keys_and_one_undo(make_vault, steps, moved):
    root = make_vault(VAULT)
    before = read_files(root)
    async with using(root) as user:
        assert await do(user, steps) <= 12
        after = read_files(root)
        assert after.keys() - before.keys() == moved
        assert moved or all(b"status: done" in data for path, data in after.items() if path.endswith(".md"))
        await user.press("u y")
        assert read_files(root) == before


async def test_tab_completes_and_a_fault_is_shown_in_place(make_vault):
    async with using(make_vault(VAULT)) as user:
        await do(user, "4 slash `ta` tab tab")
        assert "tag:clip/web" in user.lines[3]
        await do(user, "` [sta` tab tab tab")
        assert "tag:clip/web [status:DONE]" in user.lines[3]
        assert "4 notes" in user.text and "done ×2" in user.text
        await user.type(" tga:x")
        at = next(index for index, line in enumerate(user.lines) if "^" in line)
        assert user.lines[at].index("^") == user.lines[at - 1].index("tga:x")
        assert "Did you mean tag:?" in user.text and "01 Ash" not in user.text


async def test_every_refactoring_of_many_acts_on_the_marks_and_only_on_them(make_vault):
    root = make_vault(VAULT)
    async with using(root) as user:
        await do(user, "4 slash `in:Clips` enter space space number_sign enter `old` enter y escape")
        assert "2 notes · marked, of 3" in user.text
        await do(user, "equals_sign `set a` enter `status` enter `new` enter y escape")
        changed = {path for path, data in read_files(root).items() if b"status: new" in data and b"old]" in data}
        assert changed == {"Clips/01 Ash.md", "Clips/02 Salt.md"}
        await user.press("M")
        assert "takes one note" in user.notice


async def test_a_new_search_drops_the_marks_and_all_leaves_out_names_that_are_only_similar(make_vault):
    root = make_vault({"Glaze.md": "", "Graze.md": "", "Pot.md": "a glaze", "Jar.md": ""})
    async with using(root) as user:
        await do(user, "4 asterisk slash `glaze` enter")
        assert "Graze" in user.text and "●" not in user.text
        await user.press("asterisk d y")
        assert read_files(root).keys() == {"Graze.md", "Jar.md"}


async def test_the_move_dialog_shows_each_new_name_and_holds_back_a_clash(make_vault):
    root = make_vault(VAULT | {"Clips/Bare.md": ""})
    async with using(root) as user:
        await do(user, "4 slash `in:Clips` enter asterisk m `{.created:%Y}`")
        assert "2024.md · so would 01 Ash" in user.text and "no value for created" in user.text
        await user.press("enter")
        assert "1 name would be taken twice" in user.text
        await user.type(" {n}")
        assert "→ 2024 2.md" in user.text and "3 files move · 1 file stays" in user.text


async def test_the_list_can_be_edited(make_vault, monkeypatch):
    def edit(app, file, line):
        file.write_text(file.read_text().replace("Clips/01 Ash", "Ash"))

    monkeypatch.setattr("vaulttui.tui.notes.refactor_actions.open_in_editor", edit)
    root = make_vault(VAULT)
    async with using(root) as user:
        await do(user, "4 slash `in:Clips` enter asterisk m up enter y")
        assert read_files(root).keys() - VAULT.keys() == {"Ash.md"}


async def test_a_sorted_search_with_columns_is_saved_and_follows_renames(make_vault, run):
    root = make_vault(VAULT)
    async with using(root, size=(120, 30)) as user:
        await do(user, "4 slash `in:Clips` enter S `created` enter S `created` enter C `status` enter")
        assert user.cursor_line.split()[1:] == ["Raku", "DONE", "2025-01-05"]
        await do(user, "apostrophe enter `Clipped` enter y")
    assert run(root, "move", "Clips/", "Web clips", "--yes").exit_code == 0
    assert run(root, "rename-property", "created", "day", "--yes").exit_code == 0
    assert json.loads((root / ".vaulttui-searches.json").read_text()) == {
        "version": 1,
        "searches": [
            {"name": "Clipped", "query": 'in:"Web clips"', "columns": [".status"], "sort": ".day", "reverse": True}
        ],
    }
    async with using(root, size=(120, 30)) as user:
        await user.press("4 apostrophe enter")
        assert user.cursor_line.split()[1:] == ["Raku", "DONE", "2025-01-05"]
        await user.press("apostrophe down down enter enter y")
        assert "Clipped" not in (root / ".vaulttui-searches.json").read_text()


async def test_the_trees_count_select_rename_and_merge(make_vault):
    root = make_vault(VAULT)
    async with using(root) as user:
        await user.press("4 right_square_bracket")
        assert user.cursor_line.split()[1:] == ["Clips", "3", "files"]
        await user.press("j M enter y escape right_square_bracket l j")
        assert "Clips/Kiln.md" in read_files(root) and not (root / "Shed").exists()
        assert user.cursor_line.split()[1:] == ["web", "4", "notes"]
        await do(user, "k m `cut` enter y escape")
        assert "tags: [cut/web]" in (root / "Clips/Kiln.md").read_text()
        await do(user, "right_square_bracket slash `status` enter l j j enter")
        assert 'match-case:[status:"DONE"]' in user.lines[3] and "1 note" in user.text


async def test_an_attachment_shows_its_size_and_users(make_vault):
    async with using(make_vault(VAULT)) as user:
        await do(user, "4 slash `pasted 2` enter")
        assert "2 B" in user.text and "used by   Kiln" in user.text


async def test_triage_takes_the_language_and_each_screen_jumps_to_the_others_files(make_vault):
    root = make_vault(VAULT)
    async with using(root, size=(100, 30)) as user:
        await do(user, "slash `e4 -in:Clips` enter")
        assert "Lost" in user.text and "Gone" not in user.text
        write_files(root, {"New.md": "[[Stray]]"})
        await user.sees("Stray")
        await user.press("g J")
        assert "Kiln" in user.text and "Ash" not in user.text and "2 files · from Triage" in user.text
        await do(user, "escape escape 4 slash `file:salt` enter J")
        assert "Gone" in user.text and "Lost" not in user.text
        await do(user, "escape slash `tga:x`")
        assert "Did you mean tag:?" in user.text


async def test_a_note_that_joins_the_results_is_not_marked(make_vault):
    root = make_vault(VAULT)
    async with using(root) as user:
        await do(user, "4 slash `[status]` enter asterisk")
        write_files(root, {"Clips/04 New.md": clip("done", "2024-01-01")})
        await user.sees("marked, of 5")
        await user.press("d")
        assert "4 files" in user.text


def test_a_key_that_a_setting_gave_away_stays_the_users():
    assert remapping_fault({"fix": "#", "stage": "S"}) == ""
    assert keymap({"fix": "#"}).keys() == {"fix", "tag"}
    assert remapping_fault({"fix": "S", "sort": "S"}) == "'S' is the key of both fix and sort"


async def test_the_apps_own_moves_are_no_renames_outside(make_vault):
    async with using(make_vault({"1 Ash.md": "a", "2 Salt.md": "b", "Index.md": "[[Ash]] [[Salt]]"})) as user:
        await do(user, r"4 slash `file:/^\d/` enter asterisk m down enter y u y")
        assert live_vault(user.app.session.workspace).model.entries_now().keys() == {
            "1 Ash.md",
            "2 Salt.md",
            "Index.md",
        }
        assert user.app.session.repair is None


async def test_slips_are_caught_before_anything_is_lost(make_vault):
    root = make_vault(VAULT)
    async with using(root) as user:
        await do(user, "4 slash `in:Clips` enter asterisk number_sign enter `my tag` enter")
        assert "cannot be a tag" in user.text
        await do(user, "ctrl+u `mine` enter u")
        assert "not written yet" in user.notice
        await user.press("y escape escape")
        assert b"mine" in read_files(root)["Clips/01 Ash.md"] and "●" not in user.text
        await user.press("escape")
        assert "in:Clips" not in user.text and user.app.current_mode == "notes"


async def test_marked_spellings_merge_into_one_of_themselves(make_vault):
    root = make_vault(VAULT)
    async with using(root) as user:
        await do(user, "4 left_square_bracket slash `done` enter asterisk M enter y")
        assert b"status: done" in read_files(root)["Clips/03 Raku.md"]
