"""Require that a commit comes with a record of the day's work."""

from datetime import date
from pathlib import Path

from vaulttui.common.errors import NotFound, VaultError
from vaulttui.common.translation import tr
from vaulttui.profiles.tolvi.documents import check_meta, path_of
from vaulttui.profiles.tolvi.text import has_block
from vaulttui.vault.agent_access import read_note


class NoSession(VaultError):
    kind, exit_code = "no_session", 3


def require_session(root: Path) -> None:
    """Raise `NoSession` unless today's session file records some work."""
    check_meta(root)
    path = path_of("session", date.today().isoformat(), "")
    try:
        recorded = has_block(read_note(root, path))
    except NotFound:
        recorded = False
    if not recorded:
        raise NoSession(
            tr("No session block for today is in {path}.", path=root / path),
            tr(
                'Record the work first, as a command of its own: vaulttui sync session "TITLE" --body "WHAT '
                'HAPPENED". Then commit again.'
            ),
        )
