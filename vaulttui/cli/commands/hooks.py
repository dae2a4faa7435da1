"""Define `vaulttui hooks` and `commit`."""

import shutil
import sys
from collections.abc import Callable
from pathlib import Path

import click

from vaulttui import Hooks, NoSession, RepositoryVault
from vaulttui.cli.options import json_option, read_request, vault_option
from vaulttui.cli.output import print_json, print_remark, print_result, print_warning
from vaulttui.common.translation import phrase, tr, use_language

BLOCK_THE_TOOL = 2  # Claude Code stops the call and shows the agent our standard error.


@click.group()
def hooks() -> None:
    """Have agents recall the vault, and record their work before a commit.

    \b
    Examples:
      vaulttui hooks install          for Claude Code, in this project
      vaulttui hooks install --git    as a git pre-commit hook
    """


def _install_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add the options that `install` and `uninstall` share."""
    scope = click.option(
        "--scope",
        type=click.Choice(["project", "user"]),
        default="project",
        show_default=True,
        help="Which of Claude Code's settings files.",
    )
    for_git = click.option("--git", "for_git", is_flag=True, help="The git pre-commit hook instead.")
    return scope(for_git(vault_option(json_option(command))))


def _check_scope(scope: str, for_git: bool) -> None:
    """Raise a usage error if --git is given with --scope user."""
    if for_git and scope == "user":
        raise click.UsageError(tr("A git hook belongs to one repository, so --git takes no --scope user."))


def _print_change(file: Path, changed: bool, words: str, as_json: bool) -> None:
    """Print whether a hook's file was changed, as JSON or by the message `words`, which has a `{file}` field."""
    if as_json:
        print_json({"ok": True, "changed": changed, "path": str(file)})
    else:
        print_result(tr(words, file=file))


@hooks.command()
@_install_options
def install(scope: str, for_git: bool, vault: str | None, as_json: bool) -> None:
    """Add the hooks, keeping all other settings. Safe to repeat.

    \b
    Example:
      vaulttui hooks install --scope user
    """
    _check_scope(scope, for_git)
    file, changed = Hooks(vault).install(scope, for_git=for_git)
    if not for_git and not shutil.which("vaulttui"):
        print_warning(tr("The hooks run `vaulttui`, which is not on PATH."))
    _print_change(
        file, changed, phrase("Installed in {file}") if changed else phrase("Already installed in {file}"), as_json
    )


@hooks.command()
@_install_options
def uninstall(scope: str, for_git: bool, vault: str | None, as_json: bool) -> None:
    """Remove the hooks, and nothing else.

    \b
    Example:
      vaulttui hooks uninstall --git
    """
    _check_scope(scope, for_git)
    file, changed = Hooks(vault).uninstall(scope, for_git=for_git)
    _print_change(
        file, changed, phrase("Removed from {file}") if changed else phrase("No hook of ours is in {file}"), as_json
    )


@hooks.command()
@click.option("--git", "for_git", is_flag=True, help="Run as a git pre-commit hook, and read no event.")
@vault_option
def guard(for_git: bool, vault: str | None) -> None:
    """Stage the vault before a commit, and block while today has no session block.

    Reads a PreToolUse event on standard input.

    \b
    Example:
      echo '{"tool_input": {"command": "git commit"}}' | vaulttui hooks guard
    """
    if not for_git:
        use_language("en")  # An agent reads it.
    event = None if for_git or sys.stdin.isatty() else read_request("-")
    try:
        Hooks(vault).guard(event, print_warning)
    except NoSession as error:
        print_remark(tr("Commit blocked. {cause}", cause=error))
        click.get_current_context().exit(error.exit_code if for_git else BLOCK_THE_TOOL)


@hooks.command()
@click.option("--vault", hidden=True, expose_value=False)
def skill() -> None:
    """Print a short guide for an agent.

    \b
    Example:
      vaulttui hooks skill > .claude/skills/vaulttui/SKILL.md
    """
    print_result(Hooks.agent_guide(), end="")


@click.command()
@click.option("-m", "--message", "messages", multiple=True, metavar="TEXT", help="Without it, git opens its editor.")
@vault_option
@json_option
def commit(messages: tuple[str, ...], vault: str | None, as_json: bool) -> None:
    """Commit the vault with what is staged, once today has a session block.

    \b
    Example:
      vaulttui commit -m "Retry failed uploads"
    """
    root = RepositoryVault.find(vault).root
    output, commit_id = Hooks.commit(root, messages)
    if as_json:
        print_json({"ok": True, "vault": str(root), "commit": commit_id})
    elif output:
        print_result(output)
