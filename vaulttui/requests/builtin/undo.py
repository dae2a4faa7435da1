"""Reversing an operation of the history."""

from collections import Counter
from functools import partial
from typing import TYPE_CHECKING

from vaulttui.common.errors import NotFound
from vaulttui.common.translation import tr
from vaulttui.common.typed_paths import with_slashes
from vaulttui.requests.request import Request
from vaulttui.storage.store import Store
from vaulttui.vault.scan.disk_case import folded
from vaulttui.vault.selection import Exactly

if TYPE_CHECKING:  # Listing the history plans nothing.
    from vaulttui.edit.draft import Draft


class Undo(Request, tag="undo", frozen=True):
    """With no id, the newest operation that is neither an undo nor undone. Undoing an undo redoes."""

    operation_id: str | None = None
    skip: tuple[str, ...] = ()  # The files to leave as they are.

    def title(self) -> str:
        if self.operation_id:
            return tr("Undo {id}", id=self.operation_id)
        return tr("Undo the last operation")

    def stage(self, draft: "Draft") -> None:
        from vaulttui.edit.edit_filter import Reach
        from vaulttui.undo.staging.old_links import with_current_links
        from vaulttui.undo.staging.staging import stage_undo

        spellings = {typed: _spellings(draft, typed) for typed in self.skip}
        paths = draft.skipped_files.union(*spellings.values())
        reversal = Store(draft.root).reversal(
            self.operation_id, set(map(folded, paths)), partial(with_current_links, draft)
        )
        for typed, meant in spellings.items():
            if reversal.skips_used.isdisjoint(map(folded, meant)) and not any(map(draft.disk.is_file, meant)):
                raise NotFound(
                    tr("There is no file {path} to skip.", path=typed), tr("Give its path from the vault's root.")
                )
        stage_undo(draft, reversal, Reach(Exactly(paths)))
        if kept := Counter(edit.path for edit in reversal.plan.later_edits):
            draft.report["kept"] = [{"path": path, "edits": count} for path, count in sorted(kept.items())]


def _spellings(draft: "Draft", typed: str) -> tuple[str, str]:
    """The file may be gone, so it is not looked up."""
    path = with_slashes(typed).removeprefix(draft.root.as_posix() + "/").removeprefix("./").removeprefix("/")
    return path, path + ".md"
