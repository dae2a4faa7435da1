"""Move and rename notes, attachments and folders."""

from collections.abc import Iterator, Mapping, Sequence

from vaulttui.common.errors import Conflict, Exists, Invalid, NotFound
from vaulttui.common.paths import ancestors, fold, is_under, join, stem_of, without_md
from vaulttui.common.translation import tr
from vaulttui.edit.draft import Draft, OldName
from vaulttui.edit.edit_filter import NO_FILTER, EditFilter
from vaulttui.edit.moves.link_updates import move_and_update_links, update_accepted_paths
from vaulttui.edit.moves.new_paths import (
    check_new_path,
    find_existing,
    free_name,
    refuse_symlinked,
    refuse_taken,
    with_suffix_of,
)
from vaulttui.edit.queries.captures import disambiguate_targets
from vaulttui.edit.special_files import symlinks
from vaulttui.syntax.file_kinds import is_note
from vaulttui.vault.lookup import (
    find_folder,
    refuse_offloaded,
)


def move_files(
    draft: Draft, pairs: Sequence[tuple[str, str]], update_links: bool = True, edit_filter: EditFilter = NO_FILTER
) -> dict[str, str]:
    """Move files or folders, given by exact paths, all at once. Return a map of files' old paths to new ones."""
    moved, folders = checked_moves(draft, pairs)
    if moved or folders:
        draft.log.old_folders += folders
        draft.log.new_folders += folders.values()
        if update_links:
            disambiguate_targets(draft, moved, folders, edit_filter)
            move_and_update_links(draft, moved, edit_filter, folders)
            draft.log.old_names += (
                old_name(old, new) for old, _ in pairs if (new := moved.get(old) or folders.get(old))
            )
        else:
            draft.move(list(moved.items()))
        update_accepted_paths(draft, {**folders, **moved})
    return moved


def old_name(old: str, new: str) -> OldName:
    """Choose the text to search for after a move: the old name if that changed, and otherwise the old path."""
    if stem_of(old) != stem_of(new):
        return OldName("path", stem_of(old), stem_of(new))
    if "/" in old:
        return OldName("path", without_md(old), without_md(new), is_in_prose=False)
    return OldName("path", old, new, is_in_prose=False)


def checked_moves(draft: Draft, pairs: Sequence[tuple[str, str]]) -> tuple[dict[str, str], dict[str, str]]:
    """Map each file, and each folder, to its new path. Raise if the moves cannot be done."""
    moved: dict[str, str] = {}
    folders: dict[str, str] = {}
    leaving = {old for old, _ in pairs}
    for old, new in pairs:
        if old in moved or old in folders:
            raise Invalid(tr("{path} is given two places to go.", path=old), tr("List it once."))
        if draft.exists(old) or draft.resolver.find_ignoring_case(old) == old:
            if is_note(old):
                new = with_suffix_of(old, new)
            moved[old] = check_new_path(draft, new, old)
        elif find_folder(draft, old) == old or draft.paths(old):
            new = _check_new_folder(draft, old, new, leaving)
            for path, is_folder in _contents(draft, old):
                if path in moved or path in folders:
                    raise Invalid(tr("{path} is given two places to go.", path=path), tr("List it once."))
                goals = folders if is_folder else moved
                goals[path] = new + path[len(old) :]
        else:
            raise NotFound(
                tr("{path} does not exist.", path=old), tr("Give the path of a file or folder of the vault.")
            )
    moved = {old: new for old, new in moved.items() if old != new}
    _check_places(draft, moved)
    _check_symlinks(draft, moved)
    return moved, {old: new for old, new in folders.items() if old != new}


def _check_new_folder(draft: Draft, old: str, new: str, leaving: set[str]) -> str:
    """Return a folder's new path as the disk spells it. Raise if it is taken or inside the folder."""
    refuse_symlinked(draft, old)
    if is_under(fold(new), fold(old)):
        raise Invalid(tr("{old} cannot move into itself.", old=old), tr("Choose a place outside it."))
    new = check_new_path(draft, new, old)
    taken = find_folder(draft, new) or find_existing(draft, new)
    if taken and leaving.isdisjoint(ancestors(taken + "/")):
        free = free_name(draft, new, is_folder=True)
        hint = tr("{free!r} is free; {taken}/ would move it inside.", free=free, taken=taken)
        raise Exists(tr("{path} already exists.", path=taken), hint, existing=taken, free=free)
    return new


def _contents(draft: Draft, folder: str) -> Iterator[tuple[str, bool]]:
    """Yield every file and folder in a folder, the hidden ones too, each with whether it is a folder."""
    files = set(draft.paths(folder))
    for path, names in draft.disk.walk(folder):
        yield path, True
        files.update(file for name in names if not draft.is_vacated(file := join(path, name)))
    yield from ((path, False) for path in sorted(files))


def _check_places(draft: Draft, moved: Mapping[str, str]) -> None:
    """Raise if a file is not downloaded, or its new path is taken or is wanted twice."""
    leaving = frozenset(moved)
    arrivals: dict[str, str] = {}
    for old, new in moved.items():
        refuse_offloaded(draft, old)
        rival = arrivals.setdefault(fold(new), old)
        if rival != old and fold(rival) != fold(old):
            raise Exists(
                tr("{rival} and {old} would both become {new}.", rival=rival, old=old, new=new),
                tr("Give each a name of its own."),
            )
        try:
            refuse_taken(draft, new, leaving)
        except Exists as error:
            if len(moved) == 1:
                raise
            message = tr("{path} cannot move: {cause}", path=old, cause=error.message)
            raise Exists(message, error.hint, **error.details) from error
    for folder in {above for new in moved.values() for above in ancestors(new)}:
        if fold(folder) in arrivals:
            raise Exists(
                tr("{folder} would be both a file and a folder.", folder=folder), tr("Give each a name of its own.")
            )


def _check_symlinks(draft: Draft, moved: Mapping[str, str]) -> None:
    """Raise if a symlink stays behind while its file moves. One that moves too is pointed at it again."""
    for link, target in draft.compute_once(symlinks).items():
        here = draft.current_path(link)
        if draft.current_path(target) in moved and here not in moved and draft.exists(here):
            raise Conflict(
                tr("{link} is a symbolic link to {target}, and the move would break it.", link=link, target=target),
                tr("Delete that link first."),
            )
