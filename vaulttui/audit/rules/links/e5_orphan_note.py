"""No other file refers to a note, and no query selects it by its folder or a tag.

`_index.md`, daily notes and conflict copies are spared. `inbox-notes` looks only in `notes/`. `obsidian` spares a note
with a working link in its properties, since a Base can list it. The candidates are the three notes that share most of
its property tags. `f` links to it where other notes name it in plain text, if one of the first 100 notes that hold the
name does; else it links from the first candidate. `p` links from a note that you pick, and `M` merges it.
"""

from collections.abc import Iterator
from sys import intern

from vaulttui.audit import fixes
from vaulttui.audit.context import AuditScope
from vaulttui.audit.finding import Detail, Finding, RuleInfo
from vaulttui.audit.indexes.query_targets import Queried
from vaulttui.audit.indexes.similar_notes import Candidate, Candidates
from vaulttui.audit.rule import Rule
from vaulttui.common.paths import conflict_original, folder_of, stem_of
from vaulttui.common.translation import phrase, tr
from vaulttui.requests.offers import Offer, Option, Question, nothing_to_do
from vaulttui.requests.options import file_option, file_options
from vaulttui.requests.request import Request
from vaulttui.syntax.document import Document
from vaulttui.vault.index.link_graph import SOFT
from vaulttui.vault.model import Delta

_TRIED_AHEAD = 200


class Unlinked(Detail, frozen=True):
    in_json = ("candidates",)
    candidates: list[Candidate] = []

    def sentence(self) -> str:
        return tr("Nothing links to it")

    def advice(self) -> list[str]:
        if not self.candidates:
            return []
        return [tr("Could be linked from: {paths}", paths=", ".join(each.path for each in self.candidates))]


_UNLINKED = Unlinked()


class OrphanNote(Rule):
    info = RuleInfo(
        code="E5",
        error_type="orphan_note",
        severity="Warning",
        priority="P2",
        title=phrase("Orphan notes"),
        importance=phrase("No link leads here, so only a search will find it again."),
        runs_everywhere=False,
    )
    depends_on = "backlinks"
    _index: Candidates | None = None
    _occurrences: "fixes.OccurrenceOffers | None" = None

    def __init__(self, scope: AuditScope) -> None:
        super().__init__(scope)
        self._queried = Queried(self.model)

    def check(self, path: str, document: Document) -> Iterator[Finding]:
        for strength in self.model.graph.incoming.get(path, {}).values():
            if strength >= SOFT:
                return
        if not self.profile.can_be_orphan(path) or self.scope.obsidian.is_daily(path) or conflict_original(path):
            return
        if not self._is_listed_by_a_base(path) and not self._queried.selects(path, document):
            yield Finding(self.info, path, _UNLINKED, cause=intern(folder_of(path) + "/"))

    def _is_listed_by_a_base(self, path: str) -> bool:
        """Bases list a note by the links in its properties."""
        return self.profile.lists_notes_in_bases and any(
            link.in_properties and link.kind == "link" and target not in (None, path)
            for link, (target, _) in self.model.links(path)
        )

    def affected(self, delta: Delta) -> set[str]:
        if delta:
            self._index = None
        if self._occurrences:
            self._occurrences.follow(delta.changed)
        if self._queried.follow(delta):
            return set(self.model.paths())
        return super().affected(delta)

    def candidates(self, path: str) -> list[Candidate]:
        """The notes that could link to an orphan."""
        if self._index is None:
            self._index = Candidates(self.model, self._is_in_scope)
        return self._index.of(path)

    def _is_in_scope(self, path: str) -> bool:
        return self.profile.can_be_orphan(path) and self.info.code in self.scope.rules_for(path)

    def elaborated(self, finding: Finding) -> Detail:
        return Unlinked(self.candidates(finding.path))

    def offers(self, findings: list[Finding]) -> Iterator[Offer]:
        paths = [finding.path for finding in findings]
        likely = []
        if len(paths) == 1:
            likely = self._candidate_options(paths[0])
        yield from self._linking(paths, likely)
        if len(paths) == 1:
            yield fixes.merging(self.model, paths[0], likely)
        yield fixes.moving(self.model, findings)
        yield fixes.deleting(findings)

    def _candidate_options(self, path: str) -> list[Option]:
        return [
            file_option(self.model, each.path, " ".join(f"#{tag}" for tag in each.shared_tags))
            for each in self.candidates(path)
        ]

    def _linking(self, paths: list[str], likely: list[Option]) -> Iterator[Offer]:
        title = tr("Link to {count:,} orphans", count=len(paths))

        def from_best() -> Request:
            links: list[Request] = [
                fixes.AddLink(best.path, path) for path in paths for best in self.candidates(path)[:1]
            ]
            if not links:
                raise nothing_to_do()
            return fixes.together(links, title)

        def from_picked(source: str) -> Request:
            return fixes.together([fixes.AddLink(source, path) for path in paths if path != source], title)

        def sources() -> list[Option]:
            return file_options(self.model, notes_only=True, first=likely, but=paths[0])

        self._occurrences = self._occurrences or fixes.OccurrenceOffers(self.model)
        if named := self._occurrences.linking(paths):
            yield named
        elif likely:
            yield Offer("fix", tr("Link from {name}", name=stem_of(likely[0].value)), from_best, note=likely[0].note)
        elif len(paths) > 1 and any(map(self.candidates, paths[:_TRIED_AHEAD])):
            yield Offer("fix", tr("Link each from the note with most tags in common"), from_best, covers=[])
        yield Offer("pick", tr("Link from a note…"), from_picked, [Question(tr("Link from which note?"), sources)])
