"""Group findings into a tree, by rule and cause or by file, and keep it current as findings come and go."""

from collections import Counter
from collections.abc import Iterable
from itertools import chain

import msgspec

from vaulttui.audit.finding import Finding, RuleInfo
from vaulttui.audit.suggesting_rule import Hint
from vaulttui.search.plain_words import is_plain
from vaulttui.vault.config.accepted_findings import Accepted, FindingId
from vaulttui.views.findings.filter import StartSearch, finding_filter
from vaulttui.views.findings.hints import Hints

RowKey = tuple[str, ...] | FindingId
_NO_HINTS = Hints()
_UNWRITTEN = "unwritten"
_BY_TRUST = {"sure": 0, "likely": 1, "unknown": 2, "unwritten": 3}


class TriageView(msgspec.Struct, frozen=True):
    """Say which findings Triage shows, and how they are grouped."""

    words: str = ""
    by_file: bool = False
    accepted: bool = False
    files: frozenset[str] | None = None  # Those that Notes sent.

    @property
    def is_filtered(self) -> bool:
        """Tell whether the findings are narrowed, by typed text or to a set of files."""
        return bool(self.words) or self.files is not None

    @property
    def is_a_search(self) -> bool:
        """Tell whether the filter is a query. If so, any change to the vault may change which files it takes."""
        return not is_plain(self.words)


class FindingRow:
    """Stand for one node of the tree: a rule, a cause or a file with findings under it, or one finding."""

    __slots__ = (
        "_findings",
        "_order",
        "children",
        "count",
        "depth",
        "finding",
        "hint",
        "key",
        "parent",
        "rule",
        "size",
    )

    def __init__(self, key: RowKey, parent: "FindingRow | None") -> None:
        self.key, self.parent = key, parent
        self.finding: Finding | None = None  # Set on a finding's own row.
        self.depth: int = parent.depth + 1 if parent else -1
        self.children: dict[RowKey, FindingRow] = {}
        self.rule: RuleInfo | None = None  # Set on a rule's own row.
        self.hint: Hint | None = None  # Set on the rows below a rule's or a file's.
        self.count = 0
        self.size = 0  # A rule's count when it was first shown, so that it keeps its place while it is worked through.
        self._order: list[FindingRow] | None = None
        self._findings: list[Finding] | None = None

    @property
    def is_group(self) -> bool:
        """Tell whether the row can be opened. A cause with one finding is shown as that finding, and cannot."""
        return self.finding is None and (self.count > 1 or self.depth == 0)

    @property
    def holds_unwritten(self) -> bool:
        """Tell whether this is the row that gathers the links to notes that are not written yet."""
        if self.depth != 0 or not isinstance(self.key, tuple):
            return False
        kind, _code = self.key
        return kind == _UNWRITTEN

    @property
    def top(self) -> "FindingRow":
        """Return the top-level row that this one is under, or itself."""
        if self.depth > 0 and self.parent:
            return self.parent.top
        return self

    @property
    def first(self) -> Finding:
        """Return the first finding at or under this row."""
        return self.finding or self.ordered()[0].first

    def ordered(self) -> list["FindingRow"]:
        """Return the children in the order in which they are shown."""
        if self._order is None:
            self._order = sorted(self.children.values(), key=FindingRow._rank)
        return self._order

    def _rank(self) -> tuple[object, ...]:
        """Return the sort key among siblings: rules by priority, causes by how sure their fix is, and then by size."""
        if self.finding:
            return _BY_TRUST["unknown"], -1, (1, self.finding.order)
        if self.rule:
            return self.rule.priority, self.holds_unwritten, -self.size, self.rule.rank
        if self.hint:
            return _BY_TRUST[self.hint.trust], -self.count, (0, self.key)
        return -self.count, self.key

    def findings(self) -> list[Finding]:
        """List the findings at or under this row.

        The list is never changed afterwards, so another thread may read it.
        """
        if self.finding:
            return [self.finding]
        if self._findings is None:
            self._findings = list(chain.from_iterable(map(FindingRow.findings, self.ordered())))
        return self._findings


class GroupedFindings:
    """Hold the tree of findings for one view, and the counts for the status bar."""

    def __init__(
        self,
        findings: Iterable[Finding],
        accepted: Accepted,
        view: TriageView,
        sizes: dict[RowKey, int] | None = None,
        hints: Hints = _NO_HINTS,
        start_search: StartSearch | None = None,
    ) -> None:
        """Group the findings.

        `sizes` remembers each rule's first count, so that rules keep their order between trees.
        """
        self.view, self.hints = view, hints
        self.left: Counter[str] = Counter()  # By priority, whatever the view, less those that are not written yet.
        self.unwritten_count = 0
        self.accepted_count = 0
        self.root = FindingRow((), None)
        self._accepted = accepted
        self.filter = finding_filter(view.words, view.files, start_search)
        self.change((), findings)
        if sizes is not None and not view.by_file:
            for key, top in self.root.children.items():
                top.size = sizes.setdefault(key, top.count)
        self.root.findings()  # Sorts it all now, off the UI thread.

    @property
    def total(self) -> int:
        """Count all findings, whatever the view: open, accepted and not written yet."""
        return self.left.total() + self.unwritten_count + self.accepted_count

    def change(self, removed: Iterable[Finding], added: Iterable[Finding]) -> None:
        """Take findings out of the tree and the counts, and put others in."""
        for step, findings in ((-1, removed), (1, added)):
            for finding in findings:
                is_accepted = self._accepted.covers(finding)
                if is_accepted:
                    self.accepted_count += step
                elif self.hints.is_gathered(finding):
                    self.unwritten_count += step
                else:
                    self.left[finding.priority] += step
                if is_accepted == self.view.accepted and (not self.view.is_filtered or self.filter.admits(finding)):
                    self._count(finding, step)

    def path_to(self, finding: Finding) -> list[RowKey]:
        """List the keys of the rows that lead down to a finding."""
        if self.view.by_file:
            return [("file", finding.path), finding.identity]
        top = "rule", finding.code
        if not self.view.is_filtered and not self.view.accepted and self.hints.is_gathered(finding):
            top = _UNWRITTEN, finding.code
        if finding.cause:
            return [top, ("cause", finding.code, finding.cause), finding.identity]
        return [top, finding.identity]

    def _count(self, finding: Finding, step: int) -> None:
        """Add a finding to the rows on its path or, with a step of -1, remove it. A row that is left empty goes."""
        node, keys = self.root, self.path_to(finding)
        node.count += step
        for key in keys:
            child = node.children.get(key)
            if child is None:
                child = node.children[key] = FindingRow(key, node)
                if key is keys[-1]:
                    child.finding, child.hint = finding, self.hints.of_finding(finding)
                elif node is not self.root:
                    child.hint = self.hints.of_cause(finding)
                elif not self.view.by_file:
                    child.rule = finding.rule
            child.count += step
            node._order = node._findings = None
            if not child.count:
                del node.children[key]
            node = child

    def rows(self, opened: set[RowKey], under: FindingRow | None = None) -> list[FindingRow]:
        """List the rows that show when the groups `opened` are open, from the top or from `under`."""
        rows: list[FindingRow] = []
        children = (under or self.root).ordered()
        open_groups = [index for index, child in enumerate(children) if child.key in opened and child.is_group]
        done = 0
        for index in open_groups:
            rows += children[done : index + 1]
            rows += self.rows(opened, children[index])
            done = index + 1
        return rows + children[done:]
