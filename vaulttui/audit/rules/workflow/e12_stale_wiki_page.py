"""A wiki page was last verified too long ago.

That is over 90 days since `verified`, in `wiki/`. `f` sets it to today, and `p` to another date.
"""

from collections.abc import Iterator
from datetime import date

from vaulttui.audit import fixes
from vaulttui.audit.finding import Finding, RuleInfo, exact_paths
from vaulttui.audit.rule import Example
from vaulttui.audit.rules.workflow._age import Age, AgeRule
from vaulttui.common.paths import is_under
from vaulttui.common.translation import phrase, tr
from vaulttui.requests.offers import Offer, Question
from vaulttui.syntax.yaml.values import Properties, word


class TimeUnverified(Age, frozen=True):
    def sentence(self) -> str:
        """Say how many days ago the wiki page was last verified."""
        return tr("It was last verified {days} days ago", days=self.days)


class StaleWikiPage(AgeRule):
    info = RuleInfo(
        code="E12",
        error_type="wiki_stale",
        severity="Warning",
        priority="P1",
        title=phrase("Stale wiki pages"),
        importance=phrase("Nobody has confirmed lately that it is still true."),
        runs_everywhere=False,
    )
    examples = (
        Example(
            files={"wiki/Kiln.md": "---\ntype: wiki\nverified: 2020-01-01\n---\n"},
            json_fields="days",
            fixes=("fix", "pick", "move", "delete"),
            answers={"pick": "2999-01-01", "move": "notes/"},
            profile="inbox-notes",
        ),
    )
    date_key = "verified"
    detail_type = TimeUnverified

    def applies(self, path: str, properties: Properties) -> bool:
        """Tell whether the note is a wiki page: in the wiki folder, and of the type `wiki`."""
        return is_under(path, self.profile.layout.wiki) and word(properties, "type") == "wiki"

    def days_allowed(self) -> int:
        """Give how many days a wiki page may go unverified, by the settings."""
        return self.context.settings.days.wiki

    def fixes(self, findings: list[Finding]) -> Iterator[Offer]:
        """Offer to set `verified` to today or another date, or to move or delete the pages."""
        today, key = str(date.today()), self.date_key
        yield Offer("fix", tr("Mark as verified today"), lambda: fixes.SetProperty(key, today, exact_paths(findings)))
        yield fixes.offer_to_set_date(
            key, findings, Question(tr("A value for {key}", key=key), is_free=True, initial=lambda: today)
        )
        yield fixes.offer_to_move(self.model, findings)
        yield fixes.offer_to_delete(findings)
