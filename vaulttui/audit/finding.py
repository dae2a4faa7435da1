"""Define a finding: what a rule says of one place in the vault."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING, ClassVar, Literal, NamedTuple, TypeVar, get_args

import msgspec

from vaulttui.common.text import encode
from vaulttui.vault.config.accepted_findings import FindingId

if TYPE_CHECKING:
    from vaulttui.audit.context import AuditContext

Priority = Literal["P0", "P1", "P2"]
Severity = Literal["Critical", "Warning", "Info"]
PRIORITIES: tuple[Priority, ...] = get_args(Priority)


class RuleInfo(msgspec.Struct, frozen=True, kw_only=True, eq=False, dict=True):
    """Name and describe a rule, for reports and for Triage."""

    code: str
    error_type: str
    severity: Severity
    priority: Priority
    title: str
    importance: str  # Why it matters.
    headline: str = ""  # A line for the report's header, with `{count}`, when it has findings.
    runs_everywhere: bool = True  # If not, a profile or the settings switch it on.
    counts_links: bool = False  # A row of Triage says "3 links".
    accepts_targets: bool = False  # A finding's key is a target, which can be accepted as not written yet.

    @cached_property
    def rank(self) -> tuple[str, int, str, int]:
        """Give the key by which a report orders the rules."""
        return self.priority, get_args(Severity).index(self.severity), self.code[0], int(self.code[1:])


class Related(NamedTuple):
    """List other files that bear on a finding, each with a remark."""

    heading: str
    files: list[tuple[str, str]]


class Detail(msgspec.Struct, frozen=True, gc=False):
    """Hold what a rule found, in typed fields, and word it.

    A finding's JSON has only the fields that `in_json` names.
    """

    in_json: ClassVar[tuple[str, ...]] = ()

    def sentence(self) -> str:
        """Say what is wrong, in one line."""
        raise NotImplementedError

    def advice(self) -> list[str]:
        """List the hints that the text report prints under the finding's sentence. By default there are none."""
        return []

    def label(self) -> str:
        """Give the title of the Triage row that groups the findings with this cause. Empty to use the cause itself."""
        return ""

    def compared_with(self) -> str | None:
        """Give the file that the finding's own is a copy of, if it is one."""
        return None

    def is_auto_fixable(self) -> bool:
        """Tell whether `audit --fix` does anything about it. The rule must then yield an `AutomaticOffer`."""
        return False

    def complete(self, finding: "Finding", context: "AuditContext") -> "Detail":
        """Copy the detail with its slow fields filled in, for a finding that is about to be shown.

        By default there are none, and it is returned as it is.
        """
        return self

    def related_files(self, finding: "Finding", context: "AuditContext") -> Related | None:
        """List the other files that Triage shows beside the finding."""
        return None

    def json(self) -> dict[str, object]:
        """Give the fields that this detail adds to its finding's JSON: those that `in_json` names."""
        return {name: msgspec.to_builtins(getattr(self, name)) for name in self.in_json}


OwnDetail = TypeVar("OwnDetail", bound=Detail)


class Finding(msgspec.Struct, gc=False):
    """Hold one problem that a rule found, and where."""

    rule: RuleInfo
    path: str  # Empty for a finding about the whole vault.
    detail: Detail
    key: str = ""  # What tells it from the file's other findings of this rule.
    cause: str = ""  # Findings with one cause take one decision.
    line: int | None = None
    column: int | None = None
    nth: int = 0  # Among those with the same key.

    @property
    def code(self) -> str:
        """Give the code of the rule that found it, such as `E4`."""
        return self.rule.code

    @property
    def priority(self) -> Priority:
        """Give its rule's priority, from `P0`, the most urgent, to `P2`."""
        return self.rule.priority

    @property
    def identity(self) -> FindingId:
        """Identify it in a way that outlasts edits to other lines, for requests and for the accepted findings."""
        return FindingId(self.rule.code, self.path, self.key, self.nth)

    @property
    def id(self) -> str:
        """Hash its identity, for the `id` of its JSON."""
        return hashlib.sha256(encode(f"{self.code}\0{self.path}\0{self.key}\0{self.nth}")).hexdigest()[:16]

    @property
    def order(self) -> tuple[object, ...]:
        """Give the key by which a report orders the findings."""
        return self.rule.rank, self.path, self.line or 0, self.column or 0, self.key

    @property
    def place(self) -> str:
        """Word where it is, as `path:line:column`."""
        return self.path + "".join(f":{number}" for number in (self.line, self.column) if number)

    @property
    def unwritten_target(self) -> str | None:
        """Give the missing target of a broken link, which can be accepted as not written yet."""
        return self.key if self.rule.accepts_targets else None

    @property
    def is_auto_fixable(self) -> bool:
        """Tell whether `audit --fix` does anything about this finding."""
        return self.detail.is_auto_fixable()

    @property
    def fields(self) -> dict[str, object]:
        """Give the fields that its rule adds to its JSON."""
        return self.detail.json()

    def detail_as(self, kind: type[OwnDetail]) -> OwnDetail:
        """Give its detail, which the caller knows to be of this type."""
        assert isinstance(self.detail, kind)
        return self.detail


def identities(findings: Iterable[Finding]) -> tuple[FindingId, ...]:
    """List the findings' stable ids, by which a request names the findings that it fixes."""
    return tuple(finding.identity for finding in findings)


def by_cause(findings: Iterable[Finding]) -> list[list[Finding]]:
    """Group the findings that have one cause, and so take one decision."""
    groups: defaultdict[str, list[Finding]] = defaultdict(list)
    for finding in findings:
        groups[finding.cause].append(finding)
    return list(groups.values())


def exact_paths(findings: Iterable[Finding]) -> tuple[str, ...]:
    """List the findings' files once each, with a leading slash so that no other file of the same name is meant."""
    return tuple(dict.fromkeys("/" + finding.path for finding in findings))


def number_repeats(findings: Iterable[Finding]) -> None:
    """Set `nth` on one rule's findings, to tell apart those with the same path and key."""
    seen: Counter[tuple[str, str]] = Counter()
    for finding in findings:
        finding.nth = seen[finding.path, finding.key]
        seen[finding.path, finding.key] += 1
