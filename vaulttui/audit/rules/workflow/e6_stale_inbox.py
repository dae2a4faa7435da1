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
        """Say for how many days the note has waited in the inbox."""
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
        """Tell whether the note is unprocessed: in the inbox folder, with no status or `raw`."""
        return is_under(path, self.profile.layout.inbox) and word(properties, "status") in ("", "raw")

    def days_allowed(self) -> int:
        """Give how many days a note may wait in the inbox, by the settings."""
        return self.context.settings.days.inbox

    def fixes(self, findings: list[Finding]) -> Iterator[Offer]:
        """Offer to set the notes' status to `archived` or another, or to move or delete them."""
        yield from fixes.offer_to_set_status(self.profile, findings, "archived")
        yield fixes.offer_to_move(self.model, findings)
        yield fixes.offer_to_delete(findings)
