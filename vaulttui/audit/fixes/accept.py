"""Accept findings, or stop accepting them."""

from collections.abc import Hashable, Iterable, Sequence
from typing import Self

from vaulttui.audit.finding import Finding
from vaulttui.common.translation import tr
from vaulttui.edit.draft import Draft
from vaulttui.requests.request import BatchPhase, Request
from vaulttui.vault.config.accepted_findings import ACCEPTED_FILE, Accepted


class Accept(Request, tag="accept", frozen=True):
    """Add entries to the file of accepted findings, or with `take_back`, remove them."""

    entries: Accepted
    take_back: bool = False

    batch_phase = BatchPhase.ACCEPT

    def title(self) -> str:
        """Word the plan's title, which says what is accepted or no longer so, as in "Accept 3 findings"."""
        entries = self.entries
        parts = [tr("{rule} under {folder}/", rule=rule.code, folder=rule.folder) for rule in sorted(entries.rules)]
        if entries.targets:
            named = repr(min(entries.targets))
            if len(entries.targets) > 1:
                named = tr("{count:,} note|{count:,} notes", count=len(entries.targets))
            parts.append(tr("{what} as not written yet", what=named))
        if entries.findings or not parts:
            parts.append(tr("{count:,} finding|{count:,} findings", count=len(entries.findings)))
        what = ", ".join(parts)
        if self.take_back:
            return tr("Stop accepting {what}", what=what)
        return tr("Accept {what}", what=what)

    def stage(self, draft: Draft) -> None:
        """Add the entries to the draft's file of accepted findings, or with `take_back`, remove them from it."""
        before = Accepted.parse(draft.read(ACCEPTED_FILE) or b"")
        if self.take_back:
            after = before - self.entries
        else:
            after = before | self.entries
        if after != before:
            draft.write(ACCEPTED_FILE, after.render())

    def group(self) -> Hashable:
        """Give the key that batches the requests that accept, apart from those that stop accepting."""
        return Accept, self.take_back

    @classmethod
    def stage_all(cls, draft: Draft, requests: Sequence[Self]) -> None:
        """Merge the requests' entries, so that the file of accepted findings is rewritten only once."""
        entries = [request.entries for request in requests]
        united = Accepted(
            targets=frozenset(target for each in entries for target in each.targets),
            rules=frozenset(rule for each in entries for rule in each.rules),
            findings=frozenset(finding for each in entries for finding in each.findings),
        )
        cls(united, requests[0].take_back).stage(draft)


def accept_each(findings: Iterable[Finding]) -> Accept:
    """Make the request that accepts just these findings, and no later ones like them."""
    return Accept(Accepted(findings=frozenset(finding.identity.storable() for finding in findings)))
