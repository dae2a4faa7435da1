"""Moving and renaming notes, attachments and folders."""

import os
from collections.abc import Iterator, Mapping, Sequence

from vaulttui.errors import Conflict, Exists, Invalid, NotFound
from vaulttui.planners.draft import Draft
from vaulttui.planners.following import Reach, follow
from vaulttui.planners.lookup import (
    check_new_path,
    find_file,
    find_folder,
    free_name,
    matching_files,
    occupant,
    refuse_taken,
    typed_path,
    with_suffix_of,
)
from vaulttui.planners.request import Request
from vaulttui.syntax.document import is_note
from vaulttui.syntax.values import aliases_of, key_of
from vaulttui.text import counted
from vaulttui.vault.names import fold, folder_of, is_hidden, is_under, join, name_of, stem_of


class MoveOptions(Request, frozen=True, kw_only=True):
    exclude: tuple[str, ...] = ()
    include_mentions: bool = False
    keep_alias: bool = False
    keep_mtime: bool = False
    is_structural = True

    def _move(self, draft: Draft, pairs: Sequence[tuple[str, str]]) -> None:
        reach = Reach(self.exclude, self.include_mentions)
        moved = move_files(draft, pairs, reach=reach)
        draft.keep_mtime |= self.keep_mtime
        if self.keep_alias:
            for old, new in moved.items():
                _keep_alias(draft, old, new)


class Move(MoveOptions, tag="move", frozen=True):
    """`old` and `new` are as a person types them."""

    old: str
    new: str

    def title(self) -> str:
        return f"{'Move' if '/' in self.new else 'Rename'} {self.old} to {self.new}"

    def stage(self, draft: Draft) -> None:
        if "#" in self.old and not matching_files(draft, self.old) and find_folder(draft, self.old) is None:
            from vaulttui.planners.anchors import rename_anchor

            draft.keep_mtime |= self.keep_mtime
            rename_anchor(draft, self.old, self.new, Reach(self.exclude, self.include_mentions))
            return
        old, is_folder = _subject(draft, self.old)
        new = typed_path(draft, self.new)
        if new.endswith("/"):
            new = join(new.strip("/"), name_of(old))
        else:
            new = new.removeprefix("/") if "/" in new else join(folder_of(old), new)
            new = new if is_folder else with_suffix_of(old, new)
        if new == old:
            raise Invalid(f"{old} already has that name and place.", "Give a new one.")
        self._move(draft, [(old, new)])


class MoveBatch(MoveOptions, tag="move-batch", frozen=True):
    """Pairs of paths that move at once, so that swaps and chains work."""

    pairs: tuple[tuple[str, str], ...]

    def title(self) -> str:
        return f"Move {counted(len(self.pairs), 'file')}"

    def stage(self, draft: Draft) -> None:
        pairs = []
        for typed, new in self.pairs:
            old, is_folder = _subject(draft, typed)
            new = join(new.strip("/"), name_of(old)) if new.endswith("/") else new.removeprefix("/")
            pairs.append((old, new if is_folder else with_suffix_of(old, new)))
        self._move(draft, pairs)


def _subject(draft: Draft, typed: str) -> tuple[str, bool]:
    """The path that OLD means, and whether it is a folder."""
    typed = typed_path(draft, typed)
    if typed.endswith("/") or not matching_files(draft, typed):
        folder = find_folder(draft, typed)
        if folder and not is_hidden(folder):
            return folder, True
        if typed.endswith("/"):
            raise NotFound(f"The vault has no folder {typed!r}.", "Give its path from the vault's root.")
    return find_file(draft, typed), False


def move_files(
    draft: Draft, pairs: Sequence[tuple[str, str]], update_links: bool = True, reach: Reach | None = None
) -> dict[str, str]:
    """Move files or folders, given by exact paths, at once. Gives each file's old path and its new one."""
    moved: dict[str, str] = {}
    folders: dict[str, str] = {}
    for old, new in pairs:
        if old in moved or old in folders:
            raise Invalid(f"{old} is given two places to go.", "List it once.")
        if draft.exists(old) or draft.resolver.spelled_like(old) == old:
            new = with_suffix_of(old, new) if is_note(old) else new
            moved[old] = check_new_path(draft, new, old)
        elif find_folder(draft, old) == old or draft.paths(old):
            new = _check_new_folder(draft, old, new, {old for old, _ in pairs})
            for path, is_folder in _contents(draft, old):
                if path in moved:
                    raise Invalid(f"{path} is given two places to go.", "List it once.")
                (folders if is_folder else moved)[path] = new + path[len(old) :]
        else:
            raise NotFound(f"{old} does not exist.", "Give the path of a file or folder of the vault.")
    moved = {old: new for old, new in moved.items() if old != new}
    _check_places(draft, moved)
    draft.old_folders += folders
    draft.new_folders += folders.values()
    if update_links:
        follow(draft, moved, reach or Reach(), folders)
    else:
        draft.move(list(moved.items()))
    return moved


def _check_new_folder(draft: Draft, old: str, new: str, leaving: set[str]) -> str:
    if os.path.islink(os.path.join(draft.root, old)):
        raise Invalid(f"{old} is a symbolic link to a folder, which is no part of the vault.", "Move it by hand.")
    if is_under(fold(new), fold(old)):
        raise Invalid(f"{old} cannot move into itself.", "Choose a place outside it.")
    new = check_new_path(draft, new, old)
    taken = find_folder(draft, new) or occupant(draft, new)
    if taken and taken not in leaving:
        raise Exists(f"{taken} already exists.", f"{free_name(draft, new)!r} is free; {new}/ would move it inside.")
    return new


def _contents(draft: Draft, folder: str) -> Iterator[tuple[str, bool]]:
    """Every file and folder of a folder, the hidden ones too, and whether each is a folder."""
    files = set(draft.paths(folder))
    for place, inner, names in os.walk(os.path.join(draft.root, folder)):
        path = os.path.relpath(place, draft.root).replace(os.sep, "/")
        yield path, True
        links = [name for name in inner if os.path.islink(os.path.join(place, name))]
        files.update(file for name in names + links if not draft.is_vacated(file := join(path, name)))
    yield from ((path, False) for path in sorted(files))


def _check_places(draft: Draft, moved: Mapping[str, str]) -> None:
    leaving = frozenset(moved)
    arrivals: dict[str, str] = {}
    for old, new in moved.items():
        if draft.glance(old).problem == "offloaded" or (not draft.exists(old) and draft.resolver.spelled_like(old)):
            raise Conflict(f"{old} is not on this disk.", "Download it, then try again.")
        rival = arrivals.setdefault(fold(new), old)
        if rival != old and fold(rival) != fold(old):
            raise Exists(f"{rival} and {old} would both become {new}.", "Give each a name of its own.")
        refuse_taken(draft, new, leaving)


def _keep_alias(draft: Draft, old: str, new: str) -> None:
    from vaulttui.syntax.properties import extend_property

    if not is_note(new) or is_hidden(new) or fold(stem_of(old)) == fold(stem_of(new)):
        return
    with draft.attempt(new):
        properties = draft.document(new).properties
        if fold(stem_of(old)) not in map(fold, aliases_of(properties)):
            revised = extend_property(draft.bytes_of(new), key_of(properties, "aliases"), [stem_of(old)])
            draft.revise(new, revised, "property", keeps_links=True)
