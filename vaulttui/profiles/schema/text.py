"""Build the properties and the text of a schema-checked note and its companion."""

import re
from collections.abc import Mapping

from vaulttui.profiles.schema.fields import NoteFields
from vaulttui.profiles.schema.model import Schema
from vaulttui.syntax.yaml.edit.splice import pair

_FIRST_KEYS = ("type", "domain", "status", "created", "confidence", "last_verified", "maturity")


def given_tags(request: NoteFields) -> list[str]:
    """List the request's tags, trimmed, without the blank ones."""
    return [tag.strip() for tag in request.tags if tag.strip()]


def has_companion(request: NoteFields) -> bool:
    """Tell whether the request asks for a companion note beside the main one."""
    return bool(request.companion_source_path.strip() or request.companion_body.strip())


def note_properties(request: NoteFields, schema: Schema) -> dict[str, object]:
    """Build the new note's frontmatter from the request.

    `created` is today by default, and `status` is `active` if the schema allows that.
    """
    fields = {field.name: field for field in schema.fields_for(request.target_type)}
    properties = {"created": request.today, **request.frontmatter_extra}
    if "active" in fields["status"].choices:
        properties.setdefault("status", "active")
    if has_companion(request) and "source_type" not in fields:
        properties.pop("source_type", None)  # It was given for the companion.
    tags = list(dict.fromkeys(given_tags(request)))
    return {**properties, "type": request.target_type, "domain": request.target_domain, "tags": tags}


def companion_properties(request: NoteFields) -> dict[str, object]:
    """Build the frontmatter of the companion: a note of the type `source`, which points at the raw file."""
    return {
        "type": "source",
        "domain": request.target_domain,
        "status": "active",
        "created": request.today,
        "accessed": request.today,
        "source_type": request.frontmatter_extra.get("source_type") or "internal-doc",
        "url": "",
        "author": "",
        "path": request.companion_source_path.strip(),
        "tags": list(dict.fromkeys(["source", *given_tags(request)])),
    }


def body_text(body: str) -> str:
    """Normalise a body: line feeds for line ends, and no blank line at either end."""
    lines = re.split(r"\r?\n", body.removeprefix("\ufeff"))
    filled = [number for number, line in enumerate(lines) if line.strip()]
    if not filled:
        return ""
    return "\n".join(lines[filled[0] : filled[-1] + 1])


def note_text(properties: Mapping[str, object], body: str) -> str:
    """Render a whole note: frontmatter with the usual keys first, the rest sorted and `tags` last, then the body."""
    others = sorted(properties.keys() - {*_FIRST_KEYS, "tags"})
    lines = [pair(key, properties[key]) for key in (*_FIRST_KEYS, *others, "tags") if key in properties]
    return "\n".join(["---", *lines, "---", "", body_text(body), ""])
