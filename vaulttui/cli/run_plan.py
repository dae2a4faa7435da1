"""Show a plan, get it approved and apply it, in the same way for every command that writes."""

from vaulttui import COMMAND_LINE, NotApproved, Plan, Request, Workspace
from vaulttui.cli.approval import Approval, confirm, print_vault_name
from vaulttui.cli.output import print_json, print_remark, print_result
from vaulttui.cli.plan_text import print_diff, print_outcome, print_summary
from vaulttui.common.translation import tr


def run_request(workspace: Workspace, request: Request, approval: Approval) -> int:
    """Plan a request, then preview, propose or apply it as the flags say. Return the exit code.

    Without --yes or --approve, it is applied only if the user agrees at a terminal.
    """
    _announce_vault(workspace, approval)
    if approval.writes and not approval.propose and (approval.yes or approval.seal is not None):
        return _apply_with_summary(workspace, request, approval)
    if approval.writes and not approval.propose and not request.runs_beside_a_journal:
        workspace.recovery.check_writable()  # Say so now, rather than after the user has read the plan.
    plan = workspace.plan(request, seal=approval.seal)
    if approval.writes and plan.is_empty:
        return _apply_with_summary(workspace, plan, approval)
    if approval.writes and approval.propose:
        return _propose(workspace, request, approval)
    show_plan(plan, approval)
    if approval.preview:
        return 0
    if approval.as_json or not confirm(tr("Apply this?")):
        print_remark(str(_refusal(plan)))
        return NotApproved.exit_code
    return print_outcome(workspace.apply(plan), approval, shown=plan.warnings)


def run_without_asking(workspace: Workspace, request: Request, approval: Approval) -> int:
    """Apply a request without asking for approval, or preview or propose it if told to. Return the exit code.

    It is for requests that carry their own content, such as a bundle.
    """
    _announce_vault(workspace, approval)
    if approval.preview:
        show_plan(workspace.plan(request, seal=approval.seal), approval)
        return 0
    if approval.propose:
        plan = workspace.plan(request, seal=approval.seal)
        if plan.is_empty:
            return print_outcome(workspace.apply(plan), approval, shown=[])
        return _propose(workspace, request, approval)
    return print_outcome(workspace.apply(request, seal=approval.seal), approval, shown=[])


def _announce_vault(workspace: Workspace, approval: Approval) -> None:
    """Print the vault's folder on standard error, unless the command is only a preview."""
    if approval.writes:
        print_vault_name(workspace.root)


def _apply_with_summary(workspace: Workspace, change: Plan | Request, approval: Approval) -> int:
    """Apply without asking, and print the plan's summary first. Return the exit code."""
    shown: list[str] = []

    def summarise(plan: Plan) -> None:
        """Print the plan's summary unless the reply is JSON, and record its warnings as shown."""
        shown.extend(plan.warnings)
        if not approval.as_json:
            print_summary(plan)

    return print_outcome(workspace.apply(change, seal=approval.seal, on_planned=summarise), approval, shown)


def _propose(workspace: Workspace, request: Request, approval: Approval) -> int:
    """Queue the request as a proposal, and print its id. Return the exit code."""
    proposal = workspace.propose(request, COMMAND_LINE)
    if approval.as_json:
        print_json({"ok": True, **proposal.reply()})
    else:
        print_result(proposal.id)
        print_remark(tr("Proposed. Review it in the app, or with `vaulttui approve {id} --preview`.", id=proposal.id))
    return 0


def _refusal(plan: Plan) -> NotApproved:
    """Make the error for a plan that was not approved, which says how to approve it."""
    return NotApproved(
        tr("Not approved, so nothing was written."), tr("To apply it, add --yes, or --approve {seal}", seal=plan.seal)
    )


def show_plan(plan: Plan, approval: Approval) -> None:
    """Print a plan whole: its summary, diff and seal."""
    if not approval.as_json:
        print_summary(plan)
        print_diff(plan)
        print_result(tr("Seal: {seal}", seal=plan.seal))
    elif approval.preview:
        print_json(plan.preview())
    else:
        print_json(plan.preview() | _refusal(plan).reply())
