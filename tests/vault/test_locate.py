from pathlib import Path

import pytest

from tests.vaults import write_files
from vaulttui.common.errors import Conflict, NoVault, SettingsError
from vaulttui.vault.config.settings import user_settings, user_settings_file
from vaulttui.vault.locate.finder import VARIABLES, find_vault


@pytest.mark.parametrize(
    "marker",
    [".obsidian", ".vaulttui.toml", "_meta/frontmatter-schema.md", ".vault-meta.json", "vault/.vault-meta.json"],
)
def test_upward_from_the_working_folder(make_vault, monkeypatch, marker):
    root = make_vault({marker: "", "a/b/c.md": ""})
    monkeypatch.chdir(root / "a/b")
    assert find_vault() == (root / "vault" if marker.startswith("vault/") else root)


def test_the_flag_and_then_the_variables_in_order(make_vault, monkeypatch):
    root = make_vault({f"{name}/a.md": "" for name in VARIABLES} | {".obsidian/x": ""})
    monkeypatch.chdir(root)
    for name in reversed(VARIABLES):
        monkeypatch.setenv(name, str(root / name))
        assert find_vault() == root / name
    assert find_vault(".", writing=True) == root
    with pytest.raises(Conflict):
        find_vault(writing=True)


def test_the_home_vault_is_for_reading_only(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    root = write_files(Path.home() / "vault", {})
    assert find_vault() == root.resolve()
    with pytest.raises(NoVault):
        find_vault(writing=True)


@pytest.mark.parametrize("given", ["", "no/such/folder", __file__])
def test_what_is_no_folder(given):
    with pytest.raises(NoVault):
        find_vault(given)


def test_the_users_settings():
    file = user_settings_file()
    write_files(file.parent, {file.name: '\ufefflang = "ko"\r\n[history]\r\ndays = 5\r\n[keys]\r\nquit = "Q"\r\n'})
    settings = user_settings()
    assert (settings.lang, settings.history.days, settings.keys) == ("ko", 5, {"quit": "Q"})
    write_files(file.parent, {file.name: "language = 1"})
    with pytest.raises(SettingsError, match="language"):
        user_settings()


@pytest.mark.parametrize(
    ("file", "holds_notes"), [("a.md", True), ("x/y/B.MD", True), ("a.txt", False), (".trash/a.md", False)]
)
def test_a_folder_of_notes_is_told_that_a_dot_would_do(tmp_path, monkeypatch, run, file, holds_notes):
    monkeypatch.chdir(write_files(tmp_path / "plain", {file: ""}))
    result = run(None, "audit")
    assert (result.exit_code, "--vault ." in result.stderr) == (3, holds_notes)
    assert run(".", "audit").exit_code == 0
