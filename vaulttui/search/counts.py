"""How many notes use each tag, each key, and each value of a key."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from vaulttui.common.paths import fold
from vaulttui.syntax.yaml.types import type_of
from vaulttui.syntax.yaml.values import value_of
from vaulttui.vault.model import Model


class Usage(NamedTuple):
    name: str  # Its commonest spelling.
    paths: set[str]


def _within(index: Mapping[str, set[str]], among: set[str] | None) -> Iterable[tuple[str, set[str]]]:
    if among is None:
        return index.items()
    return ((name, shared) for name, paths in index.items() if (shared := paths & among))


def _united(spellings: Iterable[tuple[str, set[str]]], identity: Callable[[str], str]) -> list[Usage]:
    """The most used first, and then by name."""
    groups: defaultdict[str, list[tuple[str, set[str]]]] = defaultdict(list)
    for spelling in spellings:
        groups[identity(spelling[0])].append(spelling)
    usages = []
    for group in groups.values():
        name, _ = max(group, key=lambda spelling: (len(spelling[1]), spelling[0]))
        usages.append(Usage(name, set().union(*(paths for _, paths in group))))
    return sorted(usages, key=lambda usage: (-len(usage.paths), fold(usage.name), usage.name))


def tag_usages(model: Model, among: set[str] | None = None) -> list[Usage]:
    """As in Obsidian, a tag is one in any letter case."""
    return _united(_within(model.catalogue.tags, among), fold)


def key_usages(model: Model, among: set[str] | None = None) -> list[Usage]:
    """So is a key."""
    return _united(_within(model.catalogue.keys, among), fold)


def value_usages(model: Model, key: str, among: set[str] | None = None) -> list[Usage]:
    """Each spelling counts apart. No value, or a blank one, has the empty name."""
    catalogue = model.catalogue
    spellings: list[tuple[str, set[str]]] = []
    for spelling in catalogue.keys:
        if fold(spelling) == fold(key):
            for value, paths in catalogue.values(spelling).items():
                spellings += _within({value or "": paths}, among)
    return _united(spellings, str)


def types_of(model: Model, key: Usage) -> dict[str, int]:
    """The commonest first."""
    types = Counter(type_of(value_of(model.document(path).properties, key.name)) for path in key.paths)
    return dict(sorted(types.items(), key=lambda pair: (-pair[1], pair[0])))
