"""What a rule declares. Each is one file of `rules/`, whose name starts with its code."""

from collections.abc import Callable, Iterable, Iterator
from datetime import date
from functools import cache
from typing import ClassVar, Literal, NamedTuple

from vaulttui.audit.context import AuditScope, ResolvedLinks
from vaulttui.audit.finding import Detail, Finding, RuleInfo
from vaulttui.common.plugins import declared_in
from vaulttui.requests.offers import Offer
from vaulttui.requests.request import Request
from vaulttui.syntax.document import Document, Reference
from vaulttui.vault.config.settings import rule_codes, rule_modules
from vaulttui.vault.index.resolver import Resolution
from vaulttui.vault.model import Delta, Model

FileKind = Literal[
    "readable notes",
    "notes with no properties",
    "attachments",
    "files with doubtful links",
    "files with queries",
    "all files",
    "none",
]


class Related(NamedTuple):
    """Other files that bear on a finding, each with a remark."""

    heading: str
    files: list[tuple[str, str]]


class Hint(NamedTuple):
    """What a row of Triage says of a finding's fix."""

    trust: Literal["sure", "likely", "unknown", "unwritten"]  # The last is for a note that is merely not written yet.
    text: str = ""


class Rule:
    """One is made for each audit, so it may keep a tally."""

    info: ClassVar[RuleInfo]
    # Beside the file itself: where its links lead, or that and what links to it. For a tally, extend `affected`.
    depends_on: ClassVar[Literal["file", "links", "backlinks"]] = "file"
    looks_at: ClassVar[FileKind] = "readable notes"  # Which files `check` gets.
    has_hints: ClassVar[bool] = False
    weighs_each_link: ClassVar[bool] = False  # Otherwise the findings of one cause have one hint.

    def __init__(self, scope: AuditScope) -> None:
        self.scope, self.model, self.profile = scope, scope.model, scope.profile

    # Checking

    def check(self, path: str, document: Document) -> Iterable[Finding]:
        return ()

    def check_vault(self) -> Iterable[Finding]:
        """The findings that belong to no file of the model. It is asked after every change, so it must be quick."""
        return ()

    def affected(self, delta: Delta) -> set[str]:
        """The files to check again, beside those that changed. It sees every change, before any is checked."""
        if self.depends_on == "links":
            return delta.relinked
        if self.depends_on == "backlinks":
            return delta.relinked | delta.backlinked
        return set()

    # Reporting

    def elaborated(self, finding: Finding) -> Detail:
        """The detail with what is too slow to work out for a finding that is not shown."""
        return finding.detail

    def with_suggestions(self, finding: Finding) -> Detail:
        """As `elaborated`, for `--suggest`."""
        return self.elaborated(finding)

    @classmethod
    def headline(cls, count: int) -> str | None:
        """A line for the report's header, when it has findings."""
        return None

    def related(self, findings: list[Finding]) -> Related | None:
        return None

    def is_unwritten(self, finding: Finding) -> bool:
        """Tell whether a finding is a link to a note that is merely not written yet. It costs less than a `hint`."""
        return False

    def hint(self, finding: Finding) -> Hint:
        """It is asked for behind the list, and so may be slow."""
        return Hint("unknown")

    # Fixing

    def offers(self, findings: list[Finding]) -> Iterable[Offer]:
        """The fixes for some of its findings, beside accepting them. They may be a hundred thousand."""
        return ()

    def sure_fix(self, findings: list[Finding]) -> Offer | None:
        """The fix for those that need no second look, which may be applied beside other rules' own."""
        return None

    def automatic_fix(self, findings: list[Finding]) -> Request | None:
        """What `audit --fix` does with those that are auto-fixable."""
        return None

    def urgent_offer(self, open_findings: Callable[[str], list[Finding]]) -> Offer | None:
        """A fix that the app announces unasked. `open_findings` gives this rule's in a file."""
        return None


class LinkRule(Rule):
    """A rule about the links that are broken, ambiguous or have a subpath."""

    depends_on = "links"
    looks_at: ClassVar[FileKind] = "files with doubtful links"

    def check_link(self, source: str, link: Reference, resolution: Resolution) -> Finding | None:
        raise NotImplementedError

    def links_in(self, path: str) -> ResolvedLinks:
        return self.scope.doubtful_links(path)

    def check(self, path: str, document: Document) -> Iterator[Finding]:
        for link, resolution in self.links_in(path):
            if finding := self.check_link(path, link, resolution):
                yield finding


def is_placeholder(link: Reference, text: str) -> bool:
    """Whether a template fills in this part of a link."""
    # The closing mark may lie past a `|` or a `#`, and so outside the text. In `[a](<% b %>)` the `<` does.
    return "{{" in text or "<%" in text or (text.startswith("%") and "angle" in link.wrappers)


@cache
def rule_type(code: str) -> type[Rule]:
    """Only its own file is loaded."""
    (kind,) = declared_in(rule_modules()[code], Rule)
    assert kind.info.code == code, f"{kind.__module__} must be named after {kind.info.code}"
    return kind


def rule_types() -> dict[str, type[Rule]]:
    """By code, in the order of a report."""
    found = map(rule_type, rule_codes())
    return {kind.info.code: kind for kind in sorted(found, key=lambda kind: kind.info.rank)}


def new_scope(model: Model, today: date) -> AuditScope:
    return AuditScope(model, today, [kind.info for kind in rule_types().values()])
