"""Request that an operation of the history be reversed."""

from typing import TYPE_CHECKING

from vaulttui.common.translation import tr
from vaulttui.requests.request import Request
from vaulttui.storage.store import Store

if TYPE_CHECKING:  # Listing the history plans nothing.
    from vaulttui.edit.draft import Draft


class Undo(Request, tag="undo", frozen=True):
    """Reverse an operation, and keep what was written since.

    With no id, it takes the newest operation that is neither an undo nor undone. Undoing an undo redoes.
    """

    operation_id: str | None = None
    skip: tuple[str, ...] = ()  # The files to leave as they are.

    def title(self) -> str:
        """Word the plan's title: "Undo" and the operation's id, or "Undo the last operation"."""
        if self.operation_id:
            return tr("Undo {id}", id=self.operation_id)
        return tr("Undo the last operation")

    def stage(self, draft: "Draft") -> None:
        """Stage the reverse of an operation from the history, keeping later edits and leaving the files in `skip`."""
        from vaulttui.undo.staging.stage import stage_undo  # It loads the parsers, which a listing does without.

        stage_undo(draft, Store(draft.root).change_to_undo(self.operation_id), self.skip)
