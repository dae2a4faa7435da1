"""A file is a sync tool's conflict copy, or holds git's conflict markers.

The copies are those of Dropbox, Syncthing and Obsidian Sync. `v` compares one with its original, `f` keeps the
original, `p` keeps the copy's text, and `M` merges them.
"""

from collections import defaultdict
from collections.abc import Iterator

from vaulttui.audit import fixes
from vaulttui.audit.context import AuditScope
from vaulttui.audit.finding import Detail, Finding, RuleInfo
from vaulttui.audit.rule import Rule
from vaulttui.common.paths import conflict_original
from vaulttui.common.translation import phrase, tr
from vaulttui.requests.offers import Offer
from vaulttui.syntax.document import Document
from vaulttui.syntax.file_kinds import is_note
from vaulttui.vault.model import Delta, is_readable


class ConflictCopy(Detail, frozen=True):
    in_json = ("original",)
    original: str | None

    def sentence(self) -> str:
        if self.original is None:
            return tr("It is a conflict copy whose original is gone")
        return tr("It is a conflict copy of {original}", original=self.original)

    def compared_with(self) -> str | None:
        return self.original


class ConflictMarkers(Detail, frozen=True):
    def sentence(self) -> str:
        return tr("It holds git conflict markers")


class SyncConflict(Rule):
    info = RuleInfo(
        code="V6",
        error_type="sync_conflict",
        severity="Warning",
        priority="P1",
        title=phrase("Sync conflicts"),
        importance=phrase("Two versions exist, and one may hold edits that the other lacks."),
    )
    looks_at = "all files"

    def __init__(self, scope: AuditScope) -> None:
        super().__init__(scope)
        self._copies: defaultdict[str, set[str]] = defaultdict(set)  # By their original's path.

    def check(self, path: str, document: Document) -> Iterator[Finding]:
        if document.conflict_line and is_readable(document):
            yield Finding(self.info, path, ConflictMarkers(), key="markers", line=document.conflict_line, column=1)
        if original := conflict_original(path):
            self._copies[original].add(path)
            yield Finding(self.info, path, ConflictCopy(original if self.model.has(original) else None))

    def affected(self, delta: Delta) -> set[str]:
        return {copy for original in self._copies.keys() & delta.changed.keys() for copy in self._copies.pop(original)}

    def offers(self, findings: list[Finding]) -> Iterator[Offer]:
        paired = [finding for finding in findings if finding.detail.compared_with()]
        originals = [finding.detail.compared_with() or "" for finding in paired]
        if paired:
            yield fixes.copies(paired, originals)
        if len(paired) == 1:
            copy, original = paired[0].path, originals[0]
            label = tr("Keep the copy's text, under the original's name")
            yield Offer("pick", label, lambda: fixes.KeepOne(copy, original, take_copy=True))
            if is_note(copy):
                yield Offer(
                    "merge", tr("Merge the copy into the original"), lambda: fixes.Merge("/" + copy, "/" + original)
                )
        yield fixes.moving(self.model, findings)
