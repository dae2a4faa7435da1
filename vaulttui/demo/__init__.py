"""Make the demo: a potter's small and believably messy vault."""

import os
import re
import tomllib
from datetime import date, timedelta
from importlib.resources import files
from pathlib import Path

import msgspec

from vaulttui.common.errors import Exists, VaultError, cause_of
from vaulttui.common.translation import tr
from vaulttui.demo.crash import interrupt
from vaulttui.refactorings.move import Move
from vaulttui.requests.bundle.bundle import Bundle
from vaulttui.workspace.workspace import Workspace


def make_demo(root: Path) -> Path:
    """Write the demo, with every kind of finding, a waiting proposal, and a bundle whose process died half way."""
    text = files(__name__).joinpath("vault.toml").read_text("utf-8")
    # Dates are counted back from today, so that the same notes are always the stale ones.
    demo = tomllib.loads(re.sub(r"<(\d+) days ago>", lambda days: str(date.today() - timedelta(int(days[1]))), text))
    notes = demo["notes"] | (demo["unportable"] if os.name != "nt" else {})
    try:
        if root.exists() and any(root.iterdir()):
            raise Exists(tr("{root} is not empty.", root=root), tr("Name a new folder."))
        for path, note in notes.items():
            (root / path).parent.mkdir(parents=True, exist_ok=True)
            (root / path).write_bytes(note.encode())
    except OSError as error:
        raise VaultError(
            tr("The demo cannot be made in {root}: {cause}.", root=root, cause=cause_of(error)),
            tr("Name another folder."),
        ) from error
    workspace = Workspace(root, use_cache=False, save_cache=False)
    workspace.propose(Move(**demo["proposal"]), "studio-agent")
    interrupt(workspace.root, workspace.plan(msgspec.convert(demo["bundle"], Bundle)))
    return workspace.root
