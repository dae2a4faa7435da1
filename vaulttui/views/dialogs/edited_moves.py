"""Turn a list of paths that the user edits into a request that moves those files."""

from collections.abc import Mapping, Sequence
from typing import Any

from vaulttui.common.errors import Invalid
from vaulttui.common.text import decode, encode
from vaulttui.common.translation import tr
from vaulttui.edit.draft import Draft
from vaulttui.edit.file_choice import chosen_files
from vaulttui.refactorings.move_batch import MoveBatch
from vaulttui.requests.refactoring import Refactoring
from vaulttui.workspace.reader import live_vault
from vaulttui.workspace.workspace import Workspace


def files_to_change(workspace: Workspace, query: str) -> tuple[list[str], list[str]]:
    """Select files as `--where` does for a write, which refuses an empty set. Return them, and the warnings."""
    live = live_vault(workspace)
    with live.lock:
        draft = Draft(live.root, lambda: live.model, None, live.files_with_finding)
        return chosen_files(draft, query), list(map(str, draft.log.warnings))


def moves_by_list(paths: Sequence[str], edited: bytes, options: Mapping[str, Any]) -> Refactoring:
    """Build the request that moves each file whose line was changed in the edited list."""
    return MoveBatch(moves_in_list(paths, edited), **options)


def as_list_to_edit(paths: Sequence[str]) -> bytes:
    """Write the paths one to a line. Raise `Invalid` if a name has a line break."""
    for path in paths:
        if "\n" in path or "\r" in path:
            message = tr("{path} has a line break in its name, and cannot be listed.", path=repr(path))
            raise Invalid(message, tr("Rename it by itself first."))
    return encode("".join(f"{path}\n" for path in paths))


def moves_in_list(paths: Sequence[str], edited: bytes) -> tuple[tuple[str, str], ...]:
    """Pair each old path with its changed line. Lines are matched by position, so refuse a list of another length."""
    lines = [line.removesuffix("\r") for line in decode(edited).removeprefix("\ufeff").split("\n") if line.strip()]
    if len(lines) != len(paths):
        message = tr("The list had {before:,} lines and now has {after:,}.", before=len(paths), after=len(lines))
        raise Invalid(message, tr("Change lines, but add or remove none. Nothing was moved."))
    return tuple(
        (f"/{old}", new.strip()) for old, new in zip(paths, lines, strict=True) if old not in (new, new.strip())
    )
