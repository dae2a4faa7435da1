"""Give rules the model's link graph, in each direction."""

from collections.abc import Collection, Iterator, Mapping

from vaulttui.audit.indexes.index import Index
from vaulttui.syntax.document import Reference
from vaulttui.vault.index.resolver import Resolution
from vaulttui.vault.model import Delta


class Links(Index):
    """Tell where a file's references lead. A change to the headings and blocks there counts as a new answer."""

    def of(self, source: str) -> Iterator[tuple[Reference, Resolution]]:
        """Pair each of a file's references with where it leads."""
        return self.model.links(source)

    def follow(self, delta: Delta) -> Collection[str]:
        """Return the files to check again after a change: those whose links were resolved anew."""
        return delta.relinked


class Backlinks(Index):
    """Tell which other files refer to a file."""

    def of(self, path: str) -> Mapping[str, int]:
        """Map each file that refers to this one to how strongly it does: `MENTIONED`, `SOFT` or `LINKED`."""
        return self.model.graph.incoming.get(path, {})

    def follow(self, delta: Delta) -> Collection[str]:
        """Return the files to check again after a change: those whose incoming links changed."""
        return delta.backlinked
