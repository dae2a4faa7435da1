"""Nothing names an image, a sound, a video or a PDF.

Its name in code, a query or a plain property is enough. The rule is silent while any note, canvas or folder is
unreadable or not downloaded, since that might name the attachment. `d` deletes it.
"""

from collections import Counter
from collections.abc import Iterable, Iterator

from vaulttui.audit import fixes
from vaulttui.audit.context import AuditScope
from vaulttui.audit.finding import Detail, Finding, RuleInfo
from vaulttui.audit.rule import Rule
from vaulttui.common.paths import fold, folder_of, is_media, name_of
from vaulttui.common.translation import phrase, tr
from vaulttui.requests.offers import Offer
from vaulttui.syntax.document import Document
from vaulttui.syntax.links.attachment_names import possible_names
from vaulttui.vault.index.resolver import NOWHERE
from vaulttui.vault.model import Delta
from vaulttui.vault.scan.loader import Entry


class Unnamed(Detail, frozen=True):
    def sentence(self) -> str:
        return tr("Nothing names it")


def _may_hide_names(path: str, entry: Entry | None) -> bool:
    """Even a note that is merely not UTF-8 may name an attachment in its own encoding. A broken Base is still read."""
    return bool(entry and entry.document and entry.document.problem) and not path.lower().endswith(".base")


class UnusedAttachment(Rule):
    info = RuleInfo(
        code="V5",
        error_type="unused_attachment",
        severity="Info",
        priority="P2",
        title=phrase("Unused attachments"),
        importance=phrase("It takes space, and no note shows it."),
    )
    depends_on = "backlinks"
    looks_at = "attachments"

    def __init__(self, scope: AuditScope) -> None:
        super().__init__(scope)
        self._media: set[str] = set()
        self._unreadable: set[str] = set()
        self._names_by_source: dict[str, set[str]] = {}
        self._named: Counter[str] | None = None  # Counted when an attachment first looks unused.

    def _is_held_back(self) -> bool:
        return bool(self._unreadable or self.model.closed_folders)

    def check(self, path: str, document: Document) -> Iterator[Finding]:
        if path not in self._media or self._is_held_back() or self.model.graph.incoming.get(path):
            return
        if self._named is None:
            self._named = Counter()
            self._count_names(self.model.paths())
        if not self._named[fold(name_of(path))]:
            yield Finding(self.info, path, Unnamed(), cause=folder_of(path) + "/")

    def affected(self, delta: Delta) -> set[str]:
        was_held_back = self._is_held_back()
        self._media.difference_update(delta.changed)
        self._unreadable.difference_update(delta.changed)
        affected = self._media & delta.backlinked
        for path in delta.changed:
            entry = self.model.entry(path)
            if entry and not entry.document and is_media(path):
                self._media.add(path)
            elif _may_hide_names(path, entry):
                self._unreadable.add(path)
        if self._named is not None:
            for name in self._count_names(delta.relinked):
                affected.update(self.model.resolver.named(name))
        if self._is_held_back() != was_held_back:
            return affected | self._media
        return affected

    def _count_names(self, sources: Iterable[str]) -> set[str]:
        """Counts again what these files name without leading there. Gives the names that came or went."""
        assert self._named is not None
        different: set[str] = set()
        for source in sources:
            names = self._loose_names(source)
            if not names and source not in self._names_by_source:
                continue
            before = self._names_by_source.pop(source, set())
            if names:
                self._names_by_source[source] = names
            if names != before:
                self._named.subtract(before)
                self._named.update(names)
                different |= names ^ before
        return different

    def _loose_names(self, source: str) -> set[str]:
        """Those in its text, and those of its broken references."""
        names: set[str] = set()
        for words in self.model.document(source).media_words:
            names.update(possible_names(words))
        if NOWHERE in self.model.graph.resolutions.get(source, ()):
            broken = (link.fallback or link.target for link, (target, _) in self.model.links(source) if not target)
            names.update(name for target in filter(is_media, broken) for name in possible_names(name_of(target)))
        return names

    def offers(self, findings: list[Finding]) -> Iterator[Offer]:
        yield fixes.moving(self.model, findings)
        yield fixes.deleting(findings)
