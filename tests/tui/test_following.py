"""The app says when it is not following the vault, and recovers."""

import pytest
import watchfiles

from tests.driver import using
from tests.troubles import ABSENCES, FailingRule, Watches, renamed, silent_watch
from tests.vaults import write_files

pytestmark = pytest.mark.slow

VAULT = {"Home.md": "[[Log]] [[Raku]]\n", "Log.md": "[[Home]]\n"}
ONE_MORE = {"Log.md": "[[Home]] [[Slip]]\n"}


@pytest.mark.parametrize("absence", ABSENCES)
async def test_a_folder_that_goes_away_is_named_and_followed_again(make_vault, absence):
    root = make_vault(VAULT)
    async with using(root) as user:
        with absence(root):
            await user.sees("Not current: The vault's folder is gone")
            assert "No findings" not in user.text
            assert "left" not in user.lines[1]
            await user.press("j x y")
            assert not root.is_dir() or not list(root.iterdir())
            await user.press("2 3 4 j t escape n escape 1")
        await user.sees("1 left")
        assert "Not current" not in user.text
        write_files(root, ONE_MORE)
        await user.sees("2 left")


async def test_a_folder_that_takes_the_vaults_place_is_followed(make_vault, tmp_path):
    root = make_vault(VAULT)
    other = write_files(tmp_path / "other", VAULT | ONE_MORE)
    async with using(root) as user:
        root.rename(tmp_path / "away")
        other.rename(root)
        await user.sees("2 left")
        write_files(root, {"Slip.md": "x", "Raku.md": "y"})
        await user.sees("No findings")


async def test_a_clean_vault_that_goes_away_no_longer_reads_as_clean(make_vault):
    root = make_vault(VAULT | {"Raku.md": "x"})
    async with using(root) as user:
        with renamed(root):
            await user.sees("Not current")
            assert "No findings" not in user.text
        await user.sees("No findings")


async def test_with_no_watches_left_it_polls_and_says_so_until_there_are_some(make_vault, monkeypatch):
    root, watches = make_vault(VAULT), Watches(monkeypatch)
    watches.are_exhausted = True
    async with using(root) as user:
        await user.sees("Polling, so changes show late")
        assert "watch limit" in user.lines[2]
        write_files(root, ONE_MORE)
        await user.sees("2 left")
        watches.are_exhausted = False
        await user.until(lambda: "Polling" not in user.text)


async def test_a_note_that_is_only_in_the_cloud_is_named_until_it_is_downloaded(make_vault):
    root = make_vault({"Home.md": "[[Log]] [[Far]]\n", "Log.md": "[[Home]]\n", ".Far.md.icloud": ""})
    async with using(root) as user:
        await user.sees("No findings in what was read")
        assert "not downloaded: Far.md" in user.lines[2]
        assert "✓" not in user.text
        write_files(root, {"Far.md": "Back to [[Home]]\n"})
        (root / ".Far.md.icloud").unlink()
        await user.sees("✓ No findings")
        assert "not downloaded" not in user.text


async def test_each_setting_that_cannot_be_read_is_named_or_counted(make_vault):
    broken = dict.fromkeys((".obsidian/app.json", ".obsidian/templates.json", ".obsidian/daily-notes.json"), "{")
    async with using(make_vault(VAULT | broken)) as user:
        await user.until(lambda: "lists 1 more" in user.notice)
        assert sum(path in user.notice for path in broken) == 2


async def test_watches_that_run_out_at_a_new_folder_are_noticed(make_vault, monkeypatch):
    root, watches = make_vault(VAULT), Watches(monkeypatch)
    async with using(root) as user:
        write_files(root, ONE_MORE)
        await user.sees("2 left")
        watches.are_exhausted = True
        (root / "new").mkdir()
        await user.sees("Polling")


async def test_a_watch_that_reports_nothing_gives_way_to_polling(make_vault, monkeypatch):
    monkeypatch.setattr(watchfiles, "watch", silent_watch)
    monkeypatch.setattr("vaulttui.vault.scan.watcher._SPOT_CHECK_SECONDS", 0)
    root = make_vault(VAULT)
    async with using(root) as user:
        for count, files in ((2, ONE_MORE), (1, VAULT)):  # The first may come before the watch stands.
            write_files(root, files)
            await user.sees(f"{count} left")
        await user.sees("The system did not report a change")


async def test_a_rule_that_raises_once_is_named_and_loses_no_change(make_vault, monkeypatch):
    root, rule = make_vault(VAULT), FailingRule(monkeypatch)
    async with using(root) as user:
        rule.times = 1
        write_files(root, ONE_MORE)
        await user.sees("2 left")
        assert "a fault in a rule" in user.notice
        write_files(root, VAULT)
        await user.sees("1 left")


async def test_a_rule_that_keeps_raising_stays_in_the_status_line(make_vault, monkeypatch):
    root, rule = make_vault(VAULT), FailingRule(monkeypatch)
    async with using(root) as user:
        rule.times = -1
        write_files(root, ONE_MORE)
        await user.sees("Not current: A change could not be followed (KeyError")
        await user.press("j x y b 4 j 1")
        assert (root / "Home.md").read_text() == VAULT["Home.md"]
        rule.times = 0
        await user.sees("2 left")
        assert "Log.md" in user.text and "Home.md" in user.text


async def test_a_failure_in_passing_a_change_on_loses_nothing(make_vault):
    root = make_vault(VAULT)
    async with using(root) as user:

        def fail_once(workspace):
            monkeypatch.undo()
            raise ValueError("in passing it on")

        with pytest.MonkeyPatch.context() as monkeypatch:
            monkeypatch.setattr("vaulttui.tui.state.session.vault_status", fail_once)
            write_files(root, ONE_MORE)
            await user.sees("2 left")
        assert "in passing it on" in user.notice


async def test_settings_that_break_stay_in_the_status_line(make_vault):
    root = make_vault(VAULT)
    async with using(root) as user:
        write_files(root, {".vaulttui.toml": "colour = 1"})
        await user.sees("Not current")
        write_files(root, ONE_MORE)
        await user.sees("2 left")
        assert "Not current" in user.lines[2]
        (root / ".vaulttui.toml").unlink()
        await user.until(lambda: "Not current" not in user.text)
