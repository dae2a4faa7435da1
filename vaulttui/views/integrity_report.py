"""Build the integrity report that `write` gives for a schema-checked note, as JSON and as text."""

from typing import Any

import msgspec

from vaulttui.common.errors import VaultError
from vaulttui.common.text import one_line
from vaulttui.profiles.schema.model import Violation
from vaulttui.profiles.schema.write import NoteRefused
from vaulttui.storage.outcome import Outcome

ReportJson = dict[str, Any]


def _nothing_written() -> ReportJson:
    """Return a report with every field, as for a write that did nothing."""
    return {
        "status": "failed",
        **dict.fromkeys(("wrote", "companion", "logged", "indexed", "schema", "overwrite_policy")),
        **{key: [] for key in ("unresolved", "skill_refs", "warnings", "errors")},
        "operationId": None,
    }


def outcome_report(outcome: Outcome) -> ReportJson:
    """Build the report of a `WriteNote` that has been applied or rolled back."""
    if outcome.ok:
        return {**_nothing_written(), **outcome.reply()}
    errors = [Violation("", outcome.outcome, None, [], outcome.message)]
    status = "failed" if outcome.outcome == "rolled-back" else "partial"
    ending = {"status": status, "errors": _listed(errors), "operationId": outcome.operation_id}
    return {**outcome.reply(), **_nothing_written(), **ending}


def _listed(violations: list[Violation]) -> list[ReportJson]:
    """Convert violations to dictionaries, for the report's `errors`."""
    return list(map(msgspec.structs.asdict, violations))


def failed_report(error: VaultError) -> ReportJson:
    """Build the report for an error that kept the note from being written."""
    if isinstance(error, NoteRefused):
        violations = error.violations
    else:
        violations = [Violation("", error.kind, None, [], str(error))]
    return {**_nothing_written(), "errors": _listed(violations), **error.reply()}


def _labelled(label: str, items: list[str]) -> list[str]:
    """Format a label with a bullet for each item, or with "none"."""
    if not items:
        return [f"{label}: none"]
    return [f"{label}:", *(f"  - {item}" for item in items)]


def report_lines(report: ReportJson) -> list[str]:
    """Format a report as lines of text."""
    checked_against = "none"
    if schema := report["schema"]:
        checked_against = f"{schema['path']} (modified {schema['modified']})"
    lines = [
        "INTEGRITY REPORT",
        f"Wrote: {report['wrote'] or 'nothing'}",
        f"Wrote (companion): {report['companion'] or 'none'}",
        f"Logged: {(report['logged'] or 'no').expandtabs(1)}",
        f"Indexed: {report['indexed'] or 'no'}",
        f"Schema validated against: {checked_against}",
        f"Overwrite policy applied: {report['overwrite_policy'] or 'none'}",
        *_labelled("Unresolved wikilinks in artifact_body", [f"[[{name}]]" for name in report["unresolved"]]),
    ]
    if report["skill_refs"]:
        lines += _labelled("Known skill references", [f"[[{name}]]" for name in report["skill_refs"]])
    lines += _labelled("Warnings", report["warnings"])
    if report["errors"]:
        lines += _labelled("Errors", [f"{error['message']} [{error['rule']}]" for error in report["errors"]])
    if report["operationId"]:
        lines.append(f"Operation: {report['operationId']}")
    return list(map(one_line, [*lines, f"Status: {report['status']}"]))
