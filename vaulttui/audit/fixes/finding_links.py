"""Find the links that some findings are about, wherever a plan's earlier steps have put them."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from datetime import date
from operator import attrgetter

from vaulttui.audit.rule import LinkRule, new_context, rule_types
from vaulttui.edit.draft import Draft
from vaulttui.edit.links.find_links import Links
from vaulttui.syntax.document import Reference
from vaulttui.vault.config.accepted_findings import FindingId
from vaulttui.vault.scan.loader import digest_of


def links_at(draft: Draft, findings: Iterable[FindingId]) -> Links:
    """Find the links that these findings are about, grouped by the path that their file has in the draft."""
    found: Links = {}
    for path, _, link in locate_links(draft, findings):
        found.setdefault(path, []).append(link)
    return found


def locate_links(draft: Draft, findings: Iterable[FindingId]) -> Iterator[tuple[str, FindingId, Reference]]:
    """Yield each finding with its file and link as the draft has them. One whose link has gone is passed over."""
    wanted: defaultdict[str, set[FindingId]] = defaultdict(set)
    for finding in findings:
        wanted[finding.path].add(finding)
    for origin in sorted(wanted):
        path = draft.current_path(origin)
        if not draft.exists(path):
            continue
        tracer = _LinkTracer(draft, origin)
        for finding, link in _scanned_links(draft, origin, wanted[origin]):
            if present := tracer.trace(link):
                yield path, finding, present


def _link_rules(draft: Draft) -> list[LinkRule]:
    """Make an instance of each rule that checks links, for the vault as it was before the draft's changes."""
    context = new_context(draft.model, date.today())
    return [kind(context) for kind in rule_types().values() if issubclass(kind, LinkRule)]


def _scanned_links(draft: Draft, origin: str, wanted: set[FindingId]) -> Iterator[tuple[FindingId, Reference]]:
    """Check the model's links of one file again, and yield those that give the wanted findings."""
    rules = [rule for rule in draft.compute_once(_link_rules) if any(rule.info.code == each.code for each in wanted)]
    seen: Counter[FindingId] = Counter()
    for rule in rules:
        for link, resolution in rule.links_in(origin):
            if finding := rule.check_link(origin, link, resolution):
                first_alike = finding.identity
                finding.nth = seen[first_alike]
                seen[first_alike] += 1
                if finding.identity in wanted:
                    yield finding.identity, link


class _LinkTracer:
    """Match the links that the model has for one file to those that the draft has."""

    def __init__(self, draft: Draft, origin: str) -> None:
        self._draft, self._path = draft, draft.current_path(origin)
        references = draft.document(self._path).references
        self._by_start = {link.start: link for link in references}
        self._alike: defaultdict[tuple[str, str], list[Reference]] = defaultdict(list)
        for link in references:
            self._alike[link.target, link.subpath].append(link)
        entry = draft.model.entry(origin)
        self._is_as_scanned = entry is not None and entry.digest == digest_of(draft.original(origin) or b"")
        self._claimed: set[int] = set()

    def trace(self, link: Reference) -> Reference | None:
        """Find where a link, as it was scanned from disk, stands after the draft's edits. None if it has gone."""
        first, last = self._draft.trace(self._path, link.start)
        untouched = None
        if self._is_as_scanned and first == last:
            untouched = self._by_start.get(first)
        if untouched and untouched.form == link.form:
            return untouched
        # The text around it was replaced, so it is the next link there that reads the same.
        others = self._alike[link.target, link.subpath]
        for index in range(bisect_left(others, first, key=attrgetter("start")), len(others)):
            other = others[index]
            if other.start <= last and other.start not in self._claimed:
                self._claimed.add(other.start)
                return other
        return None
