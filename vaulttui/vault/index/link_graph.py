"""Keep track of which file links to which, one source at a time."""

from collections import defaultdict
from collections.abc import Iterable

from vaulttui.syntax.document import Reference
from vaulttui.vault.index.resolver import Resolution, Resolver, name_keys

# How strongly one file refers to another. Each implies those before it.
MENTIONED, SOFT, LINKED = 1, 2, 3
_STRENGTH = {"mention": MENTIONED, "soft": SOFT, "link": LINKED}


class LinkGraph:
    """Hold where each file's references lead, and which files refer to each target."""

    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver
        self.resolutions: dict[str, list[Resolution]] = {}  # By source, one for each of its references.
        self.incoming: defaultdict[str, dict[str, int]] = defaultdict(dict)  # Target, source, strength.
        self._references: dict[str, list[Reference]] = {}
        self._naming: defaultdict[str, set[str]] | None = None

    def naming(self, keys: Iterable[str]) -> set[str]:
        """Find the files with a link, broken or not, whose target has one of these keys (see `name_keys`)."""
        index = self.index_names()
        return set().union(*(index.get(key, ()) for key in set(keys)))

    def index_names(self) -> dict[str, set[str]]:
        """Map each link target's name key to the files with such a link.

        The index is made when first needed, since a one-off audit never asks.
        """
        if self._naming is None:
            self._naming = defaultdict(set)
            for source, references in self._references.items():
                self._index_names(source, references)
        return self._naming

    def drop_name_index(self) -> None:
        """Discard the index of files by their links' names, to spare updating it. It is rebuilt when needed."""
        self._naming = None

    def _index_names(self, source: str, references: list[Reference]) -> None:
        """Enter the file `source` under the name key of each of its references, if that index is built."""
        if self._naming is not None:
            for reference in references:
                for key in name_keys(reference):
                    self._naming[key].add(source)

    def _remove_source(self, source: str) -> dict[str, int]:
        """Remove a source's references, and give how strongly it referred to each target."""
        references = self._references.pop(source)
        if self._naming is not None:
            for reference in references:
                for key in name_keys(reference):
                    self._naming[key].discard(source)
        targets = {target for each in self.resolutions.pop(source) if (target := each.path) and target != source}
        return {target: self.incoming[target].pop(source) for target in targets}

    def link(self, source: str, references: list[Reference]) -> Iterable[str]:
        """Resolve and store the references of the file `source`, in place of those that it had.

        Return the files that it has begun or ceased to refer to, or now refers to more or less strongly.
        """
        before = None
        if source in self._references:
            before = self._remove_source(source)
        strengths: dict[str, int] = {}
        if references:
            self._references[source] = references
            self.resolutions[source] = resolutions = self._resolver.resolve_all(references, source)
            self._index_names(source, references)
            incoming = self.incoming
            for reference, resolution in zip(references, resolutions, strict=True):
                target = resolution.path
                if target and target != source:
                    strength = _STRENGTH[reference.kind]
                    if target not in strengths or strength > strengths[target]:
                        strengths[target] = incoming[target][source] = strength
        if before:
            return {target for target, _ in before.items() ^ strengths.items()}
        return strengths
