"""List the vault's folders, tags and properties as trees with counts, and offer to rename or merge their rows."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Literal, NamedTuple

from vaulttui.common.errors import Invalid
from vaulttui.common.paths import ancestors, fold, folder_of, is_under, join, name_of
from vaulttui.common.translation import tr
from vaulttui.refactorings.move import Move
from vaulttui.refactorings.move_batch import MoveBatch
from vaulttui.refactorings.rename_property import RenameProperty
from vaulttui.refactorings.rename_tag import RenameTag
from vaulttui.refactorings.rename_value import RenameValue
from vaulttui.requests.batch import together
from vaulttui.requests.fields import new_name_question
from vaulttui.requests.offers import Offer, Option, Question
from vaulttui.requests.request import Request
from vaulttui.search.completion import as_argument, as_phrase, folder_sizes
from vaulttui.search.counts import Usage, key_usages, tag_usages, value_usages
from vaulttui.vault.model import Model
from vaulttui.workspace.reader import live_vault
from vaulttui.workspace.workspace import Workspace

TreeName = Literal["folders", "tags", "properties"]


class TreeKey(NamedTuple):
    """Identify a folder, a tag, a property's key or a property's value."""

    kind: Literal["folder", "tag", "key", "value"]
    name: str  # In full.
    key: str = ""  # Whose value it is.

    @property
    def parent(self) -> str:
        """Return the name that it shares with its siblings: its folder, its parent tag, or its key."""
        return self.key if self.kind in ("key", "value") else folder_of(self.name)


class TreeRow(NamedTuple):
    """Describe one visible row of a tree."""

    named: TreeKey
    label: str
    notes: int
    depth: int
    query: str  # It selects the row's notes.
    has_children: bool = False
    is_open: bool = False
    fits_filter: bool = True  # If not, it is shown only as the way to one that does.


def tree_rows(workspace: Workspace, tree: TreeName, opened: set[TreeKey], typed: str) -> list[TreeRow]:
    """List a tree's visible rows. With something typed, list those that contain it, under their parents."""
    model, wanted = live_vault(workspace).model, fold(typed.strip())
    if tree == "properties":
        return list(_properties(model, opened, wanted))
    if tree == "folders":
        return list(_nested("folder", folder_sizes(model.catalogue), opened, wanted))
    return list(_nested("tag", _tag_sizes(model), opened, wanted))


def counted(named: TreeKey, count: int) -> str:
    """Word a row's count. A folder counts its attachments too."""
    if named.kind == "folder":
        return tr("{count:,} file|{count:,} files", count=count)
    return tr("{count:,} note|{count:,} notes", count=count)


def _tag_sizes(model: Model) -> dict[str, int]:
    """Count the notes of each tag, with those of the tags under it. Spellings that differ in case count as one."""
    spellings: dict[str, str] = {}
    notes: dict[str, set[str]] = {}
    for usage in tag_usages(model):
        name = ""
        for part in usage.name.split("/"):
            name = spellings.setdefault(fold(join(name, part)), join(name, part))
            notes.setdefault(name, set()).update(usage.paths)
    return {name: len(paths) for name, paths in notes.items()}


def _nested(
    kind: Literal["folder", "tag"], sizes: Mapping[str, int], opened: set[TreeKey], wanted: str
) -> Iterator[TreeRow]:
    """Yield the visible rows of the folders or the tags, whose names nest by `/`."""
    parents = set(map(folder_of, sizes))
    fitting = {name for name in sizes if wanted in fold(name_of(name))}
    on_the_way = {above for name in fitting for above in ancestors(name)}
    for name in sorted(fitting | on_the_way, key=lambda name: [(fold(part), part) for part in name.split("/")]):
        if not wanted and not all(TreeKey(kind, above) in opened for above in ancestors(name)):
            continue
        named, operator = TreeKey(kind, name), "in" if kind == "folder" else "tag"
        is_open = name in on_the_way if wanted else named in opened
        query = f"{operator}:{as_argument(name)}"
        yield TreeRow(
            named, name_of(name), sizes[name], name.count("/"), query, name in parents, is_open, name in fitting
        )


def _properties(model: Model, opened: set[TreeKey], wanted: str) -> Iterator[TreeRow]:
    """Yield a row for each property, and under an open one a row for each value."""
    for key in key_usages(model):
        named, fits = TreeKey("key", key.name), wanted in fold(key.name)
        values: list[Usage] = []
        if named in opened or not fits:
            values = [value for value in value_usages(model, key.name) if fits or wanted in fold(value.name)]
        if fits or values:
            yield TreeRow(named, key.name, len(key.paths), 0, f"[{as_argument(key.name)}]", True, bool(values), fits)
            yield from _values(key.name, values)


def _values(key: str, values: list[Usage]) -> Iterator[TreeRow]:
    """Yield a row for each value of a property, with the query that selects exactly its notes."""
    spellings = Counter(fold(value.name) for value in values)
    for value in values:
        query = f"[{as_argument(key)}:{as_phrase(value.name)}]"
        if not value.name:
            query = f'[{as_argument(key)}:null OR ""]'
        elif spellings[fold(value.name)] > 1:
            query = f"match-case:{query}"
        yield TreeRow(TreeKey("value", value.name, key), value.name, len(value.paths), 1, query)


def query_of(chosen: Sequence[TreeRow]) -> str:
    """Build the query that selects the notes of any of these rows."""
    return " OR ".join(row.query for row in chosen)


def files_of(workspace: Workspace, chosen: Sequence[TreeRow]) -> list[str]:
    """List the files of these rows. A row whose folder has gone has none."""
    paths: set[str] = set()
    for row in chosen:
        with suppress(Invalid):
            paths.update(workspace.find(row.query))
    return sorted(paths)


def _about(named: TreeKey) -> str:
    """Word a row for a dialog's title, as `Notes/`, `#glaze` or `status: done`."""
    return {"folder": "{name}/", "tag": "#{name}", "key": "{name}", "value": "{key}: {name}"}[named.kind].format(
        name=named.name, key=named.key
    )


def _rename_request(named: TreeKey, new: str) -> Request:
    """Build the request that renames a folder, a tag, a key or a value."""
    if named.kind == "folder":
        return Move(f"{named.name}/", new)
    if named.kind == "tag":
        return RenameTag(named.name, new)
    if named.kind == "key":
        return RenameProperty(named.name, new)
    return RenameValue(named.key, named.name, new)


def renaming_offer(workspace: Workspace, chosen: Sequence[TreeRow]) -> Offer:
    """Offer to give one row a new name, or to give several the same name. Raise `Invalid` if they cannot be."""
    names = [row.named for row in chosen]
    first, *_ = names
    if any((named.kind, named.key) != (first.kind, first.key) for named in names):
        raise Invalid(tr("Only keys, or values of one key, can become one."))
    if not all(named.name for named in names):
        raise Invalid(tr("An empty value has no name. Select its notes, and set the property."))
    if len(names) == 1:
        question = Question(tr("Rename it to"), is_free=True, initial=lambda: first.name)
        if first.kind == "folder":
            question = new_name_question(lambda: name_of(first.name))
        return Offer("move", "", lambda new: _rename_request(first, new), [question], about=_about(first))
    ranked = sorted(chosen, key=lambda row: (-row.notes, row.named.name != row.named.name.lower()))
    options = [Option(row.named.name, row.named.name, counted(row.named, row.notes)) for row in ranked]
    question = Question(tr("They become one. Under which name?"), options.copy, is_free=True)
    about = ", ".join(map(_about, names))
    return Offer(
        "move", "", lambda kept: _merge_request(live_vault(workspace).model, names, kept), [question], about=about
    )


def merging_offer(workspace: Workspace, tree: TreeName, chosen: Sequence[TreeRow]) -> Offer:
    """Offer to merge the rows into another of their kind, which the user picks."""
    names, model = [row.named for row in chosen], live_vault(workspace).model
    offer = renaming_offer(workspace, chosen)
    first, *_ = names
    if tree == "folders":
        sizes = dict(folder_sizes(model.catalogue).most_common())
    elif tree == "tags":
        sizes = _tag_sizes(model)
    elif first.kind == "key":
        sizes = {usage.name: len(usage.paths) for usage in key_usages(model)}
    else:
        sizes = {usage.name: len(usage.paths) for usage in value_usages(model, first.key)}
    own = {"", first.name} if len(names) == 1 else {""}  # Of several, one may be the one that stays.
    options = [Option(name, name, counted(first, count)) for name, count in sizes.items() if name not in own]
    question = Question(tr("Merge into which?"), options.copy)
    return Offer("merge", "", lambda kept: _merge_request(model, names, kept), [question], about=offer.about)


def _merge_request(model: Model, names: list[TreeKey], kept: str) -> Request:
    """Build the request that renames all the others to the name that is `kept`."""
    others = [named for named in names if named.name != kept]
    if all(named.kind == "folder" for named in names):
        return _merge_folders_request(model, [named.name for named in others], kept.strip("/"))
    # The deepest first, since a tag takes those under it along.
    others.sort(key=lambda named: -named.name.count("/"))
    return together([_rename_request(named, kept) for named in others], tr('Keep "{word}" everywhere', word=kept))


def _merge_folders_request(model: Model, folders: list[str], kept: str) -> Request:
    """Build the request that moves the folders' files into the folder `kept`, and removes the emptied folders."""
    goals: dict[str, str] = {}
    for folder in sorted(folders):  # An inner folder comes later, and decides for its own files.
        paths = (path for path in model.catalogue.paths if is_under(path, folder))
        goals |= {
            path: kept + path[len(folder) :] for path in paths if is_under(folder, kept) or not is_under(path, kept)
        }
    return MoveBatch(tuple((f"/{old}", new) for old, new in goals.items()), prune_folders=True)
