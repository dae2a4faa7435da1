"""What the numbers on the screens count, and the room that the rows get."""

from tests.driver import using
from tests.tui.test_hints import NO_ORPHANS, UNWRITTEN, VAULT, rows


async def test_the_status_line_counts_unwritten_notes_apart(make_vault):
    async with using(make_vault(VAULT | UNWRITTEN)) as user:
        assert "P0 6 " in user.lines[0]
        assert "Findings: 6 left · 5 not written yet" in user.lines[1]
        await user.press("G l j a y")
        assert "P0 6 " in user.lines[0]
        assert "6 left · 3 not written yet · 2 accepted" in user.lines[1]
        await user.press("4 asterisk")
        await user.sees("P0 6  3 not written yet")


async def test_each_number_beside_a_group_says_what_it_counts(make_vault):
    async with using(make_vault(VAULT), size=(140, 40)) as user:
        assert "6 links to 3 targets. The first:" in user.text
        assert "Mend the finding with a sure suggestion" in user.text
        assert "Accept all 3 targets" in user.text
        await user.press("b")
        assert rows(user)[0] == "▾ Log.md 6 findings"


async def test_long_names_take_room_from_the_other_pane(make_vault):
    name = "Reduction firing of celadon in a wood kiln"
    link = name.replace(" ", "-")
    async with using(make_vault(NO_ORPHANS | {f"{name}.md": "", "Log.md": f"[[{link}]]"}), size=(140, 40)) as user:
        assert rows(user)[1] == f"{link} → {name}"
        await user.pilot.resize_terminal(120, 40)
        await user.sees(f"iln → {name}")
        assert "…" in rows(user)[1]
        assert "Make plain text" in user.text
