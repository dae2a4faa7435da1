"""A plan and its outcome, and the ways to show and seal one."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress

from vaulttui.common.errors import Ambiguous, CannotEdit, Conflict, Exists, NotFound
from vaulttui.common.translation import phrase, tr
from vaulttui.requests.request import Request
from vaulttui.requests.word_choice import keeps_words, with_keep_words
from vaulttui.storage.diff import FileDiff, Hunk, file_diffs, is_binary, preview, unified, unified_lines
from vaulttui.storage.outcome import Outcome
from vaulttui.storage.plan import Choices, Edit, LaterEdit, Plan, StillNamed
from vaulttui.storage.seal import check_seal, drift, parse_digest, seal
from vaulttui.storage.warnings import EditedSince, LeftAlone, SkippedByUndo, StillNamedCount
from vaulttui.undo.conflicts import Clash, Clashes
from vaulttui.workspace.workspace import Workspace

__all__ = [
    "Choices",
    "Clash",
    "Clashes",
    "Edit",
    "EditedSince",
    "FileDiff",
    "Hunk",
    "LaterEdit",
    "LeftAlone",
    "Outcome",
    "Plan",
    "Request",
    "SkippedByUndo",
    "StillNamed",
    "StillNamedCount",
    "check_seal",
    "edit_counts",
    "file_diffs",
    "is_binary",
    "keeps_words",
    "preview",
    "seal",
    "unified",
    "unified_lines",
    "with_keep_words",
]


_REPLANS = 20


def edit_counts(plan: Plan) -> Iterator[str]:
    """How many edits there are, and how many of those are in queries and in settings."""
    counts = Counter(edit.group for edit in plan.edits)
    yield tr("{count:,} edit|{count:,} edits", count=len(plan.edits))
    if counts["queries"]:
        yield tr("{count:,} in a query|{count:,} in queries", count=counts["queries"])
    if counts["settings"]:
        yield tr("{count:,} in a setting|{count:,} in settings", count=counts["settings"])


def plan_as_sealed(workspace: Workspace, request: Request, sealed: str, choices: Choices | None = None) -> Plan:
    """Plans from the disk, and raises `PlanDrift` unless that gives the plan that was approved."""
    parse_digest(sealed, phrase("The seal is not a SHA-256."))
    try:
        plan = workspace.plan(request, choices)
    except (NotFound, Ambiguous, Exists, CannotEdit, Clashes) as error:
        raise drift(tr("The plan is no longer the one that was approved. {message}", message=error.message)) from error
    check_seal(plan, sealed)
    return plan


def apply_replanning(workspace: Workspace, request: Request, sealed: str | None = None) -> Outcome:
    """Agents side by side add to one log. Whoever loses the race plans again, on the winner's bytes."""

    def planned() -> Plan:
        if sealed is None:
            return workspace.plan(request)
        return plan_as_sealed(workspace, request, sealed)

    workspace.store.check_writable()
    for _ in range(_REPLANS):
        plan = planned()
        with suppress(Conflict, Exists):
            return workspace.apply(plan)
    return workspace.apply(plan)
