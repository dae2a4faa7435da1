"""Read the journals that obsidian-mcp-router's write_bundle leaves in a vault. They are untrusted input."""

import json
import os
from codecs import BOM_UTF8
from pathlib import Path

import msgspec

from vaulttui.common.errors import VaultError
from vaulttui.common.translation import tr
from vaulttui.storage.journal.format import Body, Header, Journal, JournalFile, Unreadable
from vaulttui.storage.paths import FOREIGN_JOURNALS, RealPaths
from vaulttui.storage.seal import digest

_MAX_BYTES = 256 << 20


class _Backup(msgspec.Struct, rename="camel"):
    existed: bool
    content: str | None = None
    content_sha256: str | None = None


class _Record(msgspec.Struct, rename="camel"):
    operation_id: str
    state: str
    backups: dict[str, _Backup]
    started_at: str = ""


def read_foreign(root: Path, operation_id: str) -> Journal:
    """Read a pending journal of obsidian-mcp-router as one of ours.

    Raise `Unreadable` if it is damaged, closed or of a newer format.
    """
    places = RealPaths(root)
    try:
        file = root / places.of_content(f"{FOREIGN_JOURNALS}/{operation_id}.json")
        status = os.stat(file)
        if not file.is_file() or status.st_size > _MAX_BYTES:
            raise ValueError(tr("it is not a file of at most 256 MiB"))
        raw = json.loads(file.read_bytes())
        version = raw.get("version") if isinstance(raw, dict) else None
        if isinstance(version, int) and version > 1:
            raise Unreadable("newer", tr("it has format {version}, and this vaulttui reads format 1", version=version))
        record = msgspec.convert(raw, _Record)
        if version != 1 or record.operation_id != operation_id:
            raise ValueError(tr("its version or its id is wrong"))
        if record.state != "pending":
            raise Unreadable(
                "closed", tr("it ended as {state!r}, and a closed journal is never replayed", state=record.state)
            )
        files = [_file(places.of_content(places.check(path)), backup) for path, backup in record.backups.items()]
    except VaultError as error:
        raise Unreadable("damaged", error.message.rstrip(".")) from None
    except (OSError, ValueError, RecursionError, msgspec.ValidationError) as error:
        raise Unreadable("damaged", str(error)) from None
    header = Header(
        operation_id=operation_id,
        title=tr(
            "A bundle of obsidian-mcp-router on {count:,} file|A bundle of obsidian-mcp-router on {count:,} files",
            count=len(files),
        ),
        started_at=record.started_at,
        started_ns=status.st_mtime_ns,
        files=len(files),
        foreign=True,
    )
    return Journal(header, Body(files))


def _file(path: str, backup: _Backup) -> JournalFile:
    """Turn obsidian-mcp-router's backup of a path into a journal entry with old bytes only, and check its hash."""
    if not backup.existed:
        return JournalFile(None, path)
    if backup.content is None:
        raise ValueError(tr("it has no content for {path}", path=path))
    data = backup.content.encode()
    if backup.content_sha256 not in (None, digest(data), digest(data.removeprefix(BOM_UTF8))):
        raise ValueError(tr("the content of {path} does not match its hash", path=path))
    return JournalFile(path, path, data)
