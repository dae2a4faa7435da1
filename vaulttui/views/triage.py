"""What can be seen of some findings, and done about them."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import NamedTuple

import msgspec

from vaulttui.audit import fixes
from vaulttui.audit.finding import PRIORITIES, Finding
from vaulttui.audit.rule import Related
from vaulttui.common.errors import Invalid
from vaulttui.common.translation import tr
from vaulttui.requests.offers import Offer, nothing_to_do, sure_offer
from vaulttui.requests.request import Request
from vaulttui.vault.config.accepted_findings import FindingId
from vaulttui.views.excerpt import ExcerptLine, excerpt
from vaulttui.views.findings_tree import Board, RowKey, View
from vaulttui.views.hints import FILES_A_STEP, Hints
from vaulttui.workspace.workspace import Workspace

__all__ = ["PRIORITIES", "Finding", "FindingId"]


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
    return Board(workspace.audit, workspace.accepted, view, sizes, hints, workspace.search)


def standing(workspace: Workspace) -> Standing:
    audit = workspace.audit

    def open_findings(code: str, path: str) -> list[Finding]:
        return [each for each in audit.of_file(path) if each.code == code and not workspace.accepted.covers(each)]

    offers = (rule.urgent_offer(partial(open_findings, code)) for code, rule in audit.rules.items())
    urgent_offer = next(filter(None, offers), None)
    return Standing(audit.scope.profile.name, workspace.model.note_count, urgent_offer, workspace.model.offloaded())


def audit_warnings(workspace: Workspace) -> list[str]:
    return workspace.audit.scope.warnings


def briefing(workspace: Workspace, findings: list[Finding], lines_around: int, *, can_wait: bool = False) -> Briefing:
    """With `can_wait`, it comes without its offers rather than read the whole vault for them."""
    first = findings[0]
    shown = Briefing(
        findings, _is_mixed(findings), [], excerpt(workspace.model, first, lines_around), comparable(findings)
    )
    if first.rule.accepts_targets and not shown.is_mixed:
        shown.targets = len({finding.key for finding in findings})
    if can_wait and _needs_much_reading(workspace, findings):
        shown.is_early = True
        return shown
    shown.offers = offers_for(workspace, findings)
    if not shown.is_mixed and not workspace.accepted.covers(first):
        shown.related = workspace.audit.rules[first.code].related(findings)
    return shown


def _needs_much_reading(workspace: Workspace, findings: list[Finding]) -> bool:
    audit = workspace.audit
    if workspace.accepted.covers(findings[0]) or not any(audit.rules[each.code].has_hints for each in findings):
        return False
    return audit.scope.suggester.index.files_behind > FILES_A_STEP


def _is_mixed(findings: list[Finding]) -> bool:
    return any(finding.rule is not findings[0].rule for finding in findings)


def comparable(findings: list[Finding]) -> tuple[str, str] | None:
    """The original and its copy, if the findings are about one such pair."""
    if len(findings) == 1 and (original := findings[0].detail.compared_with()):
        return original, findings[0].path
    return None


def content_of(workspace: Workspace, path: str) -> bytes:
    return workspace.model.content_of(path)


def offers_for(workspace: Workspace, findings: list[Finding]) -> list[Offer]:
    """Findings of several rules can only be accepted together, or mended where that is sure."""
    if not findings:
        return []
    if workspace.accepted.covers(findings[0]):
        return [fixes.taking_back(workspace.accepted, findings)]
    offers = list(fixes.accepting(findings, workspace.findings))
    if _is_mixed(findings):
        offers = [*_sure_across_rules(workspace, findings), *offers]
    else:
        offers = [*workspace.audit.rules[findings[0].code].offers(findings), *offers]
    subject = _subject_of(findings)
    return [msgspec.structs.replace(offer, about=offer.about or subject) for offer in offers]


def _sure_across_rules(workspace: Workspace, findings: list[Finding]) -> Iterator[Offer]:
    rules = (rule for rule in workspace.audit.rules.values() if rule.has_hints)
    found = (rule.sure_fix([each for each in findings if each.rule is rule.info]) for rule in rules)
    offers = list(filter(None, found))

    def together() -> Request:
        requests = []
        for offer in offers:
            with suppress(Invalid):  # Its findings were too many to count, and none is sure.
                requests.append(offer.request())
        if not requests:
            raise nothing_to_do()
        return fixes.together(requests)

    if offers and all(offer.covers for offer in offers):
        yield sure_offer(together, [finding for offer in offers for finding in offer.covers or ()])
    elif offers:
        yield sure_offer(together, [])


def _subject_of(findings: list[Finding]) -> str:
    """Their files and, if they have one cause, that."""
    first = findings[0]
    files = first.path or tr("In the whole vault")
    if others := len({finding.path for finding in findings}) - 1:
        files = tr("{path} and {count:,} other file|{path} and {count:,} other files", path=files, count=others)
    if first.detail.label() and all(finding.cause == first.cause for finding in findings):
        return f"{files} · {first.detail.label()}"
    return files


def accept_all_of(findings: list[Finding]) -> Request:
    return fixes.accept_each(findings)


def automatic_fixes(workspace: Workspace, findings: list[Finding]) -> Request:
    requests = []
    for code, rule in workspace.audit.rules.items():
        if request := rule.automatic_fix([each for each in findings if each.code == code and each.is_auto_fixable]):
            requests.append(request)
    return fixes.together(requests)
