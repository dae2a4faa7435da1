"""Accepting findings, and taking that back."""

from collections.abc import Iterable

from vaulttui.audit.accepted import ACCEPTED_FILE, Accepted, one
from vaulttui.audit.finding import Finding
from vaulttui.language import tr
from vaulttui.planners.draft import Draft
from vaulttui.planners.request import Request


class Accept(Request, tag="accept", frozen=True):
    entries: Accepted
    take_back: bool = False

    def title(self) -> str:
        entries = self.entries
        parts = [tr("{rule} under {folder}/", rule=rule.code, folder=rule.folder) for rule in sorted(entries.rules)]
        if entries.targets:
            named = (
                repr(min(entries.targets))
                if len(entries.targets) == 1
                else tr("{count:,} note|{count:,} notes", count=len(entries.targets))
            )
            parts.append(tr("{what} as not written yet", what=named))
        if entries.findings or not parts:
            parts.append(tr("{count:,} finding|{count:,} findings", count=len(entries.findings)))
        what = ", ".join(parts)
        return tr("Stop accepting {what}", what=what) if self.take_back else tr("Accept {what}", what=what)

    def stage(self, draft: Draft) -> None:
        before = Accepted.parse(draft.read(ACCEPTED_FILE) or b"")
        after = before - self.entries if self.take_back else before | self.entries
        if after != before:
            draft.write(ACCEPTED_FILE, after.render())


def accept_each(findings: Iterable[Finding]) -> Accept:
    return Accept(Accepted(findings=frozenset(map(one, findings))))
