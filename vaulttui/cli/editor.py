"""Let the user write a text in their editor, and never lose what they wrote."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click
import platformdirs

from vaulttui import Invalid, VaultError
from vaulttui.cli.approval import has_terminal
from vaulttui.cli.output import print_remark
from vaulttui.common.errors import cause_of
from vaulttui.common.translation import tr


class EditorDraft:
    """Hold the text that the editor left, and whether its file may now be deleted."""

    def __init__(self, data: bytes) -> None:
        self.data = data
        self.is_saved = False  # The caller's to set, once the text is safe elsewhere.


def has_editor() -> bool:
    """Tell whether an editor can be started: one is set, or there is a terminal for the default one."""
    return bool(os.environ.get("VISUAL") or os.environ.get("EDITOR") or has_terminal())


@contextmanager
def edit_draft(skeleton: bytes, name: str, suffix: str = ".md") -> Iterator[EditorDraft]:
    """Open `skeleton` in the user's editor, and yield the result.

    The draft's file is kept, and its path printed, unless the caller sets `is_saved`.
    """
    if not has_editor():
        raise Invalid(
            tr("There is no body, and no editor to write one in."), tr("Pass --body or --no-edit, or set $EDITOR.")
        )
    folder = platformdirs.user_state_path("vaulttui", appauthor=False) / "drafts"
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile(dir=folder, prefix=f"{name}-", suffix=suffix, delete=False) as stream:
            stream.write(skeleton)
    except OSError as error:
        raise VaultError(
            tr("Cannot make a draft in {folder}: {cause}.", folder=folder, cause=cause_of(error)),
            tr("Pass --body instead."),
        ) from error
    file, draft = Path(stream.name), EditorDraft(skeleton)
    try:
        try:
            click.edit(filename=stream.name)
            draft.data = file.read_bytes().replace(b"\r\n", b"\n")  # Or a note would get both line ends.
        except (click.ClickException, ValueError, OSError) as error:
            raise VaultError(
                tr("The editor did not finish ({cause}).", cause=error), tr("Nothing was written to the vault.")
            ) from error
        if not draft.data.strip():
            file.unlink()
            raise VaultError(tr("The draft is empty, so nothing was written."))
        yield draft
    finally:
        if draft.is_saved:
            file.unlink(missing_ok=True)
        elif file.exists():
            print_remark(tr("Your draft is kept in {file}", file=file))
