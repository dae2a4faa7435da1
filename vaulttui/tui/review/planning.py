"""The work behind a review, off the UI thread: planning, and writing only what was seen."""

import msgspec

from vaulttui.common.errors import PlanDrift, VaultError
from vaulttui.common.translation import tr
from vaulttui.tui.review_item import Subject
from vaulttui.tui.widgets.diff_rows import Diff, diff_of
from vaulttui.workspace.plans import Choices, Clash, Clashes, Outcome, Plan, Request, SkippedByUndo, keeps_words, seal
from vaulttui.workspace.workspace import Progress, Workspace


class Planned(msgspec.Struct):
    plan: Plan
    seal: str
    diff: Diff
    request: Request  # With the options that it left to the settings filled in.
    keeps_words: bool | None  # None if it has no such option.
    clashes: list[Clash] = []  # While there are any, the plan is only what could be undone without them.


def planned(workspace: Workspace, subject: Subject, *, folded: bool) -> Planned:
    choices, clashes = subject.choices, list[Clash]()
    request = workspace.with_settings(subject.request)
    while True:  # A file that stays can stand in the way of another.
        try:
            plan = workspace.plan(request, choices, live=True)
            break
        except Clashes as error:
            if choices.skipped_files.issuperset(error.paths):
                raise
            clashes += error.clashes
            choices = Choices(choices.skipped_files.union(error.paths), choices.skipped_edits)
    undecided = {SkippedByUndo(clash.path) for clash in clashes}
    plan.typed_warnings = [warning for warning in plan.typed_warnings if warning not in undecided]
    diff = diff_of(plan, subject.choices.skipped_files, folded=folded, clashes=clashes)
    return Planned(plan, seal(plan), diff, request, keeps_words(request), clashes)


def write(workspace: Workspace, subject: Subject, reviewed: str, progress: Progress) -> Outcome:
    """Plans again from the disk, and raises PlanDrift unless that gives the plan that was reviewed."""
    try:
        plan = workspace.plan(subject.request, subject.choices)
    except VaultError as error:
        raise PlanDrift(error.message, error.hint) from error
    if seal(plan) != reviewed:
        raise PlanDrift(tr("The files have changed since the plan was shown."))
    if subject.proposal:
        return workspace.approve(subject.proposal.id, reviewed, plan, progress)
    return workspace.apply(plan, progress)
