"""Represent what `_meta/frontmatter-schema.md` asks of notes, for the audit, the writer and forms."""

import json
from collections.abc import Iterator, Sequence

import msgspec

from vaulttui.common.text import nearest
from vaulttui.common.translation import tr
from vaulttui.syntax.yaml.values import Properties, is_blank, key_of, parse_date

SCHEMA_FILE = "_meta/frontmatter-schema.md"
UNCHECKED_FIELD = "modified"  # Editors keep it, each in its own format.
DATE_FIELDS = ("created", "last_verified")


class Field(msgspec.Struct, frozen=True):
    name: str
    required: bool = False
    choices: list[str] = []  # Empty if any value will do.
    may_be_empty: bool = False  # Being there is enough.
    is_list: bool = False


class Violation(msgspec.Struct, frozen=True):
    field: str
    rule: str
    value: object
    allowed: list[str]
    message: str


class Schema(msgspec.Struct, frozen=True):
    types: list[str]
    domains: list[str]
    universal: dict[str, Field]
    by_type: dict[str, dict[str, Field]]  # Each holds the universal fields too, with the type's own statuses.

    def fields_for(self, note_type: object) -> list[Field]:
        """List the universal fields, and then the type's own."""
        return list(self._fields(note_type).values())

    def missing(self, properties: Properties) -> list[str]:
        """List the required fields that a note lacks."""
        return [
            field.name
            for field in self._fields(properties.get("type")).values()
            if field.required and _lacks(properties, field)
        ]

    def violations(self, properties: Properties) -> list[Violation]:
        """List values outside their enum, dates that cannot be read, and fields that the schema does not have."""
        return list(self._violations(properties))

    def _fields(self, note_type: object) -> dict[str, Field]:
        """Return a note type's fields by name. An unknown type has only those that every note has."""
        return self.by_type.get(_type_name(note_type), self.universal)

    def _violations(self, properties: Properties) -> Iterator[Violation]:
        """Yield a violation for each unknown property, value outside its choices, and date that cannot be read."""
        note_type = _type_name(properties.get("type"))
        fields = self._fields(note_type)
        for name, value in properties.items():
            field = fields.get("tags" if name.lower() == "tags" else name)
            if name == UNCHECKED_FIELD or (field and is_blank(value)):
                continue
            if field is None:
                # With no known type, a field of any type may be the right one.
                if note_type in self.by_type or not any(name in own for own in self.by_type.values()):
                    yield self._unknown(name, value, note_type)
            elif field.choices:
                for item in _items(value):
                    if not is_blank(item) and _spelling(item) not in field.choices:
                        yield not_allowed(name, item, field.choices)
            elif name in DATE_FIELDS and not parse_date(value):
                yield not_a_date(name, value)

    def _unknown(self, name: str, value: object, note_type: str) -> Violation:
        """Make the violation for a property that the schema does not have, and list those that it does."""
        names = list(self._fields(note_type))
        message = tr("{name} is not a field of the schema.", name=name)
        if note_type in self.by_type:
            message = tr("{name} is not a field of the schema for the type {type}.", name=name, type=note_type)
        message += nearest(name, names) + " " + tr("Fields: {names}.", names=", ".join(names))
        return Violation(name, "unknown_field", value, names, message)


def quote_value(value: object) -> str:
    """Quote a value for a message, cut to 80 characters."""
    text = _spelling(value)
    if isinstance(value, str):
        text = f'"{text}"'
    if len(text) > 80:
        return text[:79] + "…"
    return text


def not_allowed(name: str, value: object, choices: Sequence[str]) -> Violation:
    """Make the violation for a value outside its enum."""
    advice = nearest(_spelling(value), choices) + " " + tr("Allowed: {names}.", names=", ".join(choices))
    return Violation(
        name,
        "enum",
        value,
        list(choices),
        tr("{name} cannot be {value}.", name=name, value=quote_value(value)) + advice,
    )


def not_a_date(name: str, value: object) -> Violation:
    """Make the violation for a value that should be an ISO date."""
    return Violation(
        name,
        "date",
        value,
        [],
        tr("{name} is {value}, not a real date written as YYYY-MM-DD.", name=name, value=quote_value(value)),
    )


def _items(value: object) -> list[object]:
    """Return a list as it is, and any other value as a list of one."""
    return value if isinstance(value, list) else [value]


def _type_name(value: object) -> str:
    """Read a `type` property as a name. Return "" unless it is a text, or a list of one text."""
    if isinstance(value, list) and len(value) == 1:  # As Obsidian's list properties hold it.
        value = value[0]
    return value if isinstance(value, str) else ""


def _spelling(value: object) -> str:
    """Return a text as it is, and any other value as JSON."""
    if isinstance(value, str):
        return value
    return json.dumps(value, ensure_ascii=False)


def _lacks(properties: Properties, field: Field) -> bool:
    """Tell whether a field is absent from the properties, or is blank where it may not be."""
    key = key_of(properties, "tags") if field.name == "tags" else field.name
    return key not in properties or (is_blank(properties[key]) and not field.may_be_empty)
