"""A note has been a draft for too long.

That is over 30 days since `created`, in `notes/`. `f` sets the status to `archived`, and `p` to another.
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


class TimeAsDraft(Age, frozen=True):
    def sentence(self) -> str:
        """Say for how many days the note has been a draft."""
        return tr("It has been a draft for {days} days", days=self.days)


class StaleDraft(AgeRule):
    info = RuleInfo(
        code="E7",
        error_type="stale_draft",
        severity="Warning",
        priority="P1",
        title=phrase("Stale drafts"),
        importance=phrase("It was begun and neither finished nor put away."),
        runs_everywhere=False,
    )
    examples = (
        Example(
            files={"notes/Kiln.md": "---\ncreated: 2020-01-01\nstatus: draft\n---\n"},
            json_fields="days",
            fixes=("fix", "pick", "move", "delete"),
            answers={"pick": "evergreen", "move": "wiki/"},
            profile="inbox-notes",
        ),
    )
    date_key = "created"
    detail_type = TimeAsDraft

    def applies(self, path: str, properties: Properties) -> bool:
        """Tell whether the note is in the layout's notes folder, and has the status `draft`."""
        return is_under(path, self.profile.layout.notes) and word(properties, "status") == "draft"

    def days_allowed(self) -> int:
        """Give how many days a note may stay a draft, by the settings."""
        return self.context.settings.days.draft

    def fixes(self, findings: list[Finding]) -> Iterator[Offer]:
        """Offer to set the drafts' status to `archived` or another, or to move or delete them."""
        yield from fixes.offer_to_set_status(self.profile, findings, "archived")
        yield fixes.offer_to_move(self.model, findings)
        yield fixes.offer_to_delete(findings)
