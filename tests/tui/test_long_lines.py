"""Long lines and invisible characters in a diff."""

from tests.driver import using
from tests.tui.test_review import rename
from vaulttui import Move, Workspace

PROSE = "The clay dries slowly under a sheet. " * 8
PARAGRAPH = f"First, {PROSE}see [[Kiln]] for more. {PROSE}Last.\n"


async def test_long_lines_show_their_changed_words_until_a_key_shows_them_whole(make_vault):
    root = make_vault({"Kiln.md": "x\n"} | {f"{name}.md": name + PARAGRAPH for name in "abcde"})
    async with using(root) as user:
        await rename(user)
        assert user.text.count("see [[Kiln]] for") == user.text.count("see [[Forge]] for") >= 4
        assert "First," not in user.text
        assert "Z shows whole lines" in user.text
        await user.press("] ] Z")
        assert "▌   1 - bFirst," in user.text
        await user.press("tab Z")
        assert "First," not in user.text
        await user.press("tab space y")
        assert (root / "a.md").read_text() == "a" + PARAGRAPH.replace("Kiln", "Forge")
        assert (root / "b.md").read_text() == "b" + PARAGRAPH


async def test_a_no_break_space_is_marked_only_where_it_changes(make_vault):
    root = make_vault({"Kiln.md": "x\n", "a.md": "1\xa0kg\n9\xa0kg in [[Kiln]]\n"})
    Workspace(root).propose(Move("Kiln", "Gas\xa0kiln"), "a script")
    async with using(root) as user:
        await user.press("2")
        assert "1 kg" in user.text
        assert "- 9 kg in [[Kiln]]" in user.text
        assert "+ 9 kg in [[Gas‹U+00A0›kiln]]" in user.text
