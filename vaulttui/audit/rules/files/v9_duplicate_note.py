"""A note has the same bytes as one that is earlier in path order.

Templates are spared, whether known by their folder or by their placeholders. `f` keeps the earlier note, and `p` this
one.
"""

import re
from collections.abc import Iterator

from vaulttui.audit import fixes
from vaulttui.audit.context import AuditScope
from vaulttui.audit.finding import Detail, Finding, RuleInfo
from vaulttui.audit.indexes.duplicates import Twins
from vaulttui.audit.rule import Rule
from vaulttui.common.paths import stem_of
from vaulttui.common.translation import phrase, tr
from vaulttui.requests.offers import Offer
from vaulttui.syntax.document import Document
from vaulttui.syntax.file_kinds import is_note
from vaulttui.vault.model import Delta
from vaulttui.vault.scan.loader import Entry

_PLACEHOLDER = re.compile(rb"\{\{[^{}]*+\}\}|<%")
_TEMPLATES_FOLDER = re.compile(r"(?i)(?<![a-z])templates?(?![a-z])[^/]*/")


class SameBytes(Detail, frozen=True):
    in_json = ("original",)
    original: str

    def sentence(self) -> str:
        return tr("It has the same bytes as {original}", original=self.original)

    def compared_with(self) -> str:
        return self.original


class DuplicateNote(Rule):
    info = RuleInfo(
        code="V9",
        error_type="duplicate_note",
        severity="Info",
        priority="P2",
        title=phrase("Duplicate notes"),
        importance=phrase("The copies will drift apart as soon as one is edited."),
    )
    looks_at = "all files"

    def __init__(self, scope: AuditScope) -> None:
        super().__init__(scope)
        self._same_bytes = Twins(self.model, self._digest)

    def check(self, path: str, document: Document) -> Iterator[Finding]:
        first = self._same_bytes.earlier_twin(path)
        if first and not self._is_a_template(path):
            yield Finding(self.info, path, SameBytes(first), cause=first)

    def _is_a_template(self, path: str) -> bool:
        """By its placeholders, wherever it lies. Two templates may well start out the same."""
        return bool(_PLACEHOLDER.search(self.model.content_of(path)))

    def affected(self, delta: Delta) -> set[str]:
        return self._same_bytes.follow(delta)

    def _digest(self, path: str, entry: Entry) -> bytes | None:
        if not entry.document or entry.document.is_empty or not is_note(path):
            return None
        if "template" in path.lower() and _TEMPLATES_FOLDER.search(path):
            return None
        return None if self.scope.obsidian.is_quiet(path) else entry.digest

    def offers(self, findings: list[Finding]) -> Iterator[Offer]:
        originals = [finding.detail_as(SameBytes).original for finding in findings]
        yield fixes.copies(findings, originals)
        if len(findings) == 1:
            label = tr("Keep this one, delete {name}", name=stem_of(originals[0]))
            yield Offer("pick", label, lambda: fixes.KeepOne(originals[0], findings[0].path))
