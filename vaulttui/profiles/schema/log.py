"""Read and write the lines of a schema vault's `log.md`: a date, an op and details."""

import re

from vaulttui.common.text import decode
from vaulttui.syntax.spans import BOM

LOG_FILE = "log.md"
USUAL_OPS = (
    "ingest",
    "query",
    "lint",
    "domain-added",
    "type-added",
    "branch-spawned",
    "fix",
    "archive",
    "schema-extended",
    "backfill",
)

_ENTRY = re.compile(
    r"^(?P<bullet>[-*+] )?(?P<date>\d{4}[-/.]\d\d[-/.]\d\d)(?P<gap>[ \t]+)(?P<op>[^\W\d][\w-]*)(?=\s|$)", re.MULTILINE
)


def _entries(log: bytes) -> list[re.Match[str]]:
    """Match each line of the log that starts with a date and an operation's name."""
    return list(_ENTRY.finditer(decode(log.removeprefix(BOM))))


def allowed_ops(log: bytes) -> list[str]:
    """List the operations that a new log line may name: the usual ones, and any that this log has used."""
    return list(dict.fromkeys([*USUAL_OPS, *(entry["op"] for entry in _entries(log))]))


def log_line(log: bytes, day: str, op: str, details: str) -> str:
    """Lay out a new line like the log's latest entry."""
    latest = max(reversed(_entries(log)), key=lambda entry: entry["date"], default=None)
    if latest is None:
        return f"{day} {op} {details}"
    separator = "\t" if "\t" in latest["gap"] else " "
    return (latest["bullet"] or "") + separator.join((day, op, details))
