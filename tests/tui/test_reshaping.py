import pytest

from tests.driver import using
from tests.vaults import read_files

pytestmark = pytest.mark.slow

FILES = {
    "Kiln.md": b"# Kiln\n## Care [/x]\nSweep.\n## Notes\none\n## Notes\ntwo\n",
    "a.md": b"A kiln, and a [b]kiln. The kiln.\n",
    "b.md": b"[[Kiln#Care x]] kiln\n",
    "c.md": b"Kiln\n",
}


async def at_the_kiln(user, keys):
    await user.press("4 slash")
    await user.type("Kiln")
    await user.press(f"enter {keys}")


async def test_a_section_is_extracted_from_the_outline(make_vault):
    root = make_vault(FILES)
    async with using(root) as user:
        await at_the_kiln(user, "H")
        assert "## Care [/x]" in user.text and "1 link · 2 lines" in user.text
        await user.press("G X enter y")
    assert read_files(root) == FILES | {
        "Kiln.md": b"# Kiln\n## Care [/x]\nSweep.\n## Notes\none\n[[Notes]]\n",
        "Notes.md": b"## Notes\ntwo\n",
    }


@pytest.mark.parametrize("keys", ["m", "enter enter"])
async def test_a_heading_is_renamed_from_the_outline(make_vault, keys):
    root = make_vault(FILES)
    async with using(root) as user:
        await at_the_kiln(user, f"H j {keys}")
        await user.type("Upkeep")
        await user.press("enter y")
    assert read_files(root)["b.md"] == b"[[Kiln#Upkeep]] kiln\n"


async def test_each_unlinked_occurrence_is_taken_or_left(make_vault):
    root = make_vault(FILES)
    async with using(root) as user:
        await at_the_kiln(user, "L")
        assert "2 of 5 places taken" in user.text
        await user.press("space j space enter y")
    assert read_files(root) == FILES | {"a.md": b"A kiln, and a [b]kiln. The [[Kiln|kiln]].\n", "c.md": b"[[Kiln]]\n"}


async def test_with_nothing_to_list_it_says_so(make_vault):
    async with using(make_vault({"Kiln.md": "hot", ".Away.md.icloud": ""})) as user:
        await at_the_kiln(user, "H")
        assert "Kiln.md has no headings" in user.notice
        await user.press("L")
        assert "No note has an occurrence of Kiln" in user.notice and "Away.md" in user.notice


@pytest.mark.parametrize(
    ("tool", "answers", "path", "expected"),
    [
        ("Extract a", ["Care", "Upkeep"], "Upkeep.md", b"## Care [/x]\nSweep.\n"),
        ("Convert links", ["Markdown"], "b.md", b"[Kiln > Care x](Kiln.md#Care%20x) kiln\n"),
        ("Replace text", ["Sweep", "Brush"], "Kiln.md", FILES["Kiln.md"].replace(b"Sweep", b"Brush")),
        ("Link its", [], "c.md", b"[[Kiln]]\n"),
    ],
)
async def test_each_has_a_form(make_vault, tool, answers, path, expected):
    root = make_vault(FILES)
    async with using(root) as user:
        await at_the_kiln(user, "t")
        for typed in (tool, *answers):
            await user.type(typed)
            await user.press("enter")
        await user.press("y")
    assert read_files(root)[path] == expected


async def test_a_split_that_is_refused_goes_on_with_an_option(make_vault):
    root = make_vault(FILES)
    async with using(root) as user:
        await at_the_kiln(user, "t")
        await user.type("Split")
        await user.press("enter")
        assert "Two sections would both become Notes.md" in user.text
        await user.press("O")
        await user.type("Add a number")
        await user.press("enter y")
    assert read_files(root)["Notes 2.md"] == b"## Notes\ntwo\n"
