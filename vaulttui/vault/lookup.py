"""Find the files and folders that people mean by the names that they type."""

from collections.abc import Iterable, Sequence

from vaulttui.common.errors import Ambiguous, Conflict, Invalid, NotFound
from vaulttui.common.fuzzy import closest
from vaulttui.common.paths import ancestors, fold, folder_of, is_hidden, join, name_of, stem_of
from vaulttui.common.translation import phrase, tr
from vaulttui.common.typed_paths import with_slashes
from vaulttui.syntax.file_kinds import is_note
from vaulttui.vault.overlay import Overlay
from vaulttui.vault.scan.listing import OFFLOADED
from vaulttui.vault.selection import EVERYWHERE, Exactly, Selection


def typed_path(vault: Overlay, text: str) -> str:
    """Make a typed path a vault path. A shell may have added `./`, the vault's own folder or backslashes."""
    text = with_slashes(text)
    return text.removeprefix(vault.root.as_posix() + "/").removeprefix("./")


def find_folder(vault: Overlay, text: str) -> str | None:
    """Find the folder at this path in any letter case, and spell it as the disk does."""
    folder = ""
    for part in filter(None, text.split("/")):
        names = vault.disk.subfolders(folder, part)
        if not names:
            return None
        if part not in names:
            part = names[0]
        folder = join(folder, part)
    return folder


def matching_files(vault: Overlay, text: str) -> list[str]:
    """List the files that a typed name could mean. An exact path gives only its own file, as a link would."""
    text = typed_path(vault, text)
    path = text.removeprefix("/")
    if not path:
        return []
    resolver = vault.resolver
    for spelling in (path, path + ".md"):
        if spelling in resolver.named(fold(name_of(spelling))):
            return [spelling]
    found = resolver.fitting(path)
    exact = [file for file in found if fold(file) in (fold(path), fold(path) + ".md")]
    if exact or text.startswith("/"):
        return exact
    return found or sorted(resolver.with_slug(path))


def matching_folders(vault: Overlay, text: str) -> list[str]:
    """List the visible folder at this path, or else each folder whose path ends with it."""
    if folder := find_folder(vault, text):
        return [] if is_hidden(folder) else [folder]
    ending = "/" + fold(text).rstrip("/")
    return [folder for folder in _folders(vault) if fold(folder).endswith(ending)]


def _folders(vault: Overlay) -> list[str]:
    """List every folder that has a visible file in or below it, sorted."""
    return sorted({above for folder in set(map(folder_of, vault.paths())) for above in ancestors(folder + "/")})


def only_match(text: str, found: list[str], refusal: str) -> str:
    """Give the one path that was found, or raise `Ambiguous` with the phrase `refusal` and a list of them all."""
    if len(found) > 1:
        listed = "".join(f"\n  {path}" for path in found)
        raise Ambiguous(
            tr(refusal, text=text, count=len(found)) + f"{listed}\n", tr("Give the whole path."), candidates=found
        )
    return found[0]


def find_file(vault: Overlay, text: str) -> str:
    """Find the one file that a typed name means, or raise `NotFound` or `Ambiguous`."""
    if found := matching_files(vault, text):
        # A link would take the root's note over its namesakes, but a person may have meant any of them.
        is_bare = "/" not in with_slashes(text) and is_note(found[0]) and not is_note(text)
        if is_bare:
            found = vault.resolver.fitting(text) or found
        return only_match(text, found, phrase("{text!r} fits {count} files:"))
    if folder := find_folder(vault, text):
        raise NotFound(
            tr("{folder} is a folder, and a file is needed.", folder=folder),
            tr("Give a file's name, or its path in the vault."),
        )
    raise not_found(vault, text)


def not_found(vault: Overlay, text: str) -> NotFound:
    """Make the error for a name that fits nothing, with the nearest names as its hint."""
    paths = [*vault.paths(), *(folder + "/" for folder in _folders(vault))]
    names = {path: fold(stem_of(path.rstrip("/"))) for path in paths}
    near = closest(fold(stem_of(text.rstrip("/"))), names, limit=5, at_least=60)
    if near:
        hint = tr("The nearest: {names}", names=", ".join(near))
    else:
        hint = tr("Give a name, or a path from the vault's root.")
    return NotFound(tr("Nothing in the vault is named {text!r}.", text=text), hint, candidates=near)


def find_note(vault: Overlay, text: str) -> str:
    """Find the one file that a typed name means, and refuse it unless it is a note."""
    path = find_file(vault, text)
    if not is_note(path):
        raise Invalid(tr("{path} is not a note.", path=path), tr("Name a Markdown file."))
    return path


def select_files(vault: Overlay, names: Iterable[str]) -> Selection:
    """Turn PATH arguments that each name one file into a selection."""
    return Exactly(frozenset(find_file(vault, vault.current_path(name)) for name in names))


def select_notes(vault: Overlay, names: Sequence[str]) -> Selection:
    """Turn PATH arguments that each name a note or a folder into a selection."""
    if not names:
        raise Invalid(tr("No note was named."), tr("Give the names or paths of notes or folders."))
    return Exactly(frozenset(_note_or_folder(vault, name) for name in names))


def _note_or_folder(vault: Overlay, name: str) -> str:
    """Give the path of the note that a typed name means or, if no file fits, of the folder.

    A trailing `/` asks for a folder, and `.` is the root. Raise if nothing fits, or several files do.
    """
    typed = typed_path(vault, name)
    is_a_file = not typed.endswith("/") and matching_files(vault, name)
    if name and not is_a_file:
        folder = "" if typed == "." else find_folder(vault, typed)
        if folder is not None:
            return folder
    return find_note(vault, name)


def notes_in(vault: Overlay, selection: Selection = EVERYWHERE) -> list[str]:
    """List the visible Markdown notes that a selection includes, in path order. By default, that is all."""
    return list(filter(is_note, vault.selected(selection)))


def refuse_offloaded(vault: Overlay, path: str) -> None:
    """Raise `Conflict` if the file's bytes are only in a cloud."""
    entry = vault.model.entry(vault.origin(path))
    if entry and entry.stamp == OFFLOADED:
        raise Conflict(tr("{path} is not on this disk.", path=path), tr("Download it, then try again."))
