"""Which operation an undo reverses, and what it is called."""

from vaulttui.common.errors import Conflict, NotFound
from vaulttui.common.translation import tr
from vaulttui.storage.history.operations import Operation
from vaulttui.storage.journal.state_folder import check_operation_id


def undo_title(operation: Operation, operations: list[Operation]) -> str:
    """After the first operation of its chain of undos that the history still has."""
    is_redo = False
    for older in operations:
        if older.operation_id == operation.undoes:
            operation, is_redo = older, not is_redo
    if is_redo:
        return tr("Redo: {title}", title=operation.title)
    return tr("Undo: {title}", title=operation.title)


def chosen_operation(operations: list[Operation], operation_id: str | None) -> Operation:
    if operation_id is None:
        for operation in operations:
            if operation.can_undo and not operation.undoes:
                return operation
        raise NotFound(tr("There is nothing to undo."), tr("`vaulttui history` lists the operations."))
    check_operation_id(operation_id)
    for operation in operations:
        if operation.operation_id != operation_id:
            continue
        if operation.undone_by:
            raise Conflict(
                tr("{id} is undone already.", id=operation_id),
                tr("`vaulttui undo {undone_by}` redoes it.", undone_by=operation.undone_by),
            )
        if not operation.can_undo:
            raise Conflict(
                tr(
                    "{id} was {outcome}, not applied, so there is nothing to undo.",
                    id=operation_id,
                    outcome=operation.outcome,
                )
            )
        return operation
    raise NotFound(tr("There is no finished operation {id}.", id=operation_id), tr("`vaulttui history` lists them."))
