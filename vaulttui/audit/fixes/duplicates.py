"""Keep one of a copy and its original."""

from collections.abc import Hashable, Sequence
from typing import Self

from vaulttui.common.errors import Invalid
from vaulttui.common.translation import tr
from vaulttui.edit.draft import Draft
from vaulttui.edit.moves.relink import delete_and_redirect
from vaulttui.requests.request import BatchPhase, Request
from vaulttui.vault.lookup import find_file, refuse_offloaded


class KeepOne(Request, tag="keep-one", frozen=True):
    """Delete a copy, and point its links at the original. With `take_copy`, the original gets the copy's content."""

    copy: str
    original: str
    take_copy: bool = False
    batch_phase = BatchPhase.REMOVE

    def title(self) -> str:
        """Word the plan's title, which says which of the two files is kept."""
        if self.take_copy:
            return tr("Replace {what} with {other}", what=self.original, other=self.copy)
        return tr("Keep {what}, not {other}", what=self.original, other=self.copy)

    def stage(self, draft: Draft) -> None:
        """Delete the copy in the draft, and point its links at the original."""
        self.stage_all(draft, [self])

    def group(self) -> Hashable:
        """Give the key that batches all requests of this class, so that links are redirected in one pass."""
        return KeepOne

    @classmethod
    def stage_all(cls, draft: Draft, requests: Sequence[Self]) -> None:
        """Delete each request's copy and point its links at its original.

        With `take_copy`, the original gets the copy's bytes first. A file that would both go and stay is refused.
        """
        kept: dict[str, str] = {}
        for request in requests:
            copy, original = (
                find_file(draft, "/" + draft.current_path(path)) for path in (request.copy, request.original)
            )
            for path in (copy, original):
                refuse_offloaded(draft, path)
            if request.take_copy:
                draft.required_files.update(map(draft.origin, (copy, original)))
                draft.replace(original, draft.bytes_of(copy))
            kept[copy] = original
        if both := kept.keys() & kept.values():
            raise Invalid(tr("{path} cannot both go and stay.", path=min(both)), tr("Name two files."))
        delete_and_redirect(draft, kept)
