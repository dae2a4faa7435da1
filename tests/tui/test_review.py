import pytest

from tests.driver import using
from tests.vaults import read_files, write_files
from vaulttui import Move, Workspace
from vaulttui.views.plans.changed_words import compare_lines

VAULT = {
    "Kiln.md": "x\n",
    "a.md": "[[Kiln]] then [[Kiln|oven]]\n",
    "b.md": "[[Kiln]] `[[Kiln]]`\n",
    "c.md": "[[Kiln]]\n",
}


async def rename(user, name="Forge"):
    await user.press("4 slash")
    await user.type("kiln")
    await user.press("enter m")
    await user.type(name)
    await user.press("enter")


async def test_a_name_is_checked_and_its_links_counted_as_it_is_typed(make_vault):
    root = make_vault(VAULT)
    async with using(root) as user:
        await user.press("t")
        await user.type("a tag")
        await user.press("escape 3 m")
        await user.type("klin")
        await user.press("enter")
        await user.type("a")
        assert "a.md already exists" in user.text
        await user.press("enter")
        await user.type("sh")
        assert "4 links follow, in 3 files" in user.text
        await user.press("enter y")
        assert "All links verified" in user.text
        assert (root / "c.md").read_text() == "[[ash]]\n"
        await user.press("u y")
        assert read_files(root) == {path: text.encode() for path, text in VAULT.items()}


async def test_one_edit_and_one_file_can_be_left_out_and_taken_in_again(make_vault):
    root = make_vault(VAULT)
    async with using(root, size=(100, 30)) as user:
        await rename(user)
        await user.press("] ] space")
        assert "this link will break: a.md:1 [[Kiln|oven]]" in user.text
        await user.press("tab G space k space space")
        assert "will break: c.md:1" in user.text
        assert "will break: b.md" not in user.text
        await user.press("y")
        after = read_files(root)
        assert after["a.md"] == b"[[Forge]] then [[Kiln|oven]]\n"
        assert (after["b.md"], after["c.md"]) == (b"[[Forge]] `[[Kiln]]`\n", b"[[Kiln]]\n")


async def test_a_link_that_was_broken_already_is_not_said_to_break(make_vault):
    async with using(make_vault({"Kiln.md": "x", "a.md": "[[Kiln#Gone]]"}), size=(100, 30)) as user:
        await rename(user)
        await user.press("] space")
        assert "this link stays broken: a.md:1" in user.text
        assert "will break" not in user.text


async def test_the_name_is_corrected_and_mentions_switched_on(make_vault):
    root = make_vault(VAULT)
    async with using(root) as user:
        await rename(user, "Froge")
        await user.press("] space m")
        await user.type("Forge")
        await user.press("enter i y")
        assert (root / "a.md").read_text() == "[[Kiln]] then [[Forge|oven]]\n"
        assert (root / "b.md").read_text() == "[[Forge]] `[[Forge]]`\n"


@pytest.mark.parametrize(("setting", "written"), [("false", "thin the [[Forge|Kiln]]"), ("true", "thin the [[Forge]]")])
async def test_a_key_switches_whether_links_keep_their_words(make_vault, setting, written):
    root = make_vault({"Kiln.md": "x", "a.md": "thin the [[Kiln]]", ".vaulttui.toml": f"keep_words = {setting}"})
    async with using(root, size=(120, 24)) as user:
        await rename(user)
        assert ("words kept" in user.text) == (setting == "true")
        await user.press("W")
        assert written in user.text
        await user.press("y")
        assert (root / "a.md").read_text() == written


async def test_identical_edits_fold(make_vault):
    async with using(make_vault(VAULT), size=(100, 30)) as user:
        await rename(user)
        await user.press("z")
        assert "2 more like [[Kiln]] → [[Forge]]" in user.text


async def test_a_change_meanwhile_makes_the_plan_stale_and_one_key_does_not_approve_it(make_vault):
    root = make_vault(VAULT)
    async with using(root) as user:
        await rename(user)
        write_files(root, {"c.md": "[[Kiln]] mine\n"})
        await user.sees("Stale")
        await user.press("y")
        assert (root / "Kiln.md").exists()
        await user.press("y")
        assert (root / "c.md").read_text() == "[[Forge]] mine\n"


async def test_a_change_that_the_watcher_missed_is_still_caught(make_vault):
    root = make_vault(VAULT)
    async with using(root) as user:
        await rename(user)
        user.app.session.workspace.close()
        write_files(root, {"d.md": "[[Kiln]]\n"})
        await user.press("y")
        assert "Stale" in user.text
        assert (root / "Kiln.md").exists()


async def test_a_proposal_shows_at_once_and_the_proposer_reads_the_answer(make_vault):
    root = make_vault(VAULT)
    script = Workspace(root)
    async with using(root) as user:
        first = script.propose(Move("Kiln", "Forge"), "a script")
        await user.sees("1 proposal")
        await user.press("2 enter escape")
        assert script.proposals.get(first.id).state == "waiting"
        await user.press("2 r")
        await user.type("keep it")
        await user.press("enter")
        assert (script.proposals.get(first.id).state, script.proposals.get(first.id).reason) == (
            "rejected",
            "keep it",
        )
        assert "Nothing waits" in user.text
        second = script.propose(Move("Kiln", "Oven"), "a script")
        await user.sees("Rename Kiln to Oven")
        await user.press("y")
        assert script.proposals.get(second.id).state == "applied"
        assert (root / "Oven.md").exists()


async def test_a_diff_hides_no_invisible_character(make_vault):
    root = make_vault(VAULT | {"a.md": "가" * 70 + " a\u200bb\u202e [[Kiln]] end\n"})
    async with using(root, size=(80, 40)) as user:
        await rename(user)
        assert "‹U+200B›" in user.text
        assert "‹U+202E›" in user.text
        await user.press("Z")
        assert user.text.count("가") == 140


def test_only_the_changed_words_are_highlighted():
    text = "see [[Wood kiln]] and [[Wood kiln|it]]"
    old, _ = compare_lines(text, "see [[Gas kiln]] and [[Gas kiln|it]]")
    assert [text[start:end] for start, end in old.spans] == ["Wood", "Wood"]


async def test_edits_are_grouped_by_kind_and_what_is_still_named_can_be_opened(make_vault):
    query = '```dataview\nLIST FROM "Kiln"\n```\n'
    secret = '{"templateFolderPath": "x", "key": "sk-secret", "choices": [{"templatePath": "Kiln.md"}]}'
    files = {"Kiln.md": "```\nKiln\n```\n", "c.md": "[[Kiln]]", "d.md": query}
    root = make_vault(files | {".obsidian/plugins/quickadd/data.json": secret})
    async with using(root, size=(110, 50)) as user:
        await rename(user)
        headings = ["─ Links and text ─", "─ Queries ─", "d.md · dataview", "─ Settings ─", "─ Still named: "]
        assert sorted(headings, key=user.text.index) == headings
        assert "sk-secret" not in user.text
        await user.press("] ] space G k")
        assert user.app.screen.place() == ("Kiln.md", 2)
        await user.press("y G")
        assert "2 lines still hold the old name" in user.text
        await user.press("k")
        assert user.app.screen.place() == ("Forge.md", 2)
        assert (root / "d.md").read_text() == query
