import pytest

from tests.mcp.test_server import connected


@pytest.mark.parametrize(
    ("setting", "arguments", "link"),
    [
        ("false", {"keep_words": True}, "[[Loaf|Rye]]"),
        ("true", {}, "[[Loaf|Rye]]"),
        ("true", {"keep_words": None}, "[[Loaf|Rye]]"),
        ("true", {"keep_words": False}, "[[Loaf]]"),
    ],
)
async def test_a_client_can_choose_or_leave_it_to_the_setting(make_vault, setting, arguments, link):
    root = make_vault({"Rye.md": "", "Menu.md": "[[Rye]]", ".vaulttui.toml": f"keep_words = {setting}"})
    async with connected(root, allow_writes=True) as call:
        assert (await call("move", old="Rye", new="Loaf", **arguments))["verified"]
    assert (root / "Menu.md").read_text() == link
