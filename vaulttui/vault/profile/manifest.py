"""Read the manifest that vault-bridge keeps of a vault."""

import json
import posixpath
import unicodedata
from pathlib import Path

import msgspec

from vaulttui.common.translation import tr

MANIFEST_FILE = ".vault-bridge/manifest.json"


class Manifest(msgspec.Struct):
    schema_version: int
    file_count: int
    generated_at: str
    candidates: dict[str, dict[str, int]]  # The counts of each file marked for promotion, by its path in NFC.


def read_manifest(root: Path) -> Manifest | None:
    """Read the manifest, or give None if there is none. Raise OSError or ValueError for a broken one."""
    try:
        value = json.loads((root / MANIFEST_FILE).read_bytes())
    except (FileNotFoundError, NotADirectoryError):
        return None
    except RecursionError as error:
        raise ValueError(tr("nested too deeply")) from error
    if not isinstance(value, dict) or not isinstance(files := value.get("files", []), list):
        raise ValueError(tr("not an object with a list of files"))
    version, count = value.get("schema_version", 1), value.get("file_count")
    if not isinstance(version, int | float) or not 0 <= version < 1 << 32:
        raise ValueError(tr("schema_version is not a number"))
    marked = (entry for entry in files if isinstance(entry, dict) and entry.get("promotion_candidate") is True)
    return Manifest(
        int(version),
        count if isinstance(count, int) else len(files),
        str(value.get("generated_at", "")),
        dict(map(_candidate, marked)) if version >= 3 else {},
    )


def _candidate(entry: dict[str, object]) -> tuple[str, dict[str, int]]:
    """Give the path and the counts of a file that is marked for promotion."""
    path = unicodedata.normalize("NFC", posixpath.normpath(str(entry.get("path"))))
    return path, {name: _count(entry.get(name)) for name in ("references_in", "access_count")}


def _count(value: object) -> int:
    """Read a manifest's field as a count: a list's length, an integer as it is, and 0 for anything else."""
    if isinstance(value, list):
        return len(value)
    return value if isinstance(value, int) else 0
