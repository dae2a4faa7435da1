"""All that is shown about the chosen findings."""

import msgspec

from vaulttui.audit.finding import Finding
from vaulttui.guidance.fixes import offers_for
from vaulttui.guidance.offers import Offer
from vaulttui.guidance.reading import ExcerptLine, excerpt, notes_with_rarer_spelling
from vaulttui.workspace import Workspace


class Detail(msgspec.Struct):
    findings: list[Finding]
    is_mixed: bool  # Of several rules.
    offers: list[Offer]
    lines: list[ExcerptLine]
    pair: tuple[str, str] | None  # An original and its copy, to compare.
    related: list[tuple[str, str]]  # Other files that bear on it, each with a remark.


def detail_of(workspace: Workspace, findings: list[Finding], around: int) -> Detail:
    first = findings[0]
    is_one_target = first.code == "E4" and all(finding.cause == first.cause for finding in findings)
    others = workspace.suggester.of(first.text("target"))[1:] if is_one_target else []
    suggestions = [(found.path, found.why()) for found in others]
    if first.code == "E9":
        suggestions = [(path, "") for path in notes_with_rarer_spelling(workspace, first)]
    is_mixed = any(finding.code != first.code for finding in findings)
    return Detail(
        findings,
        is_mixed,
        offers_for(workspace, findings),
        excerpt(workspace, first, around),
        comparable(findings),
        suggestions,
    )


def comparable(findings: list[Finding]) -> tuple[str, str] | None:
    """The original and its copy, if the findings are about one such pair."""
    other = findings[0].text("original") or findings[0].text("other") if len(findings) == 1 else ""
    return (other, findings[0].path) if other else None
