"""Read and render the searches that the user has saved by name. They are kept in the vault, to follow its renames."""

import msgspec

from vaulttui.common.errors import SettingsError
from vaulttui.common.translation import tr
from vaulttui.syntax.settings.table import SEARCHES_FILE
from vaulttui.syntax.spans import BOM

_VERSION = 1


class Arrangement(msgspec.Struct, frozen=True, omit_defaults=True):
    """Say which columns a search's results show, and how they are sorted.

    A column is `modified`, `size`, or a dot and a key. The order is one of those, `name`, or none for the path.
    """

    columns: tuple[str, ...] = ()
    sort: str = ""
    reverse: bool = False


class SavedSearch(Arrangement, frozen=True, kw_only=True):
    name: str
    query: str


class _File(msgspec.Struct):
    version: int
    searches: list[SavedSearch] = []


def parse_searches(data: bytes) -> list[SavedSearch]:
    """Read the saved searches from their JSON file's bytes. Raise `SettingsError` if it is invalid or too new."""
    if not data.removeprefix(BOM).strip():
        return []
    try:
        stored = msgspec.json.decode(data.removeprefix(BOM), type=_File)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise SettingsError(tr("{path} cannot be read: {cause}.", path=SEARCHES_FILE, cause=error)) from error
    if stored.version > _VERSION:
        raise SettingsError(tr("{path} is from a later vaulttui.", path=SEARCHES_FILE), tr("Upgrade to open it."))
    return stored.searches


def render_searches(searches: list[SavedSearch]) -> bytes:
    """Make the bytes of the saved searches' file: indented JSON, sorted by name."""
    in_order = sorted(searches, key=lambda search: search.name)
    return msgspec.json.format(msgspec.json.encode(_File(_VERSION, in_order))) + b"\n"
