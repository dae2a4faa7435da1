"""Offer to accept findings, whatever their rule."""

import posixpath
from collections.abc import Callable, Iterator

from vaulttui.audit.finding import Finding
from vaulttui.audit.fixes.accept import Accept, accept_each
from vaulttui.common.paths import folder_of
from vaulttui.common.translation import tr
from vaulttui.requests.offers import Offer, Option, Question
from vaulttui.requests.request import Request
from vaulttui.vault.config.accepted_findings import Accepted, UnderFolder


def offer_to_accept(findings: list[Finding], every_finding: Callable[[], list[Finding]]) -> Iterator[Offer]:
    """Offer to accept these findings, or to choose a wider scope: their rule under a folder, or every finding."""
    rules = {finding.rule for finding in findings}
    if all(rule.accepts_targets for rule in rules):
        targets = frozenset(finding.key for finding in findings)
        label = tr("Accept: not written yet|Accept all {count:,} targets: not written yet", count=len(targets))
        yield Offer("accept", label, lambda: Accept(Accepted(targets=targets)))
    else:
        label = tr("Accept it|Accept all {count:,} findings", count=len(findings))
        yield Offer("accept", label, lambda: accept_each(findings))

    def scopes() -> list[Option]:
        """List what the user may accept: these findings, their rule under a folder, or every finding."""
        these = Option("these", tr("Only this finding|Only these {count:,} findings", count=len(findings)))
        everything = Option("all", tr("All of today's findings"), tr("so that CI fails only on new ones"))
        folders = _folder_scopes(findings) if len(rules) == 1 else []
        return [these, *folders, everything]

    def accepted(scope: str) -> Request:
        """Make the request that accepts the chosen scope: "these", "all", or `/` and a folder."""
        if scope.startswith("/"):
            return Accept(Accepted(rules=frozenset({UnderFolder(findings[0].code, scope[1:])})))
        if scope == "these":
            return accept_each(findings)
        return accept_each(every_finding())

    yield Offer("accept_more", tr("Accept more or less…"), accepted, [Question(tr("Accept what?"), scopes)])


def _folder_scopes(findings: list[Finding]) -> list[Option]:
    """List the options to accept a rule under each folder that holds all the findings, and then anywhere."""
    title = tr(findings[0].rule.title)
    options = []
    folder = posixpath.commonpath([folder_of(finding.path) for finding in findings])
    while folder:
        options.append(Option(f"/{folder}", tr("{rule} under {folder}/", rule=title, folder=folder)))
        folder = folder_of(folder)
    return [*options, Option("/", tr("{rule} anywhere", rule=title))]


def offer_to_stop_accepting(accepted: Accepted, findings: list[Finding]) -> Offer:
    """Offer to remove the entries by which these findings are accepted."""
    entries = accepted.covering(findings)
    return Offer("accept", tr("Stop accepting"), lambda: Accept(entries, take_back=True))
