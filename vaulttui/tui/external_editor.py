"""Open a file in the user's editor, or in Obsidian."""

import os
import shlex
import subprocess
import sys
import webbrowser
from pathlib import Path
from shutil import which
from urllib.parse import quote

from textual.app import SuspendNotSupported

from vaulttui import SettingsError
from vaulttui.common.translation import tr
from vaulttui.tui.base.vault_app import BaseVaultApp

_DEFAULT_EDITOR = "notepad" if os.name == "nt" else "vi"


def editor_command(file: Path, line: int) -> list[str]:
    """Build the command that opens a file at a line, in the syntax of the user's editor."""
    setting = os.environ.get("VISUAL") or os.environ.get("EDITOR") or _DEFAULT_EDITOR
    program, *arguments = [word.strip('"') for word in shlex.split(setting, posix=os.name != "nt")]
    name = Path(program).stem.lower()
    if name in ("code", "code-insiders", "codium", "cursor", "windsurf"):
        place = ["--goto", f"{file}:{line}"]
    elif name in ("subl", "zed", "hx", "helix"):
        place = [f"{file}:{line}"]
    elif name in ("notepad", "open"):
        place = [str(file)]
    else:
        place = [f"+{line}", str(file)]
    return [which(program) or program, *arguments, *place]


def open_in_editor(app: BaseVaultApp, file: Path, line: int) -> None:
    """Suspend the app while the editor runs. Raise `SettingsError` if it cannot be started."""
    failure: Exception | None = None
    try:
        command = editor_command(file, line)
        with app.suspend():
            try:
                subprocess.run(command, check=False)
            except OSError as error:  # Raised through `suspend`, it would leave the app suspended.
                failure = error
    except (ValueError, SuspendNotSupported) as error:
        failure = error
    if failure:
        raise SettingsError(tr("The editor cannot be started: {error}.", error=failure), tr("Set $EDITOR."))


def obsidian_url(file: Path) -> str:
    """Build the `obsidian://open` URL that opens the file at this absolute path."""
    return f"obsidian://open?path={quote(os.fsencode(file), safe='')}"


def open_in_obsidian(app: BaseVaultApp, file: Path, line: int) -> None:
    """Ask the system to open a file in Obsidian, and do not wait. The line is ignored."""
    url = obsidian_url(file)
    if sys.platform == "win32":
        webbrowser.open(url)
        return
    opener = "open" if sys.platform == "darwin" else "xdg-open"  # `webbrowser` may start a text browser.
    try:
        quiet = subprocess.DEVNULL
        subprocess.Popen([opener, url], stdin=quiet, stdout=quiet, stderr=quiet, start_new_session=True)
    except OSError as error:
        raise SettingsError(tr("Obsidian cannot be opened from here: {error}.", error=error)) from error
