"""Filter Triage's findings by rule, priority and plain words, or by the search language."""

import re
from collections.abc import Callable
from typing import TYPE_CHECKING

import msgspec

from vaulttui.audit.finding import Finding
from vaulttui.common.errors import VaultError
from vaulttui.common.paths import fold
from vaulttui.common.translation import tr
from vaulttui.search.plain_words import is_plain
from vaulttui.vault.config.settings import rule_codes
from vaulttui.vault.selection import EVERYWHERE, Exactly, PathContains, Selection

if TYPE_CHECKING:  # The first frame does not wait for the search.
    from vaulttui.search.search import Search

StartSearch = Callable[[str], "Search"]

_LABELS = "|".join((*rule_codes(), "P0", "P1", "P2"))
# A phrase, a group and a property match only so that they are passed over.
_LABEL = re.compile(rf'"[^"]*"|\([^()]*\)|\[[^\]]*\]|(?<!\S)(?P<label>{_LABELS})(?!\S)', re.IGNORECASE)


class FindingFilter(msgspec.Struct, frozen=True):
    """Hold what the user typed in Triage's filter, parsed."""

    labels: frozenset[str] = frozenset()  # Rule codes and priorities.
    words: tuple[str, ...] = ()  # Each is in the path or in the finding's wording.
    files: Selection = EVERYWHERE
    remark: str = ""  # Why the query is wrong, or what it could not search.

    def admits(self, finding: Finding) -> bool:
        """Tell whether a finding passes the filter."""
        if not self.labels <= {finding.code, finding.priority} or not self.files.includes(finding.path):
            return False
        if not self.words:
            return True
        wording = fold(f"{tr(finding.rule.title)} {finding.detail.sentence()}")
        return all(word in wording or PathContains(word).includes(finding.path) for word in self.words)


def _blanked_if_a_label(match: re.Match[str]) -> str:
    """Replace a matched rule code or priority with spaces, so that an error's column still fits the typed text."""
    return " " * len(match.group()) if match["label"] else match.group()


def finding_filter(typed: str, given: frozenset[str] | None, start_search: StartSearch | None) -> FindingFilter:
    """Parse the text of Triage's filter, and run its query if it has one. `given` limits it to those files."""
    labels = frozenset(match["label"].upper() for match in _LABEL.finditer(typed) if match["label"])
    rest = _LABEL.sub(_blanked_if_a_label, typed)
    if start_search is None or is_plain(rest):
        files = EVERYWHERE if given is None else Exactly(given)
        return FindingFilter(labels, tuple(fold(rest).split()), files)
    try:
        search = start_search(rest)
        paths, remark = frozenset(search.paths()), " ".join(search.warnings())
    except VaultError as error:
        paths, remark = frozenset(), str(error)
    if given is not None:
        paths &= given
    return FindingFilter(labels, (), Exactly(paths), remark=remark)
