"""Read a schema document: Markdown that a person wrote, in any of the usual ways."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

from vaulttui.common.errors import Invalid, NoVault, cause_of
from vaulttui.common.translation import phrase, tr
from vaulttui.profiles.schema.examples import example_fields, remark_choices, says_required
from vaulttui.profiles.schema.model import SCHEMA_FILE, UNCHECKED_FIELD, Field, Schema
from vaulttui.profiles.schema.sections import (
    NAME,
    ListItem,
    SchemaSection,
    code_values,
    head_and_rest,
    listed_values,
    read_sections,
    strip_markup,
)

UNIVERSAL, TYPES, DOMAINS, STATUSES = "Universal fields", "Type registry", "Domain registry", "Status values by type"
_TYPE, _SHARED = "type", "shared"
_MISSING = phrase('{file}: the section "{section}" is missing.')
_TITLES = {
    _TYPE: r"type\s*:\s*\S",
    UNIVERSAL: r"(?:the )?(?:\w+ )?universal\b",
    TYPES: r"(?:the )?(?:(?:note )?types?[ -]registry|registry of types|(?:note )?types$)",
    DOMAINS: r"(?:the )?(?:domains?[ -]registry|registry of domains|domains$)",
    STATUSES: r"(?:extended |allowed |additional |more )?status(?:es$| values|(?:es)? (?:by|per) type)",
    _SHARED: r"(?:optional|common|shared) (?:\w+ )?fields",
}
_ASIDES = re.compile(r"\b(?:add(?:ing)?|how|retired|deprecated|removed|proposed|examples?|rules|history)\b", re.I)
_TICK = re.compile(r"[✓✔✅☑√🗸●•]|\[x\]|(?:x|y|yes|true|always|required|req)\b|:[a-z_]*check[a-z_]*:", re.I)
_ALL_OTHERS = re.compile(r"\b(?:all|any|others?|default|else|every\w*)\b|^\W*\*\W*$", re.I)
_REMARK_ON_VALUE = re.compile(r"(?<=`)\s*(?:[—–]|--?\s)(?!\s*`)(?:(?![,;|]\s*`).)*")  # It may hold code too.
_USUAL_FIELDS = ("type", "domain", "status", "created", "tags")
# The writer leaves these empty, whatever the example shows.
_OFTEN_UNKNOWN = ("url", "author", "last_verified")
_OTHER_TYPES = ""  # Stands for every type that the statuses do not name.

MAX_SCHEMA_BYTES = 1 << 20


def parse_schema(text: str) -> Schema:
    """Read the types, domains, statuses and fields from a schema document's Markdown.

    Raise `Invalid` if a section that is needed is missing or cannot be understood.
    """
    sections: dict[str, list[SchemaSection]] = defaultdict(list)
    for section in read_sections(text):
        sections[_kind(section)].append(section)
    universal, remarks = _universal_fields(sections[UNIVERSAL])
    for section in sections[_SHARED]:
        universal = {**{field.name: field for field in example_fields(section, is_addition=True)}, **universal}
    own_fields = _type_fields(sections[_TYPE])
    if sections[TYPES]:
        types = _registry(TYPES, sections[TYPES])
    else:
        types = list(dict.fromkeys([*own_fields, *_remark_values(remarks.get("type", ""))]))
    if not types:
        raise _unclear(
            TYPES,
            phrase('{file}: the section "{section}" is missing, and no heading such as `### type: note` names a type.'),
        )
    domains = _registry(DOMAINS, sections[DOMAINS])
    statuses = _statuses(sections[STATUSES], types)
    for name in types:
        shown = own_fields.get(name.lower(), {}).get("status")
        if name not in statuses and shown and shown.choices:
            statuses[name] = shown.choices
    usual = statuses.pop(_OTHER_TYPES, []) or universal.get("status", Field("status")).choices
    every_status = list(dict.fromkeys([*(status for own in statuses.values() for status in own), *usual]))
    if not every_status:
        raise _unclear(STATUSES, _MISSING)
    for name, choices in (("type", types), ("domain", domains), ("status", every_status)):
        universal[name] = replace(universal.get(name, Field(name)), choices=choices)
    by_type = {
        name: _joined(universal, own_fields.get(name.lower(), {}), statuses.get(name) or usual or every_status)
        for name in types
    }
    return Schema(types, domains, universal, by_type)


def _unclear(section: str, problem: str, **values: object) -> Invalid:
    """Make the error for a section that cannot be understood. `problem` is a phrase with `file` and `section`."""
    message = tr(problem, file=SCHEMA_FILE, section=section, **values)
    return Invalid(message, tr("Correct it, then run `vaulttui schema` to see what is understood."))


def _title(section: SchemaSection) -> str:
    """Return a section's title without markup, or any leading number or symbol."""
    return " ".join(re.sub(r"^[\W\d]+", "", strip_markup(section.title)).split())


def _kind(section: SchemaSection) -> str:
    """Tell what a section is about, by its title or its parent's. Return nothing for one that does not matter."""
    title = _title(section).lower()
    above = _kind(section.parent) if section.parent else ""
    kind = next((kind for kind, pattern in _TITLES.items() if re.match(pattern, title)), "")
    if above in (STATUSES, UNIVERSAL) and kind in (_TYPE, _SHARED) and not section.examples:
        return above
    if kind == TYPES and "registry" not in title and not (section.bullets or section.tables):
        return ""  # A heading over the types' own sections.
    under_types = section.parent and re.search(r"type.specific|(?:by|per).type|^types$", _title(section.parent).lower())
    if not kind and under_types and section.examples:
        return _TYPE
    if kind or above in (_TYPE, _SHARED) or _ASIDES.search(title):
        return kind
    return above


def _universal_fields(sections: list[SchemaSection]) -> tuple[dict[str, Field], dict[str, str]]:
    """Read the fields that every note has. Return them, and the remark on each."""
    if not sections:
        raise _unclear(UNIVERSAL, _MISSING)
    entries = [entry for section in sections for entry in _field_entries(section)]
    if not any(required for _, required, _ in entries):
        entries = [(name, mark is None and name in _USUAL_FIELDS, remark) for name, mark, remark in entries]
    fields = {
        name: Field(name, bool(required) and name != UNCHECKED_FIELD, remark_choices(remark))
        for name, required, remark in entries
    }
    if not any(field.required for field in fields.values()):
        raise _unclear(
            UNIVERSAL,
            phrase(
                '{file}: the section "{section}" marks no field as required: '
                "it needs a table with ticks in a Required column."
            ),
        )
    return fields, {name: remark for name, _, remark in entries}


def _field_entries(section: SchemaSection) -> Iterator[tuple[str, bool | None, str]]:
    """Yield each field's name, whether it is marked as required, and its remark."""
    whole = says_required(section.title)
    for header, *rows in section.tables:
        titles = [strip_markup(cell).lower() for cell in header]
        tick_column = _column(titles, r"^(?:req|mandatory)")
        name_column = _column(titles, r"^(?:field|key|property|name)\Z") or 0
        for row in rows:
            row += [""] * (len(header) - len(row))
            required = bool(whole)
            if tick_column is not None:
                required = _is_ticked(row[tick_column])
            if len(row) > len(header):  # Bare pipes in the remark make extra cells.
                remark = " | ".join(row[len(header) - 1 :])
            else:
                remark = "; ".join(cell for index, cell in enumerate(row) if index not in (name_column, tick_column))
            yield from ((name, required, remark) for name in listed_values(row[name_column]))
    for bullet in section.bullets:
        yield from _bullet_fields(bullet, whole)


def _column(titles: list[str], pattern: str, start: int = 0) -> int | None:
    """Return the index of the first column, from `start` on, whose title matches the pattern, or None."""
    return next((index for index in range(start, len(titles)) if re.search(pattern, titles[index])), None)


def _is_ticked(cell: str) -> bool:
    """Tell whether a table cell marks its field as required, with a tick or a word such as `yes`."""
    return bool(_TICK.match(strip_markup(cell))) and says_required(cell) is not False


def _bullet_fields(bullet: ListItem, inherited: bool | None) -> Iterator[tuple[str, bool | None, str]]:
    """Yield each field that a bullet names, whether it is required, and its remark.

    `inherited` is what the heading or the parent bullet says of being required, if anything.
    """
    box = re.match(r"\[[ xX]\]|[✓✔✅☑]\ufe0f?", bullet.text)
    text = bullet.text
    if box:
        text = text[box.end() :]
    head, remark = head_and_rest(text)
    if re.fullmatch(r"(?:required|optional)(?: fields)?", strip_markup(head), re.I):
        yield from ((name, says_required(head), "") for name in listed_values(remark))
        for child in bullet.children:
            yield from _bullet_fields(child, says_required(head))
        return
    marked = says_required(bullet.text)
    if box:
        marked = box[0] != "[ ]"
    elif marked is None:
        marked = inherited
        if re.search("[✓✔✅☑]", bullet.text) or _is_ticked(remark):
            marked = True
    yield from ((name, marked, remark) for name in _field_names(head))


def _field_names(head: str) -> list[str]:
    """List the field names at the start of a bullet, whether or not they are in backticks."""
    if head.startswith("`"):
        return code_values(head)
    return listed_values(re.sub("[✓✔✅☑\ufe0f]", "", head))


def _remark_values(remark: str) -> list[str]:
    """Read the values that a remark lists. A single one does not count, since `see below` names nothing."""
    values = remark_choices(remark) or listed_values(re.sub(r"(?i)^.*?(?:one of:?|:)", "", remark))
    return values if len(values) > 1 else []


def _registry(title: str, sections: list[SchemaSection]) -> list[str]:
    """Read the types or the domains that these sections list."""
    if not sections:
        raise _unclear(title, _MISSING)
    bullets = [bullet for section in sections for bullet in section.bullets]
    cells = [row[0] for section in sections for table in section.tables for row in table[1:]]
    has_code = any(bullet.text.lstrip("*_").startswith("`") for bullet in _with_children(bullets))
    values = [value for cell in cells for value in listed_values(cell)]
    outermost = set(map(id, bullets))
    for bullet in _with_children(bullets):
        text = bullet.text.lstrip("*_")
        if leading := re.match(r"`[^`]+`(?:[*_]*\s*[,/|]\s*[*_]*`[^`]+`)*", text):
            values += code_values(leading[0])
        elif id(bullet) in outermost and not (has_code and bullet.children):
            # Among backticked values, a bullet such as `Note: ...` is a remark.
            values += [name for name in listed_values(head_and_rest(bullet.text)[0]) if name.islower() or not has_code]
    if not values:
        lines = [line for section in sections for line in section.prose if line.startswith("`")]
        values = [value for line in lines for value in code_values(head_and_rest(line)[0])]
    if not values:
        raise _unclear(
            title,
            phrase(
                '{file}: the section "{section}" lists no values: '
                "it needs bullets that each begin with a value in backticks."
            ),
        )
    return list(dict.fromkeys(values))


def _with_children(bullets: list[ListItem]) -> Iterator[ListItem]:
    """Yield the bullets and all those nested in them, in the order of the document."""
    waiting = bullets[::-1]
    while waiting:
        bullet = waiting.pop()
        yield bullet
        waiting += bullet.children[::-1]


def _type_names(section: SchemaSection) -> list[str]:
    """List the note types that a section's title names, as in `type: note, source`, in lower case."""
    names = re.sub(r"(?i)\btype\s*:\s*", "", _title(section))
    leading = re.match(rf"{NAME}(?:(?:\s*[,|&]\s*|\s+(?:/|and|or)\s+){NAME})*", names)
    if not leading:
        return []
    return listed_values(leading[0].lower().replace("&", ","))


def _type_fields(sections: list[SchemaSection]) -> dict[str, dict[str, Field]]:
    """Read each note type's own fields from the YAML examples in its sections. Return them by type, then by name."""
    by_type: dict[str, dict[str, Field]] = {}
    for section in sections:
        for name in _type_names(section):
            fields = example_fields(section, is_addition=name in by_type)
            if not fields and any(re.search(r"(?m)^\s*[^\s#-]", example) for example in section.examples):
                raise _unclear(
                    strip_markup(section.title),
                    phrase('{file}: the section "{section}" has an example without any `key: value` line.'),
                )
            own = by_type.setdefault(name, {})
            for field in fields:
                own[field.name] = _united(own.get(field.name), field)
    return by_type


def _united(earlier: Field | None, later: Field) -> Field:
    """Merge two descriptions of one field."""
    if earlier is None:
        return later
    choices = list(dict.fromkeys(earlier.choices + later.choices))
    may_be_empty = earlier.may_be_empty or later.may_be_empty
    return replace(later, required=earlier.required or later.required, choices=choices, may_be_empty=may_be_empty)


def _joined(universal: dict[str, Field], own: dict[str, Field], statuses: list[str]) -> dict[str, Field]:
    """Combine the fields of every note with one type's own fields and statuses. Return them by name."""
    fields = {**universal, "status": replace(universal["status"], choices=statuses)}
    for name, field in own.items():
        if name not in (*_USUAL_FIELDS, UNCHECKED_FIELD):
            fields[name] = _united(fields.get(name), field)
            if name in _OFTEN_UNKNOWN:
                fields[name] = replace(fields[name], may_be_empty=True)
    return fields


def _statuses(sections: list[SchemaSection], types: list[str]) -> dict[str, list[str]]:
    """Read the allowed statuses of each note type. The key "" holds those given for all other types."""
    known = {name.lower(): name for name in types}
    statuses: dict[str, list[str]] = {}
    for section in sections:
        for head, text in _status_entries(section):
            names = [known[name.lower()] for name in listed_values(head.replace("/", " / ")) if name.lower() in known]
            text = _REMARK_ON_VALUE.sub("", text)
            text = re.sub(r"(?<=\w)/(?=\w\w)", ", ", text)  # As in draft/active, but not n/a.
            values = listed_values(re.sub(r"(?i)^\W*(?:also|adds?|plus|additionally)\b:?", "", text))
            if re.search(r"(?i)\bsame as\b", text):
                values = listed_values(re.sub(r"(?i)\bsame as\b", "", text))
                values = [status for value in values for status in statuses.get(value, [value])]
            if names and not values:
                raise _unclear(
                    STATUSES, phrase('{file}: the section "{section}" gives no status for {name}.'), name=names[0]
                )
            if not names and values and _ALL_OTHERS.search(head):
                names = [_OTHER_TYPES]
            for name in names:
                statuses[name] = list(dict.fromkeys(statuses.get(name, []) + values))
    if sections and not statuses:
        raise _unclear(
            STATUSES,
            phrase(
                '{file}: the section "{section}" lists no statuses: '
                "it needs a table or bullets that give a type and its values."
            ),
        )
    return statuses


def _status_entries(section: SchemaSection) -> Iterator[tuple[str, str]]:
    """Yield pairs of the text that names types and the text that names their statuses."""
    for header, *rows in section.tables:
        titles = [cell.lower() for cell in header]
        column = _column(titles, "status|value|allowed", start=1) or 1
        for row in rows:
            # Bare pipes between the values make extra cells.
            yield row[0], " | ".join(row[column : column + 1 + max(len(row) - len(header), 0)])
    for bullet in section.bullets:
        head, rest = head_and_rest(bullet.text)
        if listed_values(rest):
            yield head, rest
        else:
            yield head, _leading_values(bullet.children)
    for line in section.prose:
        head, rest = head_and_rest(line)
        if line.startswith(("`", "*")) and len(listed_values(rest)) > 1:
            yield head, rest
    is_about_named_types = not re.match(_TITLES[STATUSES], _title(section).lower())
    if is_about_named_types:
        values = _leading_values(section.bullets) or " ".join(section.prose)
        if values:
            yield ", ".join(_type_names(section)), values


def _leading_values(bullets: list[ListItem]) -> str:
    """Gather the values that the bullets begin with, as one list in backticks."""
    return ", ".join(f"`{value}`" for bullet in bullets for value in listed_values(head_and_rest(bullet.text)[0]))


def load_schema(root: Path) -> Schema:
    """Read and parse the vault's schema document.

    Raise `NoVault` if it cannot be read, and `Invalid` if it is too large or cannot be understood.
    """
    try:
        with (root / SCHEMA_FILE).open("rb") as file:
            data = file.read(MAX_SCHEMA_BYTES + 1)
    except (FileNotFoundError, NotADirectoryError):
        raise NoVault(
            tr("{root} has no {file}.", root=root, file=SCHEMA_FILE),
            tr("Add that file, or name another vault with --vault."),
        ) from None
    except OSError as error:
        raise NoVault(
            tr("Cannot read {file} in {root}: {cause}.", file=SCHEMA_FILE, root=root, cause=cause_of(error))
        ) from error
    if len(data) > MAX_SCHEMA_BYTES:
        raise Invalid(
            tr("{file} is larger than the limit of 1 MiB.", file=SCHEMA_FILE), tr("Move its prose to another note.")
        )
    return parse_schema(data.decode("utf-8", "replace"))
