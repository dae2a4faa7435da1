"""Showing a plan, getting it approved, and writing it: the same for every command that writes."""

from vaulttui.cli.approval import Approval, confirm, name_vault
from vaulttui.cli.output import print_json, print_remark, print_result
from vaulttui.cli.plan_text import print_diff, print_outcome, print_summary
from vaulttui.common.errors import NotApproved
from vaulttui.common.translation import tr
from vaulttui.workspace.history import COMMAND_LINE, Recover
from vaulttui.workspace.plans import Plan, Request, plan_as_sealed, preview, seal
from vaulttui.workspace.workspace import Workspace


def run_request(workspace: Workspace, request: Request, approval: Approval) -> int:
    """For a command that works out edits for the user. Gives the exit code."""
    plan = _planned(workspace, request, approval)
    if approval.propose and approval.writes and not plan.is_empty:
        return _propose(workspace, request, approval)
    if approval.writes and (approval.yes or approval.seal is not None or plan.is_empty):
        if not approval.as_json:
            print_summary(plan)
    else:
        show_plan(plan, approval)
        if approval.preview:
            return 0
        if approval.as_json or not confirm(tr("Apply this?")):
            print_remark(str(_refusal(plan)))
            return NotApproved.exit_code
        # The vault may have changed while the question waited, so a yes counts as approving that seal.
        plan = plan_as_sealed(workspace, request, seal(plan))
    return print_outcome(workspace.apply(plan), approval, shown=plan.warnings)


def run_at_once(workspace: Workspace, request: Request, approval: Approval) -> int:
    """For a command that carries its own content, and so needs no approval. Gives the exit code."""
    plan = _planned(workspace, request, approval)
    if approval.preview:
        show_plan(plan, approval)
        return 0
    if approval.propose and not plan.is_empty:
        return _propose(workspace, request, approval)
    return print_outcome(workspace.apply(plan), approval, shown=[])


def _planned(workspace: Workspace, request: Request, approval: Approval) -> Plan:
    if approval.writes:
        name_vault(workspace.root)
        if not approval.propose and not isinstance(request, Recover):
            workspace.store.check_writable()  # A half-changed vault would give a misleading plan, or error.
    if approval.seal is None:
        return workspace.plan(request)
    return plan_as_sealed(workspace, request, approval.seal)


def _propose(workspace: Workspace, request: Request, approval: Approval) -> int:
    proposal = workspace.propose(request, COMMAND_LINE)
    if approval.as_json:
        print_json({"ok": True, **proposal.reply()})
    else:
        print_result(proposal.id)
        print_remark(tr("Proposed. Review it in the app, or with `vaulttui approve {id} --preview`.", id=proposal.id))
    return 0


def _refusal(plan: Plan) -> NotApproved:
    return NotApproved(
        tr("Not approved, so nothing was written."), tr("To apply it, add --yes, or --approve {seal}", seal=seal(plan))
    )


def show_plan(plan: Plan, approval: Approval) -> None:
    """The whole of it, with its seal."""
    if not approval.as_json:
        print_summary(plan)
        print_diff(plan)
        print_result(tr("Seal: {seal}", seal=seal(plan)))
    elif approval.preview:
        print_json(preview(plan))
    else:
        print_json(preview(plan) | _refusal(plan).reply())
