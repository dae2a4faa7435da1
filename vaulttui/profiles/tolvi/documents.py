"""Define the Tolvi format: where each type of document lives, what it is called and which properties it holds."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

import msgspec

from vaulttui.common.errors import NotFound, NoVault, SettingsError, cause_of
from vaulttui.common.paths import folder_of, name_of, slugify, stem_of
from vaulttui.common.translation import phrase, tr
from vaulttui.syntax.file_kinds import is_note
from vaulttui.syntax.yaml.values import Properties, is_blank, parse_date, tags_of, word
from vaulttui.vault.profile.property_fault import PropertyFault

META_FILE = ".vault-meta.json"
VAULT_FOLDER = "vault"  # Where a repository keeps its vault.
SCHEMA_VERSION = 1
EMBEDDING_MODEL = "nomic-embed-text"
FOLDERS = {"decision": "decisions", "session": "sessions", "pattern": "patterns"}
SHOWN_STATUSES = ("active", "in-progress", "historical")
HIDDEN_STATUSES = ("superseded", "deprecated", "draft")
STATUSES = SHOWN_STATUSES + HIDDEN_STATUSES
REQUIRED = {
    "decision": ("tags", "date", "repo", "status"),
    "session": ("tags", "date", "status"),
    "pattern": ("tags", "status"),
}
OPTIONAL = {
    "decision": ("ticket", "user_impact", "product_area", "supersedes", "superseded_by"),
    "session": (),
    "pattern": ("languages", "frameworks"),
}
MAX_SLUG = 80


_TYPES = {folder: doc_type for doc_type, folder in FOLDERS.items()}
_SLUG = r"[a-z0-9](?:[a-z0-9-]*[a-z0-9])?"
_SLUG_KEYS = ("repo", "supersedes", "superseded_by")
_LIST_KEYS = ("tags", "languages", "frameworks")
_DAY = r"[0-9]{4}-[0-9]{2}-[0-9]{2}"


class Meta(msgspec.Struct, frozen=True):
    workspace: str = ""
    embedding_model: str = ""
    schema_version: object = None


def check_meta(root: Path) -> Meta:
    """Read the vault's meta file, and raise unless it is of the one version that is understood."""
    file = root / META_FILE
    try:
        meta = msgspec.json.decode(file.read_text("utf-8-sig"), type=Meta)
    except FileNotFoundError as error:
        raise NoVault(
            tr("{root} has no {file}.", root=root, file=META_FILE),
            tr("Run `vaulttui init` to make a repository vault."),
        ) from error
    except (OSError, ValueError, RecursionError, msgspec.DecodeError) as error:
        raise SettingsError(f"{file}: {error}.", tr("Correct the file and try again.")) from error
    if type(meta.schema_version) is not int or meta.schema_version != SCHEMA_VERSION:
        found = phrase("{file} has schema_version {found!r}, and only version {version} is supported.")
        if meta.schema_version is None:
            found = phrase("{file} has no schema_version, and only version {version} is supported.")
        raise NoVault(
            tr(found, file=file, found=meta.schema_version, version=SCHEMA_VERSION),
            tr("Use a program that knows this vault's format, or correct the file."),
        )
    return meta


def meta_faults(meta: Meta) -> list[str]:
    """List what the format finds wrong with the meta file's values that no command here depends on."""
    faults = []
    if not is_slug_value(meta.workspace):
        faults.append(
            tr("`workspace` is {value!r}, which is not a slug ({rule})", value=meta.workspace, rule=slug_rule())
        )
    if not meta.embedding_model:
        faults.append(tr("`embedding_model` is missing (the usual one is {model})", model=EMBEDDING_MODEL))
    return faults


def document_paths(root: Path, doc_type: str) -> list[str]:
    """List the documents of one type, in the order of their names. No file is opened."""
    folder = FOLDERS[doc_type]
    try:
        names = os.listdir(root / folder)
    except (FileNotFoundError, NotADirectoryError):
        return []  # Git keeps no empty folder.
    except OSError as error:
        raise NotFound(tr("Cannot list {folder}: {cause}.", folder=root / folder, cause=cause_of(error))) from error
    return [f"{folder}/{name}" for name in sorted(names) if is_note(name) and name[0] != "."]


def slug_rule() -> str:
    """Word what a slug may hold, for an error message."""
    return tr("lower-case letters, digits and single inner hyphens, {limit} characters at most", limit=MAX_SLUG)


def is_slug(text: str) -> bool:
    """Tell whether a text may be the slug in a file's name."""
    return is_slug_value(text) and "--" not in text


def is_slug_value(text: object) -> bool:
    """Tell whether a property may hold this slug. Unlike a file's name, it may have a doubled hyphen."""
    return isinstance(text, str) and len(text) <= MAX_SLUG and re.fullmatch(_SLUG, text) is not None


def is_foreign(target: str) -> bool:
    """Tell whether a link's target is `repo:slug`, in another vault."""
    return ":" in target and re.fullmatch(r"[\w.-]+:[\w.-]+", target.strip()) is not None


def type_of(path: str) -> str | None:
    """Tell a document's type by its folder. A file in a subfolder has none, since no Tolvi reader looks there."""
    if not is_note(path):
        return None
    return _TYPES.get(folder_of(path))


def path_of(doc_type: str, day: str, slug: str) -> str:
    """Build a document's path. A decision is named by its day and slug, a session by its day, a pattern by its slug."""
    stem = {"decision": f"{day}-{slug}", "session": day, "pattern": slug}[doc_type]
    return f"{FOLDERS[doc_type]}/{stem}.md"


def _day_in(path: str) -> str | None:
    """Give the date that a file's name starts with, if it is a real one."""
    day = stem_of(path)[:10]
    if re.fullmatch(_DAY, day) and parse_date(day):
        return day
    return None


def slug_of(path: str) -> str | None:
    """Give the slug by which `[[slug]]` finds a decision or a pattern."""
    doc_type = type_of(path)
    if doc_type == "decision":
        return re.sub(rf"^{_DAY}-(?=.)", "", stem_of(path))
    if doc_type == "pattern":
        return stem_of(path)
    return None


def name_fits(path: str) -> bool:
    """Tell whether a name has the form that its folder asks for. Outside the three folders, any name fits."""
    slug = slug_of(path)
    return is_named_like_a_document(path) and (slug is None or is_slug(slug))


def is_named_like_a_document(path: str) -> bool:
    """Tell whether a name has the form that its folder asks for. Unlike `name_fits`, allow a doubled hyphen."""
    doc_type, slug = type_of(path), slug_of(path)
    if doc_type is None:
        return True
    if slug is not None and not is_slug_value(slug):
        return False
    return path == path_of(doc_type, _day_in(path) or "?", slug or "")


def suggested_name(path: str, properties: Properties) -> str | None:
    """Suggest a file name that fits the folder. Return None if a date or a slug is lacking."""
    doc_type = type_of(path)
    if doc_type is None:
        return None
    day = _day_in(path) or str(parse_date(properties.get("date")) or "")
    if not day and doc_type != "pattern":
        return None
    slug = slugify(re.sub(rf"^{_DAY}", "", stem_of(path)))
    if not slug and doc_type != "session":
        return None
    return name_of(path_of(doc_type, day, slug))


def misplaced_type(path: str, properties: Properties) -> str | None:
    """Give the type that a document's tags claim, if they claim another folder's and not its own."""
    own = type_of(path)
    claimed = [tag for tag in tags_of(properties) if tag in FOLDERS]
    if own and claimed and own not in claimed:
        return claimed[0]
    return None


def status_of(properties: Properties) -> str:
    """Return a document's status, which is `active` if it has none."""
    return word(properties, "status") or "active"


def keys_of(doc_type: str) -> tuple[str, ...]:
    """List the properties that a type of document may have, the required ones first."""
    return REQUIRED[doc_type] + OPTIONAL[doc_type]


def missing(path: str, properties: Properties) -> list[str]:
    """List the required properties that a document lacks or leaves blank. Other files require none."""
    doc_type = type_of(path)
    if doc_type is None:
        return []
    return [key for key in REQUIRED[doc_type] if is_blank(properties.get(key))]


def violations(path: str, properties: Properties) -> list[PropertyFault]:
    """List what the format finds wrong with a document's properties. `missing` names those that are absent."""
    doc_type = type_of(path)
    if doc_type is None:
        return []
    found = serious_violations(path, properties)
    reported = {*missing(path, properties), *(fault.field for fault in found)}
    for key, value in properties.items():
        if key in keys_of(doc_type) and key not in reported:
            found += _spelling_faults(key, value)
    return found


def serious_violations(path: str, properties: Properties) -> list[PropertyFault]:
    """List the violations that leave in doubt what a document means. `ticket: 7` is wrong, but not grave."""
    doc_type = type_of(path)
    if doc_type is None:
        return []
    known = keys_of(doc_type)
    found: list[PropertyFault] = []
    for key, value in properties.items():
        if key.startswith("x-"):
            continue
        if key not in known:
            reason = tr("a {type} has no key `{key}`; your own keys must start with `x-`", type=doc_type, key=key)
            found.append(PropertyFault(key, reason, known))
        elif not is_blank(value):
            found += _value_faults(path, key, value)
    return found


def _fault(key: str, wording: str, *allowed: str, **values: object) -> PropertyFault:
    """Make the fault for a property. `wording` is its message, filled in from `key` and `values`."""
    return PropertyFault(key, tr(wording, key=key, **values), allowed)


def _value_faults(path: str, key: str, value: object) -> Iterator[PropertyFault]:
    """Yield the serious faults of one property's value: a wrong status, date, slug or list, or a text that is none."""
    if key == "status":
        if value not in STATUSES:
            yield _fault(key, phrase("`{key}` cannot be {value!r}"), *STATUSES, value=value)
    elif key == "date":
        yield from _date_faults(path, value)
    elif key in _SLUG_KEYS:
        is_number = type(value) is int and is_slug_value(str(value))
        if not is_slug_value(value) and not is_number:
            yield _fault(
                key, phrase("`{key}` is {value!r}, which is not a bare slug ({rule})"), value=value, rule=slug_rule()
            )
    elif key in _LIST_KEYS:
        yield from _list_faults(key, value)
    elif isinstance(value, list | dict):
        yield _fault(key, phrase("`{key}` must be text"))


def _date_faults(path: str, value: object) -> Iterator[PropertyFault]:
    """Yield a fault if `date` is not a date, or differs from the one in the file's name."""
    day, named = parse_date(value), _day_in(path)
    allowed = [named] if named else []
    if day is None:
        yield _fault("date", phrase("`{key}` is {value!r}, which is not a YYYY-MM-DD date"), *allowed, value=value)
    elif named and str(day) != named:
        yield _fault(
            "date", phrase("`{key}` is {day}, but the file's name says {named}"), *allowed, day=day, named=named
        )


def _list_faults(key: str, value: object) -> Iterator[PropertyFault]:
    """Yield a fault if a value is not a list of words, or if `tags` is empty or repeats a tag."""
    if not isinstance(value, list) or not all(isinstance(item, str | None) for item in value):
        yield _fault(key, phrase("`{key}` must be a list of words, such as [a, b]"))
        return
    words = [item for item in value if not is_blank(item)]
    if key == "tags" and not words:
        yield _fault(key, phrase("`{key}` must hold at least one tag"))
    elif key == "tags" and len(set(words)) < len(words):
        yield _fault(key, phrase("`{key}` holds the same tag twice"))


def _spelling_faults(key: str, value: object) -> Iterator[PropertyFault]:
    """Yield the lesser faults of a value that has no grave one, such as a number that needs quotes."""
    needs_content = key in _SLUG_KEYS or key in _LIST_KEYS
    if value is None or (needs_content and is_blank(value)):
        yield _fault(key, phrase("`{key}` is empty; give it a value, or remove it"))
    elif isinstance(value, list):
        if None in value or "" in value:
            yield _fault(key, phrase("`{key}` holds an empty item"))
        elif len(set(value)) < len(value):
            yield _fault(key, phrase("`{key}` holds the same item twice"))
    elif not isinstance(value, str):
        yield _fault(key, phrase("`{key}` must be text, so put its value in quotes"))
    elif key == "date" and not re.fullmatch(_DAY, value):
        yield _fault(
            key, phrase("`{key}` is {value!r}, which is not written as YYYY-MM-DD"), str(parse_date(value)), value=value
        )
