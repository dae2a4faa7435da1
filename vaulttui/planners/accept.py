"""Accepting findings, and taking that back."""

from collections.abc import Iterable

from vaulttui.audit.accepted import ACCEPTED_FILE, Accepted, one
from vaulttui.audit.finding import Finding
from vaulttui.planners.draft import Draft
from vaulttui.planners.request import Request
from vaulttui.text import counted


class Accept(Request, tag="accept", frozen=True):
    entries: Accepted
    take_back: bool = False

    def title(self) -> str:
        entries = self.entries
        parts = [f"{rule.code} under {rule.folder}/" for rule in sorted(entries.rules)]
        if entries.targets:
            named = repr(min(entries.targets)) if len(entries.targets) == 1 else counted(len(entries.targets), "note")
            parts.append(f"{named} as not written yet")
        if entries.findings or not parts:
            parts.append(counted(len(entries.findings), "finding"))
        return f"{'Stop accepting' if self.take_back else 'Accept'} {', '.join(parts)}"

    def stage(self, draft: Draft) -> None:
        before = Accepted.parse(draft.read(ACCEPTED_FILE) or b"")
        after = before - self.entries if self.take_back else before | self.entries
        if after != before:
            draft.write(ACCEPTED_FILE, after.render())


def accept_each(findings: Iterable[Finding]) -> Accept:
    return Accept(Accepted(findings=frozenset(map(one, findings))))
