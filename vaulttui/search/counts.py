"""Count the notes that use each tag, each key, and each value of a key."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from vaulttui.common.paths import fold
from vaulttui.syntax.yaml.types import type_of
from vaulttui.syntax.yaml.values import value_of
from vaulttui.vault.model import Model


class Usage(NamedTuple):
    """Pair a tag, a key or a value with the files that use it."""

    name: str  # Its commonest spelling.
    paths: set[str]


def _within(index: Mapping[str, set[str]], among: set[str] | None) -> Iterable[tuple[str, set[str]]]:
    """Narrow an index to the files `among`, and leave out the names that none of them uses."""
    if among is None:
        return index.items()
    return ((name, shared) for name, paths in index.items() if (shared := paths & among))


def _merge_spellings(spellings: Iterable[tuple[str, set[str]]], identity: Callable[[str], str]) -> list[Usage]:
    """Merge the names for which `identity` gives the same text, and their files, under the commonest name.

    The result is sorted by the number of files, most first, and then by name.
    """
    groups: defaultdict[str, list[Usage]] = defaultdict(list)
    for name, paths in spellings:
        groups[identity(name)].append(Usage(name, paths))
    usages = []
    for group in groups.values():
        name, _ = max(group, key=lambda spelling: (len(spelling.paths), spelling.name))
        usages.append(Usage(name, set().union(*(paths for _, paths in group))))
    return sorted(usages, key=lambda usage: (-len(usage.paths), fold(usage.name), usage.name))


def tag_usages(model: Model, among: set[str] | None = None) -> list[Usage]:
    """List the tags, the most used first. As in Obsidian, letter case does not tell two apart."""
    return _merge_spellings(_within(model.catalogue.tags, among), fold)


def key_usages(model: Model, among: set[str] | None = None) -> list[Usage]:
    """List the properties' keys, the most used first. Letter case does not tell two apart."""
    return _merge_spellings(_within(model.catalogue.keys, among), fold)


def value_usages(model: Model, key: str, among: set[str] | None = None) -> list[Usage]:
    """List a key's values, the most used first. Each spelling counts apart, and a blank one has the empty name."""
    catalogue = model.catalogue
    spellings: list[tuple[str, set[str]]] = []
    for spelling in catalogue.keys:
        if fold(spelling) == fold(key):
            for value, paths in catalogue.values(spelling).items():
                spellings += _within({value or "": paths}, among)
    return _merge_spellings(spellings, str)


def types_of(model: Model, key: Usage) -> dict[str, int]:
    """Count the notes in which a key has each type of value, the commonest first."""
    types = Counter(type_of(value_of(model.document(path).properties, key.name)) for path in key.paths)
    return {name: types[name] for name in sorted(types, key=lambda name: (-types[name], name))}
