"""Sets of files: finding them, counting what they use, and moving them by an edited list."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import msgspec

from vaulttui.common.errors import NotFound
from vaulttui.common.paths import fold
from vaulttui.common.text import nearest, some_of
from vaulttui.common.translation import tr
from vaulttui.edit.draft import Draft
from vaulttui.refactorings.move_batch import MoveBatch
from vaulttui.requests.builtin.edited_list import as_list_to_edit, moves_in_list
from vaulttui.requests.file_choice import chosen_files
from vaulttui.requests.refactoring import Refactoring
from vaulttui.search.counts import Usage, key_usages, tag_usages, types_of, value_usages
from vaulttui.search.search import Search
from vaulttui.syntax.yaml.values import value_of
from vaulttui.vault.index.vocabulary import items_in
from vaulttui.workspace.workspace import Workspace

__all__ = ["Search", "as_list_to_edit"]


class Overview(NamedTuple):
    subject: str  # "tags", "properties" or "values".
    rows: list[dict[str, object]]
    warnings: list[str]


def found_file(workspace: Workspace, search: Search, path: str, keys: Sequence[str] = ()) -> dict[str, object]:
    """As JSON has it."""
    found: dict[str, object] = {"path": path, "lines": search.lines(path)}
    if keys:
        properties = workspace.model.document(path).properties
        values = {key: value_of(properties, key) for key in keys}
        found["properties"] = msgspec.json.decode(msgspec.json.encode(values))  # JSON has no `.inf` or `.nan`.
    return found


def value_text(workspace: Workspace, path: str, key: str) -> str:
    """For a column."""
    return ", ".join(filter(None, items_in(value_of(workspace.model.document(path).properties, key))))


def _counted_files(workspace: Workspace, where: str | None, hidden: set[str]) -> tuple[set[str], list[str]]:
    """The files that an overview counts, and what it has to say of those that it cannot."""
    catalogue = workspace.model.catalogue
    paths, warnings = set(catalogue.paths), []
    if where is not None:
        search = workspace.search(where)
        paths, warnings = set(search.paths()), search.warnings()
    paths -= hidden
    if unread := sorted(paths & catalogue.doubtful):
        warnings.append(
            tr("Not counted in full, since they cannot be read (see the audit): {names}", names=some_of(unread))
        )
    return paths, warnings


def _row(usage: Usage) -> dict[str, object]:
    return {"name": usage.name, "notes": len(usage.paths)}


def tags_overview(workspace: Workspace, where: str | None = None, hidden: set[str] | None = None) -> Overview:
    paths, warnings = _counted_files(workspace, where, hidden or set())
    return Overview("tags", list(map(_row, tag_usages(workspace.model, paths))), warnings)


def properties_overview(
    workspace: Workspace, key: str | None, where: str | None = None, hidden: set[str] | None = None
) -> Overview:
    """Of every key or, given one, of its values."""
    model = workspace.model
    paths, warnings = _counted_files(workspace, where, hidden or set())
    keys = key_usages(model, paths)
    if key is None:
        return Overview("properties", [_row(usage) | {"types": types_of(model, usage)} for usage in keys], warnings)
    names = [fold(usage.name) for usage in keys]
    if fold(key) not in names:
        raise NotFound(tr("No note has the property {key}.", key=repr(key)), nearest(key, names).strip())
    return Overview("values", list(map(_row, value_usages(model, key, paths))), warnings)


def files_to_change(workspace: Workspace, query: str) -> tuple[list[str], list[str]]:
    """As `--where` selects them for a write, with its warnings."""
    with workspace.lock:
        draft = Draft(workspace.root, lambda: workspace.model, None, workspace.files_with_finding)
        return chosen_files(draft, query), list(map(str, draft.log.warnings))


def moves_by_list(paths: Sequence[str], edited: bytes, options: Mapping[str, Any]) -> Refactoring:
    return MoveBatch(moves_in_list(paths, edited), **options)
