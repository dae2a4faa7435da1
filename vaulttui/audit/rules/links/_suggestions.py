"""What the rules with suggestions share: how those are reported, shown on a row, and applied."""

from collections import defaultdict
from collections.abc import Iterator

import msgspec

from vaulttui.audit import fixes
from vaulttui.audit.finding import Detail, Finding, identities
from vaulttui.audit.rule import Hint, LinkRule, Related
from vaulttui.audit.suggestions.ranking import Suggestion, best_of
from vaulttui.common.translation import tr
from vaulttui.requests.offers import Offer, nothing_to_do, sure_offer
from vaulttui.requests.request import Request

# With more causes than this, or links that are weighed one by one, the sure ones are looked for only on the key.
_MOST_CAUSES, _MOST_LINKS = 300, 3000
Repair = tuple[list[Finding], Suggestion]


class SuggestingDetail(Detail, frozen=True, kw_only=True):
    suggestions: list[Suggestion] | None = None  # None unless they were asked for.

    def advice(self) -> list[str]:
        lines = []
        for each in self.suggestions or ():
            if each.is_sure:
                lines.append(tr("Surely: {path} ({why})", path=each.place, why=each.why()))
            else:
                lines.append(tr("Perhaps: {path} ({why})", path=each.place, why=each.why()))
        return lines

    def json(self) -> dict[str, object]:
        fields = super().json()
        if self.suggestions is not None:
            fields["suggestions"] = [each.json() for each in self.suggestions]
        return fields


class SuggestingRule(LinkRule):
    """A rule whose findings have a `SuggestingDetail`."""

    has_hints = True

    def suggestions(self, finding: Finding) -> list[Suggestion]:
        raise NotImplementedError

    def repointing(self, findings: list[Finding], suggestion: Suggestion) -> Request:
        raise NotImplementedError

    def name_of(self, suggestion: Suggestion, finding: Finding) -> str:
        """As short as tells it from what the link says now."""
        return suggestion.name

    def with_suggestions(self, finding: Finding) -> Detail:
        return msgspec.structs.replace(finding.detail_as(SuggestingDetail), suggestions=self.suggestions(finding))

    def hint(self, finding: Finding) -> Hint:
        if best := best_of(self.suggestions(finding)):
            return Hint("sure" if best.is_sure else "likely", self.name_of(best, finding))
        return Hint("unknown")

    def related(self, findings: list[Finding]) -> Related:
        others = [each for each in self.shared_suggestions(findings) if not each.is_ahead]
        return Related(tr("It may also be:"), [(each.place, each.why()) for each in others])

    def shared_suggestions(self, findings: list[Finding]) -> list[Suggestion]:
        """None unless the findings have one cause, and the same best suggestion."""
        if any(finding.cause != findings[0].cause for finding in findings) or self.are_too_many(findings):
            return []
        first = self.suggestions(findings[0])
        if not self.weighs_each_link:
            return first
        if all(_first_place(self.suggestions(finding)) == _first_place(first) for finding in findings[1:]):
            return first
        return []

    def mending(self, findings: list[Finding]) -> Iterator[Offer]:
        """The suggestion of one row, or else those that are sure."""
        if best := best_of(self.shared_suggestions(findings)):
            name = self.name_of(best, findings[0])
            if self.info.counts_links:
                label = tr("Point it at {name}|Point all {count:,} links at {name}", count=len(findings), name=name)
            else:
                label = tr("Point it at {name}|Point all {count:,} uses at {name}", count=len(findings), name=name)
            yield Offer("fix", label, lambda: self.repointing(findings, best), note=best.why())
        elif offer := self.sure_fix(findings):
            yield offer

    def sure_fix(self, findings: list[Finding]) -> Offer | None:
        if self.are_too_many(findings):
            return sure_offer(lambda: self.repaired(self._sure_repairs(findings)), [])
        if repairs := self._sure_repairs(findings):
            covers = identities(finding for group, _ in repairs for finding in group)
            return sure_offer(lambda: self.repaired(repairs), covers)
        return None

    def are_too_many(self, findings: list[Finding]) -> bool:
        if self.weighs_each_link:
            return len(findings) > _MOST_LINKS
        return len({finding.cause for finding in findings}) > _MOST_CAUSES

    def _sure_repairs(self, findings: list[Finding]) -> list[Repair]:
        groups: defaultdict[Suggestion, list[Finding]] = defaultdict(list)
        for finding in findings:
            best = best_of(self.suggestions(finding))
            if best and best.is_sure:
                groups[best].append(finding)
        return [(group, best) for best, group in groups.items()]

    def repaired(self, repairs: list[Repair]) -> Request:
        if not repairs:
            raise nothing_to_do()
        count = sum(len(group) for group, _ in repairs)
        title = tr("Mend {count:,} link|Mend {count:,} links", count=count)
        return fixes.together([self.repointing(*repair) for repair in repairs], title)


def _first_place(suggestions: list[Suggestion]) -> tuple[str, bool] | None:
    if not suggestions:
        return None
    return suggestions[0].place, suggestions[0].is_ahead
