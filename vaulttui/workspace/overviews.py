"""Count the notes that use each tag, property and value."""

from collections.abc import Collection
from typing import Any, NamedTuple

from vaulttui.common.errors import NotFound
from vaulttui.common.paths import fold
from vaulttui.common.text import nearest, some_of
from vaulttui.common.translation import tr
from vaulttui.search.counts import Usage, key_usages, tag_usages, types_of, value_usages
from vaulttui.workspace.found_files import FoundFiles
from vaulttui.workspace.live import LiveVault


class Overview(NamedTuple):
    subject: str  # "tags", "properties" or "values".
    rows: list[dict[str, Any]]  # Each has `name` and `notes`, and a property's has `types`. The most used come first.
    warnings: list[str]


def tags_overview(live: LiveVault, where: str | None, without: Collection[str]) -> Overview:
    """Count the notes that have each tag, among the files that the search `where` selects, less those `without`."""
    paths, warnings = _counted_files(live, where, without)
    return Overview("tags", list(map(_row, tag_usages(live.model, paths))), warnings)


def properties_overview(live: LiveVault, key: str | None, where: str | None, without: Collection[str]) -> Overview:
    """Count the notes that have each property or, given a key, each of its values.

    Raise `NotFound` if no counted note has that key.
    """
    model = live.model
    paths, warnings = _counted_files(live, where, without)
    keys = key_usages(model, paths)
    if key is None:
        return Overview("properties", [_row(usage) | {"types": types_of(model, usage)} for usage in keys], warnings)
    names = [fold(usage.name) for usage in keys]
    if fold(key) not in names:
        raise NotFound(tr("No note has the property {key}.", key=repr(key)), nearest(key, names).strip())
    return Overview("values", list(map(_row, value_usages(model, key, paths))), warnings)


def _counted_files(live: LiveVault, where: str | None, without: Collection[str]) -> tuple[set[str], list[str]]:
    """Choose the files to count, and warn of those that cannot be read."""
    catalogue = live.model.catalogue
    paths, warnings = set(catalogue.paths), []
    if where is not None:
        found = FoundFiles(live, where)
        paths, warnings = set(found.paths), list(found.warnings)
    paths.difference_update(without)
    if unread := sorted(paths & catalogue.doubtful):
        warnings.append(
            tr("Not counted in full, since they cannot be read (see the audit): {names}", names=some_of(unread))
        )
    return paths, warnings


def _row(usage: Usage) -> dict[str, object]:
    """Make an overview's row for a tag, a key or a value: its name, and how many notes have it."""
    return {"name": usage.name, "notes": len(usage.paths)}
