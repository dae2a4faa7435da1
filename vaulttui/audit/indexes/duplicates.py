"""A tally of the paths that share a key, such as their bytes' digest."""

from collections.abc import Callable, Hashable, Iterable

from vaulttui.vault.model import Delta, Model
from vaulttui.vault.scan.loader import Entry

KeyOf = Callable[[str, Entry], Hashable | None]


class Twins:
    def __init__(self, model: Model, key_of: KeyOf) -> None:
        """A file with no key is not counted."""
        self._model, self._key_of = model, key_of
        self._first: dict[Hashable, str] = {}
        self._rest: dict[Hashable, set[str]] = {}
        self._keys_of_the_rest: dict[str, Hashable] = {}

    def earlier_twin(self, path: str) -> str | None:
        """The first in path order of those with this file's key, unless that is the file itself."""
        if path in self._keys_of_the_rest:
            return self._first[self._keys_of_the_rest[path]]
        return None

    def follow(self, delta: Delta) -> set[str]:
        """Gives the paths that have another earlier twin than before."""
        affected: set[str] = set()
        entry_of, key_of, first = self._model.entry, self._key_of, self._first
        # All leave before any enters, and in an order in which a group's first path changes at most once.
        leaving = {path: before for path, before in delta.changed.items() if before}
        for path in sorted(leaving, reverse=True):
            if key := key_of(path, leaving[path]):
                affected.update(self._remove(key, path))
        twins = {}
        for path in delta.changed:
            if (entry := entry_of(path)) and (key := key_of(path, entry)) and first.setdefault(key, path) != path:
                twins[path] = key
        for path in sorted(twins):
            affected.update(self._add_twin(twins[path], path))
        return affected

    def _add_twin(self, key: Hashable, path: str) -> Iterable[str]:
        first, later = sorted((self._first[key], path))
        self._first[key], self._keys_of_the_rest[later] = first, key
        self._rest.setdefault(key, set()).add(later)
        return self._rest[key] if path == first else (path,)

    def _remove(self, key: Hashable, path: str) -> Iterable[str]:
        rest = self._rest.get(key, set())
        if self._keys_of_the_rest.pop(path, None):
            rest.remove(path)
            return ()
        if not rest:
            del self._first[key]
            return ()
        self._first[key] = first = min(rest)
        rest.remove(first)
        del self._keys_of_the_rest[first]
        return (first, *rest)
