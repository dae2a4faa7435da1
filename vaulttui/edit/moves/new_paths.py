"""Check whether a path can be given to a new or a moved file."""

import posixpath
import re
from itertools import count

from vaulttui.common.errors import Exists, Invalid
from vaulttui.common.paths import (
    MEDIA_SUFFIXES,
    ancestors,
    fold,
    folder_of,
    is_hidden,
    is_under,
    join,
    unlinkable_part,
    unportable_part,
    without_md,
)
from vaulttui.common.translation import tr
from vaulttui.edit.draft import Draft
from vaulttui.storage.paths import FOREIGN_JOURNALS, MAX_NAME_BYTES, check_shape
from vaulttui.syntax.file_kinds import is_note
from vaulttui.vault.lookup import find_folder

_DRAWING = ".excalidraw.md"
_KNOWN_SUFFIXES = (*MEDIA_SUFFIXES, ".md", ".canvas", ".base", ".txt", ".csv", ".json", ".html", ".epub", ".zip")


def with_suffix_of(old: str, new: str) -> str:
    """Give the new name the old one's extension, unless it has a fitting one."""
    if old.lower().endswith(_DRAWING):
        return re.sub(r"(?i)(\.excalidraw)?(\.md)?\Z", "", new, count=1) + old[-len(_DRAWING) :]
    if is_note(old):
        return new if is_note(new) else new + ".md"
    _, suffix = posixpath.splitext(old)
    if new.lower().endswith((*_KNOWN_SUFFIXES, suffix.lower())):
        return new
    return new + suffix


def check_new_path(draft: Draft, path: str, old: str = "") -> str:
    """Refuse a path that cannot be made or linked. Return it with its existing folders as the disk spells them."""
    parts = path.split("/")
    if is_hidden(path) or not all(without_md(part).strip() for part in parts):
        raise Invalid(
            tr(
                "{path!r} is not a path for a file of the vault: no part of it may be empty or start with a dot.",
                path=path,
            ),
            tr("Give a name, or a path from the vault's root."),
        )
    folder, existing = "", 0
    while existing < len(parts) - 1 and (deeper := find_folder(draft, join(folder, parts[existing]))):
        folder, existing = deeper, existing + 1
    refuse_symlinked(draft, folder)
    if is_under(fold(path) + "/", FOREIGN_JOURNALS):
        raise Invalid(tr("{folder} is a folder of journals.", folder=FOREIGN_JOURNALS), tr("Choose another place."))
    for part in parts[existing:]:
        if len(part.encode(errors="replace")) > MAX_NAME_BYTES:
            raise Invalid(
                tr("The name {part!r}… is longer than {limit} bytes.", part=part[:40], limit=MAX_NAME_BYTES),
                tr("Choose a shorter one."),
            )
        if part in old.split("/"):
            continue
        if re.search("[\ud800-\udfff]", part):  # Links to it would spoil the notes that hold them.
            raise Invalid(tr("The name {part!r} is not UTF-8.", part=part), tr("Check the terminal's encoding."))
        if bad := unlinkable_part(part):
            raise Invalid(
                tr("No link could lead to {part!r}, which holds {bad!r}.", part=part, bad=bad),
                tr("Choose a name without it."),
            )
        if bad := unportable_part(part):
            draft.warn(tr("Windows or Android would refuse the name {part!r}, for its {bad!r}.", part=part, bad=bad))
    check_shape(path)
    return join(folder, "/".join(parts[existing:]))


def refuse_symlinked(draft: Draft, folder: str) -> None:
    """Raise `Invalid` if the folder is a symlink, or is inside one."""
    for place in ancestors(folder + "/"):
        if draft.disk.is_link(place):
            raise Invalid(
                tr("{place} is a symbolic link to a folder, which is no part of the vault.", place=place),
                tr("Name a real one."),
            )


def find_existing(draft: Draft, path: str) -> str | None:
    """Find the file or folder that has this path already, in any letter case."""
    if file := draft.resolver.find_ignoring_case(path):
        return file
    if not draft.is_vacated(path) and draft.disk.is_taken(path):
        return draft.disk.spellings.of(path)
    return None


def free_name(draft: Draft, path: str, *, is_folder: bool = False) -> str:
    """Add the lowest number to the name that makes the path free."""
    if is_folder:
        stem, suffix = path, ""
    else:
        stem, suffix = posixpath.splitext(path)
    names = (f"{stem} {number}{suffix}" for number in count(2))
    return next(name for name in names if not find_existing(draft, name) and not find_folder(draft, name))


def refuse_taken(draft: Draft, path: str, leaving: frozenset[str] = frozenset()) -> None:
    """Raise `Exists` if something has the path, or a file is where its folder would be.

    Those `leaving` do not count.
    """
    taken = find_existing(draft, path)
    if taken and taken not in leaving:
        free = free_name(draft, path)
        raise Exists(
            tr("{path} already exists.", path=taken),
            tr("{free!r} is free.", free=without_md(free)),
            existing=taken,
            free=free,
        )
    while path := folder_of(path):
        if draft.exists(path) and path not in leaving:
            raise Exists(
                tr("{path} is a file, and so cannot be a folder.", path=path),
                tr("Choose another folder."),
                existing=path,
            )
