"""Describe what is understood of a vault's schema document, and read a property that is typed for it."""

from collections.abc import Iterator

import msgspec

from vaulttui.common.errors import Invalid
from vaulttui.common.translation import tr
from vaulttui.profiles.schema.model import SCHEMA_FILE, Field, Schema
from vaulttui.syntax.yaml.edit.source_values import typed_value


def schema_json(schema: Schema) -> dict[str, object]:
    """Describe a schema's types, domains and fields for JSON."""
    lists = {
        "types": schema.types,
        "domains": schema.domains,
        "universal": list(schema.universal.values()),
        "fields": {name: schema.fields_for(name) for name in schema.types},
    }
    return {"path": SCHEMA_FILE, **msgspec.to_builtins(lists)}


def schema_heading() -> str:
    """Word the first line of the schema's summary, which names the schema document."""
    return tr("Schema: {file}", file=SCHEMA_FILE)


def schema_sections(schema: Schema) -> Iterator[tuple[str, list[str]]]:
    """Yield a title and its rows for the fields of every note, and then for those of each type."""
    universal = list(schema.universal.values())
    yield tr("Every note"), _rows(universal)
    for name in schema.types:
        own = [field for field in schema.fields_for(name) if field.name == "status" or field not in universal]
        yield tr("Type {name}", name=name), _rows(own)


def _rows(fields: list[Field]) -> list[str]:
    """Format a line for each field: its name, whether it is required, and its choices."""
    width = max((len(field.name) for field in fields), default=0)
    return [f"  {field.name:<{width}}  {_need(field)}  {' | '.join(field.choices)}".rstrip() for field in fields]


def _need(field: Field) -> str:
    """Word whether a field is required."""
    if not field.required:
        return tr("optional")
    if field.may_be_empty:
        return tr("required, may be empty")
    return tr("required")


def typed_property(setting: str) -> dict[str, object]:
    """Read the KEY=VALUE of `--set`, in which the value is YAML."""
    key, equals, value = setting.partition("=")
    if not equals:
        raise Invalid(tr("--set {setting} has no value.", setting=setting), tr("Write --set KEY=VALUE."))
    return {key: typed_value(value)}
