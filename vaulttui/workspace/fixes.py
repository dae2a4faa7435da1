"""List the fixes that the rules offer for some findings."""

from collections.abc import Iterator
from contextlib import suppress

import msgspec

from vaulttui.audit import fixes
from vaulttui.audit.finding import Finding
from vaulttui.audit.rule import AutomaticOffer
from vaulttui.common.errors import Invalid
from vaulttui.common.translation import tr
from vaulttui.requests.offers import Offer, nothing_to_do, sure_offer
from vaulttui.requests.request import Request
from vaulttui.workspace.live import LiveVault


def are_of_several_rules(findings: list[Finding]) -> bool:
    return any(finding.rule is not findings[0].rule for finding in findings)


def offers_for(live: LiveVault, findings: list[Finding]) -> list[Offer]:
    """List the fixes on offer for some findings, and the offers to accept them or to stop accepting them.

    Findings of several rules get only the fixes whose suggestion is sure.
    """
    if not findings:
        return []
    if live.accepted.covers(findings[0]):
        return [fixes.offer_to_stop_accepting(live.accepted, findings)]
    offers = list(fixes.offer_to_accept(findings, lambda: _open_findings(live)))
    if are_of_several_rules(findings):
        offers = [*_sure_offers(live, findings), *offers]
    else:
        offers = [*live.audit.rules[findings[0].code].fixes(findings), *offers]
    subject = _subject_of(findings)
    return [msgspec.structs.replace(offer, about=offer.about or subject) for offer in offers]


def sure_request(live: LiveVault, findings: list[Finding]) -> Request | None:
    """Make one request for the findings that have a sure suggestion, or return `None` if none has."""
    with suppress(Invalid):  # None of them is sure.
        for offer in _sure_offers(live, findings):
            return offer.request()
    return None


def automatic_request(live: LiveVault, findings: list[Finding]) -> Request:
    """Make the request of `audit --fix`: all that the rules can do about these findings with no questions."""
    requests = []
    for rule in live.audit.rules.values():
        if fixable := [each for each in findings if each.rule is rule.info and each.is_auto_fixable]:
            offers = rule.fixes(fixable)
            requests += [offer.automatic_request() for offer in offers if isinstance(offer, AutomaticOffer)]
    return fixes.together(requests)


def _sure_offers(live: LiveVault, findings: list[Finding]) -> Iterator[Offer]:
    """Yield one offer that mends every rule's findings with a sure suggestion, or nothing if there are none."""
    rules = live.audit.suggesting_rules.values()
    found = (rule.sure_fix([each for each in findings if each.rule is rule.info]) for rule in rules)
    offers = list(filter(None, found))

    def combine() -> Request:
        """Join the rules' sure fixes into one request. Raise `Invalid` if there are none."""
        requests = []
        for offer in offers:
            with suppress(Invalid):  # Its findings were too many to count, and none is sure.
                requests.append(offer.request())
        if not requests:
            raise nothing_to_do()
        return fixes.together(requests)

    if offers and all(offer.covers for offer in offers):
        yield sure_offer(combine, [finding for offer in offers for finding in offer.covers or ()])
    elif offers:
        yield sure_offer(combine, [])


def _subject_of(findings: list[Finding]) -> str:
    """Word what an offer acts on: the findings' files and, if they have one cause, that."""
    first = findings[0]
    files = first.path or tr("In the whole vault")
    if others := len({finding.path for finding in findings}) - 1:
        files = tr("{path} and {count:,} other file|{path} and {count:,} other files", path=files, count=others)
    if first.detail.label() and all(finding.cause == first.cause for finding in findings):
        return f"{files} · {first.detail.label()}"
    return files


def _open_findings(live: LiveVault) -> list[Finding]:
    """List the findings that are not accepted, in a report's order."""
    return sorted((each for each in live.audit if not live.accepted.covers(each)), key=lambda each: each.order)
