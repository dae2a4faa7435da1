"""Find what a Base names: in its filters and formulas, and by its columns."""

from vaulttui.syntax.queries.bases.formula_uses import read_calls, read_formula
from vaulttui.syntax.queries.found_names import FoundNames
from vaulttui.syntax.quoted_text import QuotedText
from vaulttui.syntax.yaml.references import scanned_scalars
from vaulttui.syntax.yaml.string_positions import Keys, PlacedString, placed_strings

_VIEW_KEYS_WITH_AN_ID = ("groupBy", "image", "coordinates", "markerIcon", "markerColor")
_NOT_PROPERTIES = (b"file.", b"formula.")


def read_base(data: bytes, start: int, end: int, value: object) -> FoundNames:
    """Find what the Base in `data[start:end]` names. `value` is its loaded YAML."""
    found = FoundNames("bases")
    strings = placed_strings(data, start, end, value)
    if strings is None:
        for scalar in scanned_scalars(data, start, end):
            found.add_from_quoted(read_calls(scalar.text, "soft"), scalar)
    for string in strings or ():
        if _is_property_id(string):
            _read_property_id(found, data, string)
        elif not string.is_key:
            _read_value(found, string.wrapped(data), string.keys)
    return found


def read_invalid_base(data: bytes, start: int, end: int) -> FoundNames:
    """Find the calls that plainly name a file or a folder, in a Base that is not valid YAML."""
    found, whole = FoundNames("bases"), QuotedText(data, start, end, "block")
    found.add_from_quoted(read_calls(whole.text, "soft"), whole)
    return found


def view_names(value: object) -> list[str]:
    """List the names of a Base's views, from its loaded YAML."""
    views = value.get("views") if isinstance(value, dict) else None
    if not isinstance(views, list):
        return []
    return [str(view["name"]) for view in views if isinstance(view, dict) and view.get("name") is not None]


def _is_property_id(string: PlacedString) -> bool:
    """Tell whether a string stands where a Base expects a property's id, such as `note.cone`."""
    match string.keys:
        case ("properties", str()) | ("views", int(), "columnSize" | "summaries", str()):
            return string.is_key
        case (
            ("views", int(), "order", int())
            | ("views", int(), "sort", int(), "property" | "column")
            | ("views", int(), "groupBy", "property")
        ):
            return not string.is_key
        case ("views", int(), key):
            return key in _VIEW_KEYS_WITH_AN_ID and not string.is_key
    return False


def _read_property_id(found: FoundNames, data: bytes, string: PlacedString) -> None:
    """Add to `found` the property that an id such as `note.cone` names. `file.` and `formula.` ids name none."""
    written = string.wrapped(data)
    if written.text.startswith(_NOT_PROPERTIES):
        return
    if written.text.startswith(b"note."):
        found.add_use("property", written, len(b"note."))
    else:
        found.add_use("property", written, spelling="id")


def _read_value(found: FoundNames, value: QuotedText, keys: Keys) -> None:
    """Add to `found` what a string of a Base names. Its `keys` tell a filter from a formula or a view's name."""
    match keys:
        case ("filters", *inner) | ("views", int(), "filters", *inner):
            found.add_from_quoted(read_formula(value.text, selects=inner.count("not") % 2 == 0), value)
        case ("formulas", str()):
            found.add_from_quoted(read_formula(value.text), value)
        case ("summaries", str()):
            found.add_from_quoted(read_formula(value.text, variables=("values",)), value)
        case ("views", int(), "name"):
            found.add_use("view", value)
        case _ if b"(" in value.text or b"[[" in value.text:  # A plugin's view may hold a formula anywhere.
            found.add_from_quoted(read_calls(value.text, "soft"), value)
