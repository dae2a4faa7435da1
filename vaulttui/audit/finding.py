"""A finding: what a rule says of one place."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cached_property
from typing import ClassVar, Literal, TypeVar, get_args

import msgspec

from vaulttui.common.text import encode
from vaulttui.vault.config.accepted_findings import FindingId

Priority = Literal["P0", "P1", "P2"]
Severity = Literal["Critical", "Warning", "Info"]
PRIORITIES: tuple[Priority, ...] = get_args(Priority)


class RuleInfo(msgspec.Struct, frozen=True, kw_only=True, eq=False, dict=True):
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
        """Its place in a report."""
        return self.priority, get_args(Severity).index(self.severity), self.code[0], int(self.code[1:])


class Detail(msgspec.Struct, frozen=True, gc=False):
    """What a rule found, with typed fields. A finding's JSON has only those that `in_json` names."""

    in_json: ClassVar[tuple[str, ...]] = ()

    def sentence(self) -> str:
        raise NotImplementedError

    def advice(self) -> list[str]:
        """The report's lines under the sentence."""
        return []

    def label(self) -> str:
        """What Triage calls the findings that share this one's cause, if not by that cause."""
        return ""

    def compared_with(self) -> str | None:
        """The file that the finding's own is a copy of."""
        return None

    def is_auto_fixable(self) -> bool:
        return False

    def json(self) -> dict[str, object]:
        return {name: msgspec.to_builtins(getattr(self, name)) for name in self.in_json}


OwnDetail = TypeVar("OwnDetail", bound=Detail)


class Finding(msgspec.Struct, gc=False):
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
        return self.rule.code

    @property
    def priority(self) -> Priority:
        return self.rule.priority

    @property
    def identity(self) -> FindingId:
        return FindingId(self.rule.code, self.path, self.key, self.nth)

    @property
    def id(self) -> str:
        return hashlib.sha256(encode(f"{self.code}\0{self.path}\0{self.key}\0{self.nth}")).hexdigest()[:16]

    @property
    def order(self) -> tuple[object, ...]:
        return self.rule.rank, self.path, self.line or 0, self.column or 0, self.key

    @property
    def place(self) -> str:
        return self.path + "".join(f":{number}" for number in (self.line, self.column) if number)

    @property
    def unwritten_target(self) -> str | None:
        return self.key if self.rule.accepts_targets else None

    @property
    def is_auto_fixable(self) -> bool:
        return self.detail.is_auto_fixable()

    @property
    def fields(self) -> dict[str, object]:
        """What its rule adds to its JSON."""
        return self.detail.json()

    def detail_as(self, kind: type[OwnDetail]) -> OwnDetail:
        assert isinstance(self.detail, kind)
        return self.detail


def identities(findings: Iterable[Finding]) -> tuple[FindingId, ...]:
    return tuple(finding.identity for finding in findings)


def by_cause(findings: Iterable[Finding]) -> list[list[Finding]]:
    groups: defaultdict[str, list[Finding]] = defaultdict(list)
    for finding in findings:
        groups[finding.cause].append(finding)
    return list(groups.values())


def exact_paths(findings: Iterable[Finding]) -> tuple[str, ...]:
    """With a leading slash, so that a namesake is not meant."""
    return tuple(dict.fromkeys("/" + finding.path for finding in findings))


def number_alike(findings: Iterable[Finding]) -> None:
    """Set the `nth` of one rule's findings."""
    seen: Counter[tuple[str, str]] = Counter()
    for finding in findings:
        finding.nth = seen[finding.path, finding.key]
        seen[finding.path, finding.key] += 1
