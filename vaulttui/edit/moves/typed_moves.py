"""Work out which moves the names that a user typed mean."""

from collections.abc import Sequence

from vaulttui.common.paths import ancestors, fold, folder_of, is_under, join, name_of
from vaulttui.common.translation import phrase
from vaulttui.common.typed_paths import with_slashes
from vaulttui.edit.draft import Draft
from vaulttui.edit.moves.new_paths import (
    with_suffix_of,
)
from vaulttui.vault.lookup import (
    find_file,
    find_folder,
    matching_files,
    matching_folders,
    not_found,
    only_match,
    typed_path,
)


def names_an_anchor(draft: Draft, typed: str) -> bool:
    """Tell whether the text means a heading, a block or a view, and not a file or folder with a `#` in its name."""
    return "#" in typed and not matching_files(draft, typed) and find_folder(draft, typed) is None


def resolve_move(draft: Draft, typed_old: str, typed_new: str) -> tuple[str, str]:
    """Return the exact old and new path of one move. A new name without a slash renames in place."""
    old, is_folder = find_file_or_folder(draft, typed_old)
    return old, typed_destination(draft, old, typed_new, is_folder)


def resolve_moves(draft: Draft, typed_pairs: Sequence[tuple[str, str]]) -> list[tuple[str, str]]:
    """Return the exact paths of a list of moves, in which every new path starts at the vault's root."""
    pairs = []
    for typed, new in typed_pairs:
        if draft.resolver.find_ignoring_case(typed + ".md"):
            typed = "/" + typed
        old, is_folder = find_file_or_folder(draft, typed)
        pairs.append((old, destination_from_root(draft, old, new, is_folder)))
    return _with_recased_folders(draft, pairs)


def find_file_or_folder(draft: Draft, typed: str) -> tuple[str, bool]:
    """Find the file or folder that a typed name means. Return its path and whether it is a folder."""
    if not with_slashes(typed).endswith("/") and matching_files(draft, typed):
        return find_file(draft, typed), False
    if folders := matching_folders(draft, typed_path(draft, typed)):
        return only_match(typed, folders, phrase("{text!r} fits {count} folders:")), True
    raise not_found(draft, typed)


def destination_from_root(draft: Draft, old: str, typed: str, is_folder: bool, beside: str = "") -> str:
    """Work out the new path of `old` from a typed destination, taken from the vault's root or the folder `beside`.

    A destination that ends in a slash is a folder to move into, and the name stays.
    """
    new = typed_path(draft, typed).removeprefix("/")
    if with_slashes(typed).endswith("/"):
        return join(new.rstrip("/"), name_of(old))
    if not is_folder:
        new = with_suffix_of(old, new)
    return join(beside, new)


def typed_destination(draft: Draft, old: str, typed: str, is_folder: bool) -> str:
    """Work out the new path of `old` from a typed destination. A name without a slash renames in place."""
    beside = "" if "/" in with_slashes(typed) else folder_of(old)
    return destination_from_root(draft, old, typed, is_folder, beside)


def _with_recased_folders(draft: Draft, pairs: list[tuple[str, str]]) -> list[tuple[str, str]]:
    """Move a folder whole if only its letter case changes. Git lists such a move file by file."""
    goals, recased = dict(pairs), {}
    for old, new in pairs:
        for folder, goal in zip(*([*ancestors(path)][::-1] for path in (old, new)), strict=False):
            if folder != goal and fold(folder) == fold(goal):
                recased[folder] = goal
                break
    for folder, goal in recased.items():
        if all(goals.get(path) == goal + path[len(folder) :] for path in draft.paths(folder)):
            pairs = [*((old, new) for old, new in pairs if not is_under(old, folder)), (folder, goal)]
    return pairs
