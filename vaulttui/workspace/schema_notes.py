"""Notes that are checked against the vault's schema."""

from vaulttui.profiles.schema.model import SCHEMA_FILE, Field
from vaulttui.profiles.schema.reader import load_schema
from vaulttui.profiles.schema.report import failed_report, outcome_report, report_lines
from vaulttui.profiles.schema.write import NoteRefused, WriteNote, note_request
from vaulttui.syntax.yaml.source_values import typed_value

__all__ = [
    "SCHEMA_FILE",
    "Field",
    "NoteRefused",
    "WriteNote",
    "failed_report",
    "load_schema",
    "note_request",
    "outcome_report",
    "report_lines",
    "typed_value",
]
