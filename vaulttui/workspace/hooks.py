"""The hooks for Claude Code and git, and a commit that comes with its session block."""

from collections.abc import Callable
from importlib.resources import files
from pathlib import Path

from vaulttui.common.errors import VaultError
from vaulttui.common.translation import tr
from vaulttui.integrations.hooks import claude, git
from vaulttui.integrations.hooks.guard import commits_in
from vaulttui.integrations.hooks.staging import stage
from vaulttui.profiles.tolvi.interface import NoSession, is_repo_vault, nearest_repo_vault, require_session

__all__ = ["NoSession", "commits_in"]


def install_hooks(start: Path, scope: str, *, for_git: bool, vault: str | None) -> tuple[Path, bool]:
    """Gives the file, and whether it changed."""
    if for_git:
        top = git.repository(start)
        return git.hook_file(top), git.install_hook(top, nearest_repo_vault(vault))
    file = claude.settings_file(scope, git.project_folder(start))
    return file, claude.install(file)


def uninstall_hooks(start: Path, scope: str, *, for_git: bool) -> tuple[Path, bool]:
    if for_git:
        top = git.repository(start)
        return git.hook_file(top), git.uninstall_hook(top)
    file = claude.settings_file(scope, git.project_folder(start))
    return file, claude.uninstall(file)


def guard_commit(folder: Path, vault: str | None, warn: Callable[[str], None]) -> None:
    """Stages the vault, and raises `NoSession` while today has no block. Outside a vault it does nothing."""
    root = nearest_repo_vault(vault, folder)
    if root is None or not is_repo_vault(root):
        return
    try:
        stage(root, folder)
    except VaultError as error:
        warn(tr("The vault was not staged. {message}", message=error.message))
    try:
        require_session(root)
    except NoSession:
        raise
    except VaultError as error:
        warn(tr("The commit was not checked. {cause}", cause=error))


def commit_with_vault(root: Path, messages: tuple[str, ...]) -> tuple[str, str]:
    """Gives what git printed, and the new commit."""
    require_session(root)
    top = git.repository(root)
    stage(root, top)
    return git.commit(top, messages), git.git(top, "rev-parse", "HEAD")


def agent_guide() -> str:
    return files("vaulttui.integrations.hooks").joinpath("skill.md").read_text("utf-8")
