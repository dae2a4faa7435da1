"""Define the flags that approve a change, and ask for approval at a terminal."""

import sys
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any, NamedTuple

import click

from vaulttui.cli.options import json_option
from vaulttui.cli.output import print_remark
from vaulttui.common.text import one_line
from vaulttui.common.translation import tr


class Approval(NamedTuple):
    """Hold the approval flags that a writing command was given, and --json."""

    preview: bool = False
    seal: str | None = None
    propose: bool = False
    yes: bool = False
    as_json: bool = False

    @property
    def writes(self) -> bool:
        """Tell whether the command may write anything, a proposal included."""
        return not self.preview


def approval_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Add the approval flags and --json to a command, which gets them as one `approval` argument."""

    @click.option("--preview", is_flag=True, help="Show the plan and its seal, and write nothing.")
    @click.option("--approve", "seal", metavar="SEAL", help="Apply the plan if it still has this seal.")
    @click.option("--propose", is_flag=True, help="Queue it for review in the app.")
    @click.option("--yes", "-y", is_flag=True, help="Apply without asking.")
    @json_option
    @wraps(command)
    def with_approval(*arguments: Any, **options: Any) -> Any:
        approval = Approval(*(options.pop(name) for name in Approval._fields))
        if approval.propose and (approval.preview or approval.yes or approval.seal is not None):
            raise click.UsageError(tr("--propose cannot go with --preview, --approve or --yes."))
        return command(*arguments, approval=approval, **options)

    return with_approval


def print_vault_name(root: Path) -> None:
    """Print which vault is about to be written to, on standard error."""
    print_remark(tr("Vault: {root}", root=one_line(str(root))))


def has_terminal() -> bool:
    """Tell whether a person can be asked: standard input and standard error are both terminals."""
    return sys.stdin.isatty() and sys.stderr.isatty()


def confirm(question: str) -> bool:
    """Ask a yes-or-no question. With no terminal, the answer is no."""
    if not has_terminal():
        return False
    print_remark(f"{question} [y/N] ", end="")
    return sys.stdin.readline().strip().lower() in ("y", "yes")
