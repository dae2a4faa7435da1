"""The work behind a review, off the UI thread: planning, and writing only what was seen."""

import msgspec

from vaulttui import Choices, Clash, Clashes, Outcome, Plan, Progress, Request, SkippedByUndo, Workspace, keeps_words
from vaulttui.tui.review_item import Subject
from vaulttui.tui.widgets.diff_rows import Diff, diff_of


class Planned(msgspec.Struct):
    plan: Plan
    seal: str
    diff: Diff
    request: Request  # With the options that it left to the settings filled in.
    keeps_words: bool | None  # None if it has no such option.
    clashes: list[Clash] = []  # While there are any, the plan is only what could be undone without them.


def planned(workspace: Workspace, subject: Subject, *, folded: bool) -> Planned:
    choices, clashes = subject.choices, list[Clash]()
    while True:  # A file that stays can stand in the way of another.
        try:
            plan = workspace.plan(subject.request, choices, refresh=False)
            break
        except Clashes as error:
            if choices.skipped_files.issuperset(error.paths):
                raise
            clashes += error.clashes
            choices = Choices(choices.skipped_files.union(error.paths), choices.skipped_edits)
    undecided = {SkippedByUndo(clash.path) for clash in clashes}
    plan.typed_warnings = [warning for warning in plan.typed_warnings if warning not in undecided]
    diff = diff_of(plan, subject.choices.skipped_files, folded=folded, clashes=clashes)
    return Planned(plan, plan.seal, diff, plan.request, keeps_words(plan.request), clashes)


def write(workspace: Workspace, subject: Subject, reviewed: Plan, progress: Progress) -> Outcome:
    """Write the plan that was reviewed. Raise `PlanDrift` if the files have changed since."""
    if subject.proposal:
        return workspace.proposals.approve(subject.proposal.id, reviewed=reviewed, progress=progress)
    return workspace.apply(reviewed, progress=progress)
