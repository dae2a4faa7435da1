"""Reversing an operation of the history."""

from vaulttui.changes.plan import Plan
from vaulttui.changes.store import Store
from vaulttui.planners.draft import Draft
from vaulttui.planners.request import Request


class Undo(Request, tag="undo", frozen=True):
    """With no id, the newest operation that is neither an undo nor undone. Undoing an undo redoes."""

    operation_id: str | None = None

    def title(self) -> str:
        return f"Undo {self.operation_id or 'the last operation'}"

    def plan(self, draft: Draft) -> Plan:
        return Store(draft.root).undo_plan(self.operation_id)
