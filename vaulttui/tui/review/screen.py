"""Show Review, where every plan is approved before it is written."""

from typing import Literal

import msgspec
from textual import work
from textual.app import ComposeResult

from vaulttui import (
    LeftAlone,
    Offer,
    Option,
    Outcome,
    Plan,
    PlanDrift,
    Proposal,
    Undo,
    VaultError,
    keeps_words,
    together,
    with_keep_words,
)
from vaulttui.common.translation import phrase, tr
from vaulttui.tui.base.screen import VaultScreen
from vaulttui.tui.dialogs.prompts import ask_for_request, choose, choose_offer
from vaulttui.tui.display import BAD, MUTED, WARNING, FileLine, ago, line, prose
from vaulttui.tui.keyboard.keys import bind
from vaulttui.tui.review.panes import PlanPanes
from vaulttui.tui.review.planning import Planned, apply_reviewed, plan_for_review
from vaulttui.tui.review.summary import only_spared_edits, outcome_line, outcome_summary, plan_summary
from vaulttui.tui.state.review_item import ReviewItem
from vaulttui.tui.state.session import Session
from vaulttui.tui.widgets.confirm import ConfirmDialog
from vaulttui.tui.widgets.paragraphs import HangingText, Paragraph
from vaulttui.tui.widgets.picker import Picker
from vaulttui.tui.widgets.scrolling import TextPane
from vaulttui.views.dialogs.offers import new_name_offer, option_offers

Phase = Literal["empty", "withdrawn", "planning", "refused", "ready", "stale", "writing", "written"]
_STAGED = "staged"


class ReviewScreen(VaultScreen):
    """Take one item from planning through approval to writing.

    `phase` says where it stands, and so which keys apply.
    """

    INTRODUCTION = phrase(
        "Nothing is written until you approve it here. If a file changes meanwhile, the plan is made again and shown "
        "as stale. Going back decides nothing: proposals and staged fixes keep waiting."
    )
    AUTO_FOCUS = "DiffView"
    BINDINGS = [
        bind("approve", show=True),
        bind("reject", show=True),
        bind("undo", show=True),
        bind("back", show=True),
        bind("mark", show=True, label=phrase("Leave out")),
        bind("move", show=True, label=phrase("Name")),
        bind("mentions", show=True),
        bind("keep_words", show=True),
        bind("options", show=True),
        bind("stage", show=True),
        bind("waiting", show=True),
        bind("fold", show=True),
    ]

    def __init__(self) -> None:
        super().__init__()
        self.phase: Phase = "empty"
        self._item: ReviewItem | None = None
        self._planned: Planned | None = None
        self._outcome: Outcome | None = None
        self._is_folded = False
        self._rejected_id = ""  # Of the proposal that the user last rejected here.

    def compose_body(self) -> ComposeResult:
        """Yield the plan's summary, and under it the list of files and the diff."""
        with TextPane(id="summary"):
            yield HangingText()
        yield PlanPanes(self.vault_app.key_for)

    def on_screen_resume(self) -> None:
        """Open the staged fixes or the first proposal as the screen comes to the front, unless a plan is on show."""
        self.call_later(self._open_first_waiting)

    def _show_phase(self, phase: Phase, paragraphs: list[Paragraph]) -> None:
        """Set the review's phase, such as "ready" or "writing", and show these paragraphs above the diff."""
        self.phase = phase
        self.query_one(HangingText).show(paragraphs)
        self.query_one(PlanPanes).set_class(self._planned is None, "-blank")
        self.refresh_bars()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """Enable only the keys that apply to the request under review and to its phase, such as Undo once written."""
        is_open = self.phase in ("planning", "ready", "stale")
        can_change = is_open or self.phase == "refused"
        item = self._item
        match action:
            case "approve" | "mark" | "fold":
                return is_open
            case "reject":
                return can_change
            case "move":
                return can_change and item is not None and new_name_offer(item.request) is not None
            case "options":
                return can_change and item is not None and bool(option_offers(item.request))
            case "mentions":
                return is_open and self._has_mentions()
            case "keep_words":
                return is_open and (self._planned is None or self._planned.keeps_words is not None)
            case "stage":
                return is_open and item is not None and item.can_be_staged
            case "undo":
                return self.phase == "written"
            case "waiting":
                others = len(self._waiting())
                if is_open and item and (item.proposal or item.is_staged):
                    others -= 1
                return self.phase != "writing" and others > 0
        return True

    def _has_mentions(self) -> bool:
        """Tell whether the Mentions key applies: the old name is in code or comments, or those are included already."""
        if not self._item or not hasattr(self._item.request, "include_mentions"):
            return False
        return self._item.includes_mentions or bool(self._planned and self._planned.plan.mentions)

    def place(self) -> FileLine | None:
        """Return the file and line under the diff's cursor. Once the plan is written, a moved file has its new path."""
        place = self.query_one(PlanPanes).place()
        if place and self._planned and self._outcome and self._outcome.ok:
            return place._replace(path=dict(self._planned.plan.moves).get(place.path, place.path))
        return place

    # Choosing what to review

    def _staged_title(self) -> str:
        """Word the number of staged fixes, as "3 staged fixes"."""
        return tr("{count:,} staged fix|{count:,} staged fixes", count=len(self.session.staging.requests))

    def _waiting(self) -> list[Option]:
        """List what waits for review: the staged fixes, and then the proposals."""
        options = [
            Option(each.id, each.title, f"{each.worded_by}, {ago(each.proposed_at)}") for each in self.session.proposals
        ]
        if self.session.staging.requests:
            options.insert(0, Option(_STAGED, self._staged_title()))
        return options

    def _open_first_waiting(self) -> None:
        """Open the staged fixes or else the first proposal, unless another item is on show. With none, say so."""
        shows_staged = self._item and self._item.is_staged and self.phase != "writing"
        if self.phase != "empty" and not shows_staged:
            return
        if first := next(iter(self._waiting()), None):
            self._open_waiting(first.value)
            return
        key_for = self.vault_app.key_for
        hint = tr(
            "Fixes from {triage}, renames ({move}) and proposals from scripts all come here first.",
            triage=f"{key_for('triage')} {tr('Triage')}",
            move=key_for("move"),
        )
        self._show_phase("empty", [line(tr("Nothing waits for review."), "bold"), prose(hint, MUTED)])

    @work(exclusive=True, group="plan")
    async def _open_waiting(self, name: str) -> None:
        """Open the staged fixes, or the proposal with this id."""
        session = self.session
        if name == _STAGED:
            request = together(session.staging.requests, self._staged_title())
            self.show(ReviewItem(request, is_staged=True, origin="triage", returns=True))
            return
        proposal = session.waiting_proposal(name)
        if proposal is None:
            self.vault_app.refuse_key(tr("That proposal was decided elsewhere."))
            return
        self._item = self._planned = None  # No key acts on the last one while this one is read.
        self._show_phase("planning", [line(proposal.title, "bold"), line(tr("Planning…"), MUTED)])
        try:
            self.show(ReviewItem(await session.call(session.workspace.proposals.request, name), proposal))
        except VaultError as error:
            self._item = ReviewItem(together([]), proposal)
            self._show_refusal(proposal.title, error)
        self._withdraw_if_decided()

    @work(group="flow")
    async def action_waiting(self) -> None:
        """Let the user pick the staged fixes or one of the waiting proposals, and review that."""
        if name := await choose(self.vault_app, tr("Review which?"), self._waiting()):
            self._open_waiting(name)

    def visit(self, item: ReviewItem, origin: str) -> None:
        """Review an item that the screen `origin` sent."""
        if origin != "review":
            item.origin = origin
        self.show(item)

    def show(self, item: ReviewItem) -> None:
        """Start to review an item, unless another is being written."""
        if self.phase == "writing":
            self.vault_app.show_notice(tr("Wait until this is written."))
            return
        self._item, self._planned, self._outcome = item, None, None
        self.guard.reset()
        self._show_phase("planning", [line(item.request.title(), "bold"), line(tr("Planning…"), MUTED)])
        self._plan(item)

    # Planning

    def vault_changed(self, change: Session.Changed | None) -> None:
        """Plan the item on show again after files change, or drop it if it is a proposal that no longer waits.

        An empty screen opens whatever now waits. A plan that is being written, or is written, is left alone.
        """
        item = self._item
        if self.phase in ("writing", "written") or change is None:
            return
        if self._withdraw_if_decided():
            return
        if item and (change.update.paths or change.update.accepted):
            self._plan(item, by_user=self.phase == "planning" and not self._planned)
        elif self._planned and change.waiting and self.phase in ("ready", "stale"):
            self._show_plan(is_stale=self.phase == "stale")
        if self.phase == "empty" and self.is_current:
            self._open_first_waiting()

    def _withdraw_if_decided(self) -> bool:
        """Clear the proposal on show if it no longer waits. Return whether it was cleared.

        If it was decided elsewhere, no other takes its place: a key that was meant for it could approve that one.
        """
        proposal = self._item.proposal if self._item else None
        if not proposal or self.session.waiting_proposal(proposal.id):
            return False
        self._clear()
        if self.app.current_mode != "review":
            return True
        if proposal.id == self._rejected_id:
            self._open_first_waiting()
            return True
        key_for = self.vault_app.key_for
        hint = tr(
            "{waiting} lists what else waits, and {back} goes back.", waiting=key_for("waiting"), back=key_for("back")
        )
        decided = line(tr("That proposal was decided elsewhere."), f"bold {WARNING}")
        self._show_phase("withdrawn", [line(proposal.title, "bold strike"), decided, prose(hint, MUTED)])
        return True

    @work(exclusive=True, group="plan")
    async def _plan(self, item: ReviewItem, *, by_user: bool = True) -> None:
        """Plan an item and show it.

        Without `by_user`, the vault has changed, and a plan that differs is shown as stale.
        """
        before, was_stale = self._planned, self.phase == "stale"
        if by_user:
            self.phase = "planning"
        try:
            now = await self.session.call(plan_for_review, self.session.workspace, item, folded=self._is_folded)
        except VaultError as error:
            if item.returns and not before and not item.is_staged:
                self.vault_app.show_notice(error, "warning")
                self.app.call_next(self._leave)
            self._planned = None
            self._show_refusal(item.request.title(), error)
            return
        item.request = now.request
        if before and not by_user and (now.seal, now.clashes) == (before.seal, before.clashes):
            if self.phase != "planning":
                return
            by_user = True  # The change outside only came while the user's own was being planned.
        has_drifted = not by_user or bool(not before and item.proposal and item.proposal.seal != now.seal)
        if has_drifted or (not before and self._is_someone_elses(item, now.plan)):
            self.guard.note_change()
        self._planned = now
        self.query_one(PlanPanes).show(now.diff, keep_place=before is not None)
        self._show_plan(is_stale=has_drifted or was_stale)

    def _is_someone_elses(self, item: ReviewItem, plan: Plan) -> bool:
        """Tell whether someone else chose what a plan does: a proposal, or the undo of an operation made elsewhere."""
        if item.request == Undo():
            return plan.undoes not in self.session.own_operations
        return item.proposal is not None

    def _show_refusal(self, title: str, error: VaultError) -> None:
        """Show why the item cannot be planned."""
        if self._item and self._item.proposal and self.phase != "refused":
            self.guard.note_change()
        self._show_phase("refused", [line(title, "bold"), prose(str(error), BAD)])

    def _show_plan(self, *, is_stale: bool) -> None:
        """Show the plan's summary, under a banner for whatever stands in the way of approving it."""
        assert self._item and self._planned
        key_for = self.vault_app.key_for
        banner: list[Paragraph] = []
        if is_stale:
            stale = tr(
                "Stale: files changed meanwhile. This is the new plan; {key} twice approves it.", key=key_for("approve")
            )
            banner.append(prose(stale, f"bold reverse {WARNING}"))
        if clashing := {clash.path for clash in self._planned.clashes}:
            advice = tr(
                "{count:,} file clashes with a later edit. {key} on it leaves it out, and the rest can be undone."
                "|{count:,} files clash with later edits. {key} on each leaves it out, and the rest can be undone.",
                count=len(clashing),
                key=key_for("mark"),
            )
            banner.append(prose(advice, f"bold {BAD}"))
        if self._is_blocked():
            blocked = tr("An interrupted operation must be recovered first: press {key}.", key=key_for("recovery"))
            banner.append(prose(blocked, f"bold {BAD}"))
        self._show_phase("stale" if is_stale else "ready", banner + plan_summary(self._item, self._planned))

    def _is_blocked(self) -> bool:
        """Tell whether an interrupted operation must be recovered before this plan can be written."""
        is_recovery = self._planned and self._planned.plan.recovery
        return not is_recovery and any(each.recoverable and not each.foreign for each in self.session.pending)

    def _replan(self, **changes: object) -> None:
        """Change these fields of the `ReviewItem` on show, and plan it again."""
        if self._item:
            self._item = msgspec.structs.replace(self._item, **changes)
            self._plan(self._item)

    def action_mark(self) -> None:
        """Leave out the edit or file under the cursor, or take it in again."""
        item, planned = self._item, self._planned
        if item and planned:
            try:
                self._replan(choices=self.query_one(PlanPanes).toggled(planned.plan, item.choices))
            except VaultError as error:
                self.vault_app.show_notice(error)

    def action_mentions(self) -> None:
        """Switch whether the plan also rewrites mentions in code and comments, and plan again."""
        if self._item:
            is_on = self._item.includes_mentions
            self._replan(request=msgspec.structs.replace(self._item.request, include_mentions=not is_on))

    def action_keep_words(self) -> None:
        """Switch whether rewritten links keep the words that they show or follow the new name, and plan again."""
        if not self._item or not self._planned:  # Only the first plan tells what the settings say.
            self.vault_app.refuse_key(tr("The plan is not ready yet."))
            return
        request = self._item.request
        self._replan(request=with_keep_words(request, not keeps_words(request)))

    def action_fold(self) -> None:
        """Hide or show again the files whose edits all repeat earlier ones in the diff."""
        self._is_folded = not self._is_folded
        self._replan()

    @work(group="flow")
    async def action_move(self) -> None:
        """Ask for another new name for the request under review, and plan again with it."""
        if self._item and (offer := new_name_offer(self._item.request)):
            await self._change_request(offer)

    @work(group="flow")
    async def action_options(self) -> None:
        """Let the user change one option of the refactoring under review, and plan again."""
        item = self._item
        if not item:
            return
        offer = await choose_offer(self.vault_app, tr("Options"), option_offers(item.request), item.request.title())
        if offer and self._item is item:
            await self._change_request(offer)

    async def _change_request(self, offer: Offer) -> None:
        """Ask an offer's questions, and plan the request that they make in place of the one under review."""
        item = self._item
        request = await ask_for_request(self.vault_app, offer)
        if request and self._item is item:
            self._replan(request=request)

    # Deciding

    def action_approve(self) -> None:
        """Write the plan. On a stale plan, the first press only acknowledges that it has changed."""
        if not self._item or not self._planned or self.phase == "planning":
            self.vault_app.refuse_key(tr("The plan is not ready yet."))
        elif self._planned.clashes:
            self.vault_app.refuse_key(tr("Leave out the files that clash first."))
        elif not self.may_act():
            return
        elif self.phase == "stale" or self._is_blocked():
            self._show_plan(is_stale=False)
        else:
            self.phase = "writing"
            self._write(self._item, self._planned)

    @work(group="flow")
    async def _write(self, item: ReviewItem, planned: Planned) -> None:
        """Apply the approved plan and show the outcome. Ask first if it warns that it leaves something unchanged."""
        app, plan = self.vault_app, planned.plan
        self.workers.cancel_group(self, "plan")
        left_alone = [str(warning) for warning in plan.typed_warnings if isinstance(warning, LeftAlone)]
        if left_alone and not await app.push_screen_wait(
            ConfirmDialog(tr("Go on without these"), plan.title, left_alone)
        ):
            self._review_again(item)
            return

        def show_writing(text: str) -> None:
            """Show a line of progress under the plan's title, unless the write has ended."""
            if self.phase == "writing":
                self._show_phase("writing", [line(plan.title, "bold"), line(text, MUTED)])

        def progress(done: int, total: int) -> None:
            """Show the count of written files at every 200th. It is called off the UI thread."""
            if done % 200 == 0:
                self.call_later(show_writing, tr("Writing {done:,} of {total:,} files…", done=done, total=total))

        show_writing(tr("Writing…"))
        try:
            self._outcome = outcome = await self.session.call(
                apply_reviewed, self.session.workspace, item, planned.plan, progress
            )
        except VaultError as error:
            self._review_again(item)
            if not isinstance(error, PlanDrift):
                app.show_notice(error, "error")
            return
        self.session.own_operations.update(filter(None, (outcome.operation_id, plan.undoes)))
        self._show_phase("written", outcome_summary(plan, outcome, app.key_for))
        if outcome.ok:
            self._settle(item)
        is_finished = not plan.still_named and (not outcome.exit_code or only_spared_edits(plan, outcome))
        if item.returns and is_finished:
            app.show_notice(f"✓ {plan.title}. {outcome_line(plan, outcome, app.key_for)}")
            await self._leave()
            created = next((change.path for change in plan.changes if change.before is None), None)
            if item.opens_note and created:
                await app.read(created)

    def _review_again(self, item: ReviewItem) -> None:
        """Return to the plan after a write that did not happen, and catch up with the changes meanwhile."""
        self._show_plan(is_stale=False)
        if not self._withdraw_if_decided():
            self._plan(item, by_user=False)

    def _settle(self, item: ReviewItem) -> None:
        """Finish with an item that was written or dropped: clear the staged fixes, and call `on_settled`."""
        if item.is_staged:
            self.session.staging.clear()
        if item.on_settled:
            item.on_settled(False)

    @work(group="flow")
    async def action_reject(self) -> None:
        """Reject the proposal, drop the staged fixes, or just leave the user's own plan."""
        item = self._item
        if not item or (item.proposal and self.phase == "planning" and not self._planned):
            self.vault_app.refuse_key(tr("The plan is not ready yet."))
        elif item.proposal:
            if self.may_act():
                await self._reject_proposal(item.proposal)
        elif item.is_staged:
            titles = [request.title() for request in self.session.staging.requests]
            if await self.app.push_screen_wait(
                ConfirmDialog(tr("Drop the staged fixes"), self._staged_title(), titles)
            ):
                self._settle(item)
                await self._leave()
        else:
            await self._leave()

    async def _reject_proposal(self, proposal: Proposal) -> None:
        """Ask for a reason, and reject the proposal."""
        app = self.vault_app
        title = tr("Reject: {title}, by {by}", title=proposal.title, by=proposal.worded_by)
        reason = await app.push_screen_wait(
            Picker(tr("Why? The proposer can read this"), may_be_empty=True, title=title)
        )
        if reason is None:
            return
        self._rejected_id = proposal.id
        try:
            await self.session.call(self.session.workspace.proposals.reject, proposal.id, reason)
        except VaultError as error:
            self._rejected_id = ""
            app.show_notice(error, "error")
            return
        app.show_notice(tr("Rejected. Nothing was written."))

    async def action_stage(self) -> None:
        """Add the fix under review to the staged fixes instead of writing it, and leave Review."""
        if self._item and self.may_act():
            self._item.stage(self.session)
            await self._leave()

    def has_unwritten_plan(self) -> bool:
        """Tell whether an unwritten plan is on show that is kept nowhere else: no proposal, and not staged."""
        item, is_open = self._item, self.phase in ("planning", "ready", "stale")
        return is_open and item is not None and not item.proposal and not item.is_staged

    async def action_undo(self) -> None:
        """Review the undo of the plan that was just written or, if it has none, of the last operation."""
        undo = Undo()
        if self._outcome and self._outcome.undo_command:
            undo = Undo(self._outcome.operation_id)
        await self.vault_app.review(ReviewItem(undo, origin=self._origin, returns=True))

    @property
    def _origin(self) -> str | None:
        """Return the name of the screen that the item under review came from, if any."""
        return self._item.origin if self._item else None

    async def action_back(self) -> None:
        """Close the item on show without deciding on it, unless it is being written."""
        if self.phase != "writing":
            await self._leave()

    def _clear(self) -> None:
        """Cancel any planning, forget the item under review, and empty the screen."""
        self.workers.cancel_group(self, "plan")
        self._item = self._planned = self._outcome = None
        self._show_phase("empty", [])

    async def _leave(self) -> None:
        """Close the item, and go back to where it came from or on to the next that waits."""
        origin = self._origin
        goes_on = self.phase == "written" and not origin and self._waiting()
        self._clear()
        if goes_on:
            self._open_first_waiting()
        elif self.is_current:
            await self.app.switch_mode(origin or "triage")

    def on_screen_suspend(self) -> None:
        """Clear a written plan's result, or a withdrawn proposal, when the user goes to another screen."""
        if self.phase in ("written", "withdrawn") and self.app.current_mode != "review":
            self._clear()
