import asyncio
import json

import platformdirs
import pytest

from tests.driver import PATIENCE, User, using
from tests.messages_api import answer, serving
from tests.repository import BAKERY
from tests.schemas import SCHEMA_VAULT
from vaulttui.tui.welcome import DEMO, WelcomeApp
from vaulttui.vault.config.settings import UserSettings

pytestmark = pytest.mark.slow

VAULT = {
    "Kiln.md": "---\naliases: [Oven]\ncone: 6\n---\n# Heat\nSee [[Glaze]]. #fire\n",
    "Glaze.md": "Dip it in celadon. [[Gone]]\n",
}


async def test_a_note_is_found_by_alias_and_its_links_followed_and_back(make_vault):
    async with using(make_vault(VAULT), size=(100, 30)) as user:
        await user.press("4 slash")
        await user.type("oven")
        assert "See Glaze." in user.text
        await user.press("enter enter enter")
        assert "Dip it in celadon" in user.text
        assert "← Kiln.md" in user.text
        assert 'No file is named "Gone"' in user.text
        await user.press("escape")
        assert "See Glaze." in user.text


async def test_a_note_is_found_by_its_text(make_vault):
    async with using(make_vault(VAULT)) as user:
        await user.press("4 slash")
        await user.type("celadon")
        assert "In the text" in user.text
        assert "─ Glaze.md" in user.text


async def test_refactorings_start_from_the_note(make_vault):
    root = make_vault(VAULT)
    async with using(root) as user:
        await user.press("4 j t")
        await user.type("heading")
        await user.press("enter enter")
        await user.type("Firing")
        await user.press("enter y escape M enter y escape")
        assert not (root / "Kiln.md").exists()
        assert "# Firing" in (root / "Glaze.md").read_text()


async def test_a_new_note_is_checked_as_it_is_typed_and_going_back_loses_nothing(make_vault):
    root = make_vault(VAULT)
    async with using(root) as user:
        await user.press("n")
        await user.type("kiln")
        assert "Kiln.md already exists" in user.text
        await user.type(" wash")
        await user.press("tab tab")
        await user.type("Brush it on.")
        await user.press("ctrl+s escape n ctrl+s y")
        assert (root / "kiln wash.md").read_text() == "Brush it on.\n"


async def test_the_form_follows_the_schema(make_vault):
    root = make_vault(SCHEMA_VAULT)
    async with using(root, size=(100, 40)) as user:
        await user.press("n tab tab")
        await user.type("Bad")
        assert "slug cannot be" in user.text
        await user.press("ctrl+u")
        await user.type("spelt")
        await user.press("tab")
        await user.type("bread")
        user.app.screen.query_one("TextArea").focus()
        await user.type("Dense.")
        await user.press("ctrl+s y")
        assert (root / "Notes/spelt.md").read_text().endswith("tags: [bread]\n---\n\nDense.\n")
        assert "spelt" in (root / "log.md").read_text()


async def test_a_repository_vault_has_recall_and_its_own_form(make_vault):
    root = make_vault(BAKERY)
    async with using(root, size=(120, 30)) as user:
        await user.press("4 R")
        assert "Ordered the oven" in user.text
        assert "Buy yeast" not in user.text
        await user.press("n tab")
        await user.type("Use rye")
        await user.press("ctrl+s y")
        assert len(list(root.glob("decisions/*-use-rye.md"))) == 1


async def test_an_answer_streams_in_and_a_citation_opens_its_note(make_vault, monkeypatch):
    async with using(make_vault(BAKERY), size=(120, 30)) as user:
        await user.press("4 K")
        await user.type("why")
        await user.press("enter")
        assert "ANTHROPIC_API_KEY" in user.text
        with serving(monkeypatch) as api:
            api.chunks = answer("It sells [/x] ", "[[keep-a-starter]] [[made-up]]")
            await user.press("enter")
        assert "It sells [/x]" in user.text
        assert "unverified" in user.text
        await user.press("enter")
        assert "Sourdough sells better" in user.text


async def test_with_no_vault_obsidians_vaults_and_the_demo_are_offered(make_vault):
    root = make_vault(VAULT)
    folder = platformdirs.user_config_path("obsidian", appauthor=False, roaming=True, ensure_exists=True)
    (folder / "obsidian.json").write_text(json.dumps({"vaults": {"1": {"path": str(root), "ts": 1}}}))
    for keys, expected in (("enter", root), ("down enter", DEMO), ("~ n o - o n e enter escape", None)):
        app = WelcomeApp(UserSettings())
        async with app.run_test() as pilot:
            await User(pilot).sees("Try the demo")
            for key in keys.split():
                await pilot.press(key)
                await pilot.pause()
            async with asyncio.timeout(PATIENCE):
                while app.return_code is None:
                    await asyncio.sleep(0.005)
        assert (app.return_code, app.return_value) == (0, expected)


async def test_the_note_on_show_follows_an_outside_rename_and_a_finding_leads_to_triage(make_vault):
    root = make_vault(VAULT)
    async with using(root, size=(100, 30)) as user:
        await user.press("4")
        (root / "Glaze.md").rename(root / "Wash.md")
        await user.sees("─ Wash.md")
        assert "Wash" in user.cursor_line
        await user.press("enter g enter")
        assert user.app.current_mode == "triage"
        assert "Gone" in user.cursor_line
