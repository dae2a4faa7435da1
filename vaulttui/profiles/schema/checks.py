"""Validate the fields of a request for a schema-checked note. `files.py` checks where its files go."""

import re
from collections.abc import Iterator

from msgspec.structs import asdict, replace

from vaulttui.common.errors import CannotEdit
from vaulttui.common.paths import slugify
from vaulttui.common.text import encode
from vaulttui.common.translation import phrase, tr
from vaulttui.profiles.schema.fields import NoteFields
from vaulttui.profiles.schema.log import allowed_ops
from vaulttui.profiles.schema.model import DATE_FIELDS, Field, Schema, Violation, not_a_date, not_allowed, quote_value
from vaulttui.profiles.schema.text import body_text, companion_properties, given_tags, has_companion, note_properties
from vaulttui.syntax.yaml.edit.properties import set_property
from vaulttui.syntax.yaml.frontmatter import YamlError, read_properties
from vaulttui.syntax.yaml.values import is_blank, parse_date, strings_in

POLICIES = ("fail", "overwrite", "append")
MAX_SLUG_LENGTH = 240  # Most disks take 255 bytes for a name.

_REQUIRED = phrase("{field} is required.")
_SLUG = re.compile(r"[a-z0-9](?:[a-z0-9-]*[a-z0-9])?")
_TAG = re.compile(r"[^\W_]+(?:[-/][^\W_]+)*")
_NOT_ONE_LINE = re.compile(r"[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028\u2029]")
_NOT_UNICODE = re.compile(r"[\ud800-\udfff]")
# The properties that a request gives in fields of their own.
_OWN_FIELDS = {"type": "target_type", "domain": "target_domain", "tags": "tags"}


def is_slug(slug: str) -> bool:
    """Tell whether a text may name a note's file: a-z, 0-9 and inner hyphens, and not too long."""
    return len(slug) <= MAX_SLUG_LENGTH and bool(_SLUG.fullmatch(slug))


def required(field: str, choices: list[str], why: str = _REQUIRED, **values: object) -> Violation:
    """Make the violation for a missing field. `why` is its message, filled in from `field` and `values`."""
    message = tr(why, field=field, **values)
    if choices:
        message += " " + tr("Allowed: {names}.", names=", ".join(choices))
    return Violation(field, "required", None, choices, message)


def request_violations(request: NoteFields, schema: Schema, log: bytes) -> Iterator[Violation]:
    """Yield all that is wrong with a request. Each names a field of it, or a key of `frontmatter_extra`."""
    for name, value in asdict(request).items():
        if any(_NOT_UNICODE.search(text) for text in strings_in(value)):
            yield Violation(name, "unicode", None, [], tr("{name} holds bytes that are not UTF-8.", name=name))
            return
    yield from _slug(request.slug)
    yield from _body("artifact_body", request.artifact_body)
    yield from _tags(given_tags(request))
    yield from _properties(request, schema)
    if has_companion(request):
        yield from _line(
            "companion_source_path", request.companion_source_path, phrase("{field} is required with companion_body.")
        )
        yield from _body(
            "companion_body", request.companion_body, phrase("{field} is required with companion_source_path.")
        )
        for violation in schema.violations(companion_properties(request)):
            if violation.rule == "enum" and violation.field != "domain":
                yield replace(violation, message=tr("In the companion, {message}", message=violation.message))
    yield from _one_of("log_op", request.log_op, allowed_ops(log))
    yield from _line("log_details", request.log_details)
    if request.index_entry is None:
        yield required("index_entry", ["true", "false"])
    elif request.index_entry:
        yield from _line(
            "index_entry_text", request.index_entry_text, phrase("{field} is required when index_entry is true.")
        )
        yield from _line(
            "index_section", request.index_section, phrase("{field} is required when index_entry is true.")
        )
    yield from _one_of("overwrite_policy", request.overwrite_policy, list(POLICIES))


def _suggestion(text: str) -> str:
    """Word a hint at the slug that this text would make, if that differs."""
    slug = slugify(text)
    if slug and slug != text and text.isascii():
        return " " + tr("Try {slug}.", slug=slug)
    return ""


def _slug(slug: str) -> Iterator[Violation]:
    """Yield a violation if the slug is missing or malformed."""
    if not slug:
        yield required("slug", [])
    elif not is_slug(slug):
        rule = tr(
            "slug cannot be {slug}: a slug is up to {limit} of a-z, 0-9 and hyphens, with no hyphen at either end.",
            slug=quote_value(slug),
            limit=MAX_SLUG_LENGTH,
        )
        yield Violation("slug", "pattern", slug, [], rule + _suggestion(slug))


def _tags(tags: list[str]) -> Iterator[Violation]:
    """Yield a violation if there is no tag, and one for each tag that is not lower-case words joined by `-` or `/`."""
    if not tags:
        yield required("tags", [], phrase("{field} is required: give one or more."))
    for tag in dict.fromkeys(tags):
        if tag != tag.lower() or not _TAG.fullmatch(tag):
            message = tr("tags cannot hold {tag}: a tag is in lower case, with hyphens.", tag=quote_value(tag))
            yield Violation("tags", "pattern", tag, [], message + _suggestion(tag))


def _body(field: str, body: str, why: str = _REQUIRED) -> Iterator[Violation]:
    """Yield a violation if a note's body is empty, with the message `why`, or starts with frontmatter."""
    text = body_text(body)
    if not text:
        yield required(field, [], why)
    try:
        has_frontmatter = bool(read_properties(encode(text)))
    except YamlError:  # Prose between two rules.
        return
    if has_frontmatter:
        message = tr(
            "{field} starts with frontmatter. Give the text alone, and the fields in frontmatter_extra.", field=field
        )
        yield Violation(field, "no_frontmatter", None, [], message)


def _line(field: str, text: str, why: str = _REQUIRED) -> Iterator[Violation]:
    """Yield a violation if a text is blank, with the message `why`, or has line breaks or control characters."""
    if not text.strip():
        yield required(field, [], why)
    elif _NOT_ONE_LINE.search(text.strip()):
        yield Violation(
            field, "one_line", text, [], tr("{field} must be one line, without control characters.", field=field)
        )


def _one_of(field: str, value: str, choices: list[str]) -> Iterator[Violation]:
    """Yield a violation if a value is missing, or is not among the choices."""
    if value in choices:
        return
    if value.strip():
        yield not_allowed(field, value, choices)
    else:
        yield required(field, choices)


def _properties(request: NoteFields, schema: Schema) -> Iterator[Violation]:
    """Yield what is wrong with the new note's type, domain and other properties, by the vault's schema."""
    yield from _one_of("target_type", request.target_type, schema.types)
    yield from _one_of("target_domain", request.target_domain, schema.domains)
    properties = note_properties(request, schema)
    fields = {field.name: field for field in schema.fields_for(request.target_type)}
    found: dict[str, Violation] = {}
    lacking = set(schema.missing(properties))
    if "status" not in properties:
        lacking.add("status")
    for name in lacking:
        why = _REQUIRED
        if name == "status" or name not in schema.universal:
            why = phrase("{field} is required for the type {type}.")
        found[name] = required(name, fields[name].choices, why, type=request.target_type)
    found |= {violation.field: violation for violation in schema.violations(properties)}
    for name, value in properties.items():
        # The audit takes a list of one, a blank or any date that people type. A new note is held to the letter.
        field = fields.get(name)
        if name in found or not field:
            continue
        if name in DATE_FIELDS and not (_is_iso_date(value) or (name, value) == ("last_verified", "")):
            found[name] = not_a_date(name, value)
        elif field.choices and _is_misshapen(value, field):
            found[name] = not_allowed(name, value, field.choices)
    yield from (found[name] for name in sorted(found) if name not in _OWN_FIELDS)
    for name, value in request.frontmatter_extra.items():
        own = _OWN_FIELDS.get(name.lower())
        if own and (name not in _OWN_FIELDS or value != getattr(request, own)):
            yield Violation(
                name,
                "own_field",
                value,
                [],
                tr("{name} is given by {own}, not by frontmatter_extra.", name=name, own=own),
            )
        elif name not in found:
            try:
                set_property(b"", name, value)
            except CannotEdit as error:
                yield Violation(
                    name, "yaml", None, [], tr("{name} cannot be written. {message}", name=name, message=error.message)
                )


def _is_misshapen(value: object, field: Field) -> bool:
    """Tell whether a value is blank or a list where its field allows neither."""
    return (is_blank(value) and not field.may_be_empty) or (isinstance(value, list) and not field.is_list)


def _is_iso_date(value: object) -> bool:
    """Tell whether a value is a real date, written exactly as YYYY-MM-DD."""
    day = parse_date(value)
    return day is not None and day.isoformat() == value
