"""Choose the findings that a summary counts apart, as links to notes that are not written yet.

`suggestions/unwritten.py` decides which notes those are.
"""

from collections.abc import Iterable

from vaulttui.audit.finding import Finding

FEWEST_COUNTED_APART = 4  # Notes. Fewer are quicker to deal with among the broken links.


def has_enough_targets(findings: Iterable[Finding]) -> bool:
    """Tell whether so many notes are missing that it matters which of them are not written yet."""
    return len({finding.key for finding in findings if finding.unwritten_target}) >= FEWEST_COUNTED_APART


def targets_counted_apart(open_findings: Iterable[Finding], unwritten: frozenset[str]) -> frozenset[str]:
    """Pick the findings' targets that a summary counts as "not written yet", or none if there are only a few."""
    targets = unwritten.intersection(finding.unwritten_target for finding in open_findings)
    return targets if len(targets) >= FEWEST_COUNTED_APART else frozenset()
