"""What can be seen of some findings, and done about them."""

from functools import partial
from typing import TYPE_CHECKING, NamedTuple

import msgspec

from vaulttui.audit import fixes
from vaulttui.audit.finding import Finding
from vaulttui.audit.rule import Related
from vaulttui.requests.offers import Offer
from vaulttui.requests.request import Request
from vaulttui.views.excerpt import ExcerptLine, excerpt
from vaulttui.views.findings_tree import Board, RowKey, View
from vaulttui.views.hints import FILES_A_STEP, Hints
from vaulttui.workspace.fixes import are_of_several_rules
from vaulttui.workspace.reader import live_vault
from vaulttui.workspace.workspace import Workspace

if TYPE_CHECKING:
    from vaulttui.search.search import Search


class Briefing(msgspec.Struct):
    """All that Triage shows about the chosen findings."""

    findings: list[Finding]
    is_mixed: bool  # Of several rules.
    offers: list[Offer]
    lines: list[ExcerptLine]
    pair: tuple[str, str] | None  # An original and its copy, to compare.
    related: Related | None = None
    is_early: bool = False  # The suggestions are not ready, and so there are no offers yet.
    targets: int = 0  # How many missing files they link to, if they are all broken links.


class Standing(NamedTuple):
    """What the status line says of the vault."""

    profile: str
    notes: int
    urgent_offer: Offer | None
    offloaded: list[str]  # The notes that are only in a cloud, and so not audited.


def new_board(workspace: Workspace, view: View, sizes: dict[RowKey, int], hints: Hints) -> Board:
    def start_search(query: str) -> "Search":
        from vaulttui.workspace import found_files  # The first frame does not wait for the search.

        return found_files.start_search(live_vault(workspace), query)

    return Board(live_vault(workspace).audit, live_vault(workspace).accepted, view, sizes, hints, start_search)


def standing(workspace: Workspace) -> Standing:
    audit = live_vault(workspace).audit

    def open_findings(code: str, path: str) -> list[Finding]:
        return [
            each
            for each in audit.of_file(path)
            if each.code == code and not live_vault(workspace).accepted.covers(each)
        ]

    offers = (rule.urgent_offer(partial(open_findings, code)) for code, rule in audit.rules.items())
    urgent_offer = next(filter(None, offers), None)
    return Standing(
        audit.scope.profile.name,
        live_vault(workspace).model.note_count,
        urgent_offer,
        live_vault(workspace).model.offloaded(),
    )


def audit_warnings(workspace: Workspace) -> list[str]:
    return live_vault(workspace).audit.scope.warnings


def briefing(workspace: Workspace, findings: list[Finding], lines_around: int, *, can_wait: bool = False) -> Briefing:
    """With `can_wait`, it comes without its offers rather than read the whole vault for them."""
    first = findings[0]
    shown = Briefing(
        findings,
        are_of_several_rules(findings),
        [],
        excerpt(live_vault(workspace).model, first, lines_around),
        comparable(findings),
    )
    if first.rule.accepts_targets and not shown.is_mixed:
        shown.targets = len({finding.key for finding in findings})
    if can_wait and _needs_much_reading(workspace, findings):
        shown.is_early = True
        return shown
    shown.offers = workspace.fixes(findings)
    if not shown.is_mixed and not live_vault(workspace).accepted.covers(first):
        shown.related = live_vault(workspace).audit.rules[first.code].related(findings)
    return shown


def _needs_much_reading(workspace: Workspace, findings: list[Finding]) -> bool:
    audit = live_vault(workspace).audit
    if live_vault(workspace).accepted.covers(findings[0]) or not any(
        audit.rules[each.code].has_hints for each in findings
    ):
        return False
    return audit.scope.suggester.index.files_behind > FILES_A_STEP


def comparable(findings: list[Finding]) -> tuple[str, str] | None:
    """The original and its copy, if the findings are about one such pair."""
    if len(findings) == 1 and (original := findings[0].detail.compared_with()):
        return original, findings[0].path
    return None


def content_of(workspace: Workspace, path: str) -> bytes:
    return live_vault(workspace).model.content_of(path)


def accept_all_of(findings: list[Finding]) -> Request:
    return fixes.accept_each(findings)


def automatic_fixes(workspace: Workspace, findings: list[Finding]) -> Request:
    requests = []
    for code, rule in live_vault(workspace).audit.rules.items():
        if request := rule.automatic_fix([each for each in findings if each.code == code and each.is_auto_fixable]):
            requests.append(request)
    return fixes.together(requests)
