"""From the names that people type to paths in the vault."""

import os
import posixpath

from vaulttui.errors import Ambiguous, Exists, Invalid, NotFound
from vaulttui.planners.draft import Draft
from vaulttui.syntax.document import is_note
from vaulttui.vault.names import (
    MEDIA_SUFFIXES,
    fold,
    folder_of,
    is_hidden,
    join,
    name_of,
    stem_of,
    unlinkable_part,
    unportable_part,
    without_md,
)

_LONGEST_NAME = 255  # Bytes, on the common file systems.
_KNOWN_SUFFIXES = (*MEDIA_SUFFIXES, ".canvas", ".base")


def typed_path(draft: Draft, text: str) -> str:
    """A shell completes paths with `./`, the vault's own folder or the system's separator."""
    text = text.replace(os.sep, "/")
    return text.removeprefix(draft.root.as_posix() + "/").removeprefix("./")


def find_folder(draft: Draft, text: str) -> str | None:
    """The folder at this path in any letter case, as the disk spells it."""
    folder = ""
    for part in filter(None, text.split("/")):
        try:
            with os.scandir(os.path.join(draft.root, folder)) as entries:
                names = [entry.name for entry in entries if fold(entry.name) == fold(part) and entry.is_dir()]
        except OSError:
            return None
        if not names:
            return None
        folder = join(folder, part if part in names else names[0])
    return folder


def matching_files(draft: Draft, text: str) -> list[str]:
    """One file for an exact path; else each that the name could mean. `/Name` is the one in the root."""
    text = typed_path(draft, text)
    path = text.removeprefix("/")
    found = draft.resolver.fitting(path) if path else []
    exact = [file for file in found if file in (path, path + ".md")] or [
        file for file in found if fold(file) in (fold(path), fold(path) + ".md")
    ]
    if text.startswith("/") or (exact and ("/" in path or name_of(exact[0]) == path)):
        return exact
    return found or sorted(draft.resolver.named("/" + fold(path)))


def find_file(draft: Draft, text: str) -> str:
    found = matching_files(draft, text)
    if len(found) > 1:
        listed = "".join(f"\n  {path}" for path in found)
        raise Ambiguous(f"{text!r} fits {len(found)} files:{listed}\n", "Give the whole path.", candidates=found)
    if not found:
        from rapidfuzz import fuzz, process

        names = {path: fold(stem_of(path)) for path in draft.paths()}
        matches = process.extract(fold(stem_of(text)), names, scorer=fuzz.WRatio, limit=5, score_cutoff=60)
        near = [path for _, _, path in matches]
        hint = f"The nearest: {', '.join(near)}" if near else "Give a file's name, or its path in the vault."
        raise NotFound(f"Nothing in the vault is named {text!r}.", hint, candidates=near)
    return found[0]


def find_note(draft: Draft, text: str) -> str:
    path = find_file(draft, text)
    if not is_note(path):
        raise Invalid(f"{path} is not a note.", "Name a Markdown file.")
    return path


def with_suffix_of(old: str, new: str) -> str:
    if is_note(old):
        return new if is_note(new) else new + ".md"
    suffix = posixpath.splitext(old)[1]
    return new if new.lower().endswith((*_KNOWN_SUFFIXES, suffix.lower())) else new + suffix


def check_new_path(draft: Draft, path: str, old: str = "") -> str:
    """Refuse a path that cannot be made or linked. Gives it with its existing folders as the disk spells them."""
    parts = path.split("/")
    if is_hidden(path) or not all(without_md(part).strip() for part in parts):
        raise Invalid(
            f"{path!r} is not a path for a file of the vault: no part of it may be empty or start with a dot.",
            "Give a name, or a path from the vault's root.",
        )
    folder, existing = "", 0
    while existing < len(parts) - 1 and (deeper := find_folder(draft, join(folder, parts[existing]))):
        folder, existing = deeper, existing + 1
    for part in parts[existing:]:
        if len(os.fsencode(part)) > _LONGEST_NAME:
            raise Invalid(f"The name {part[:40]!r}… is longer than {_LONGEST_NAME} bytes.", "Choose a shorter one.")
        if part == name_of(old):
            continue
        if bad := unlinkable_part(part):
            raise Invalid(f"No link could lead to {part!r}, which holds {bad!r}.", "Choose a name without it.")
        if bad := unportable_part(part):
            draft.warn(f"Windows or Android would refuse the name {part!r}, for its {bad!r}.")
    return join(folder, "/".join(parts[existing:]))


def occupant(draft: Draft, path: str) -> str | None:
    """What already has this path, in any letter case."""
    if file := draft.resolver.spelled_like(path):
        return file
    return path if not draft.is_vacated(path) and os.path.lexists(os.path.join(draft.root, path)) else None


def free_name(draft: Draft, path: str) -> str:
    stem, suffix = posixpath.splitext(path)
    number = 2
    while occupant(draft, f"{stem} {number}{suffix}"):
        number += 1
    return f"{stem} {number}{suffix}"


def refuse_taken(draft: Draft, path: str, leaving: frozenset[str] = frozenset()) -> None:
    taken = occupant(draft, path)
    if taken and taken not in leaving:
        free = free_name(draft, path)
        raise Exists(f"{taken} already exists.", f"{without_md(free)!r} is free.", existing=taken, free=free)
    while path := folder_of(path):
        if draft.exists(path) and path not in leaving:
            raise Exists(f"{path} is a file, and so cannot be a folder.", "Choose another folder.", existing=path)
