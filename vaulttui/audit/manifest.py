"""The manifest that vault-bridge keeps of a vault."""

import json
from pathlib import Path

import msgspec

from vaulttui.vault.conventions import MANIFEST_FILE


class Manifest(msgspec.Struct):
    schema_version: int
    file_count: int
    generated_at: str
    candidates: dict[str, dict[str, object]]  # The entries marked for promotion, by path.


def read_manifest(root: Path) -> Manifest | None:
    """None if there is none. Raises OSError or ValueError for a broken one."""
    try:
        value = json.loads((root / MANIFEST_FILE).read_bytes())
    except (FileNotFoundError, NotADirectoryError):
        return None
    except RecursionError as error:
        raise ValueError("nested too deeply") from error
    if not isinstance(value, dict) or not isinstance(files := value.get("files", []), list):
        raise ValueError("not an object with a list of files")
    version, count = value.get("schema_version", 1), value.get("file_count")
    if not isinstance(version, int | float):
        raise ValueError("schema_version is not a number")
    marked = (entry for entry in files if isinstance(entry, dict) and entry.get("promotion_candidate") is True)
    return Manifest(
        int(min(version, 1000)),
        count if isinstance(count, int) else len(files),
        str(value.get("generated_at", "")),
        {str(entry.get("path")): entry for entry in marked} if version >= 3 else {},
    )
