"""A note has lain in the inbox for too long.

That is over 14 days since `created`, in `inbox/`, with no status or `raw`. `f` sets the status to `archived`, and `p`
to another.
"""

from collections.abc import Iterator

from vaulttui.audit import fixes
from vaulttui.audit.finding import Finding, RuleInfo
from vaulttui.audit.rule import Example
from vaulttui.audit.rules.workflow._age import Age, AgeRule
from vaulttui.common.paths import is_under
from vaulttui.common.translation import phrase, tr
from vaulttui.requests.offers import Offer
from vaulttui.syntax.yaml.values import Properties, word


class TimeInInbox(Age, frozen=True):
    def sentence(self) -> str:
        return tr("It has waited in the inbox for {days} days", days=self.days)


class StaleInbox(AgeRule):
    info = RuleInfo(
        code="E6",
        error_type="stale_inbox",
        severity="Warning",
        priority="P1",
        title=phrase("Stale inbox"),
        importance=phrase("It was captured and never worked on."),
        runs_everywhere=False,
    )
    examples = (
        Example(
            files={"inbox/Kiln.md": "---\ncreated: 2020-01-01\n---\n"},
            json_fields="days",
            fixes=("fix", "pick", "move", "delete"),
            answers={"pick": "draft", "move": "notes/"},
            profile="inbox-notes",
        ),
    )
    date_key = "created"
    detail_type = TimeInInbox

    def applies(self, path: str, properties: Properties) -> bool:
        return is_under(path, self.profile.layout.inbox) and word(properties, "status") in ("", "raw")

    def days_allowed(self) -> int:
        return self.context.settings.days.inbox

    def fixes(self, findings: list[Finding]) -> Iterator[Offer]:
        yield from fixes.offer_to_set_status(self.profile, findings, "archived")
        yield fixes.offer_to_move(self.model, findings)
        yield fixes.offer_to_delete(findings)
