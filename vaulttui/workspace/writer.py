"""Planning and writing, for a workspace that holds its lock."""

from collections.abc import Callable, Iterable
from functools import cache
from itertools import chain
from pathlib import Path

from vaulttui.common.errors import VaultError
from vaulttui.common.paths import stem_of
from vaulttui.common.translation import tr
from vaulttui.edit.checks.after_write import LinksBefore
from vaulttui.edit.draft import Draft
from vaulttui.requests.planner import plan_of
from vaulttui.requests.request import Request
from vaulttui.requests.word_choice import decode_proposed, with_default_keep_words
from vaulttui.storage.outcome import Outcome
from vaulttui.storage.paths import STATE_FOLDER
from vaulttui.storage.plan import Choices, Plan
from vaulttui.storage.seal import drift
from vaulttui.storage.store import Store
from vaulttui.vault.config.settings import keeps_words_by_default, user_settings, vault_settings
from vaulttui.vault.model import Model
from vaulttui.vault.scan.ahead import parsing_ahead
from vaulttui.vault.scan.loader import Progress
from vaulttui.vault.scan.watcher import EVERYTHING
from vaulttui.workspace.live import LiveVault

_UNREAD_SHOWN = 20


def _settings_keep_mtime(root: Path) -> bool:
    by_vault = vault_settings(root).keep_mtime
    if by_vault is None:
        return user_settings().keep_mtime
    return by_vault


def _written_by(plan: Plan) -> dict[str, bytes]:
    """By the path that each file has afterwards."""
    moved = dict(plan.moves)
    return {moved.get(change.path, change.path): change.after for change in plan.changes if change.after is not None}


def _paths_changed_by(plan: Plan) -> Iterable[str]:
    if plan.recovery:
        return EVERYTHING
    changed = [each.path for each in plan.changes] + [each.path for each in plan.discards]
    return [*changed, *chain(*plan.moves), *plan.new_folders, *plan.old_folders, STATE_FOLDER]


class Writer:
    def __init__(self, vault: LiveVault, store: Store) -> None:
        self._vault, self._store = vault, store

    def with_settings(self, request: Request) -> Request:
        """Fill in the options that the request leaves to the settings."""
        is_set = cache(lambda: keeps_words_by_default(self._vault.root))
        return with_default_keep_words(request, lambda step: is_set() and not self._mends_a_misspelling(step))

    def _mends_a_misspelling(self, request: Request) -> bool:
        # Imported here, since only those who have set `keep_words` should wait for these to load.
        from vaulttui.audit.suggestions.prose import ProseIndex
        from vaulttui.audit.suggestions.real_words import is_misspelling
        from vaulttui.refactorings.relink import Relink

        if not isinstance(request, Relink):
            return False
        with self._vault.lock:
            return is_misspelling(stem_of(request.old_target), stem_of(request.new), ProseIndex(self._vault.model))

    def plan(
        self, request: Request, choices: Choices | None = None, *, live: bool = False, is_forecast: bool = False
    ) -> Plan:
        vault = self._vault
        vault.check_folder()

        @cache
        def current_model() -> Model:
            if vault.is_loaded and not live:
                vault.refresh()
            if failure := vault.current_health().failure:
                raise failure
            return vault.model

        draft = Draft(vault.root, current_model, choices, vault.files_with_finding)
        plan = plan_of(self.with_settings(request), draft, is_forecast=is_forecast)
        if plan.keeps_links and not plan.keep_mtime:
            plan.keep_mtime = _settings_keep_mtime(vault.root)
        if plan.keep_mtime and any(change.links_only for change in plan.changes):
            plan.warn(tr("Modified times are kept, so some sync tools may miss these edits."))
        return plan

    def write(self, plan: Plan, apply: Callable[[], Outcome]) -> Outcome:
        self._vault.check_folder()
        with self._vault.expecting(plan.moves):
            if plan.keeps_links:
                return self._write_and_verify(plan, apply)
            return self._write(plan, apply)

    def _write(self, plan: Plan, apply: Callable[[], Outcome]) -> Outcome:
        outcome = apply()
        with outcome.despite_ctrl_c():
            self._vault.refresh(_paths_changed_by(plan))
        return outcome

    def _write_and_verify(self, plan: Plan, apply: Callable[[], Outcome]) -> Outcome:
        before = LinksBefore(self._vault.model)
        with parsing_ahead(_written_by(plan)) as parsed:
            outcome = apply()
            with outcome.despite_ctrl_c():
                if outcome.ok:
                    outcome.verified = False
                    self._vault.model.foreseen = parsed()
                self._vault.refresh()
                if outcome.ok:
                    self._verify(plan, before, outcome)
        return outcome

    def _verify(self, plan: Plan, before: LinksBefore, outcome: Outcome) -> None:
        if failure := self._vault.health.failure:
            outcome.warnings.append(tr("Not checked: {failure}", failure=failure))
            return
        model = self._vault.model
        unread = model.unread()
        outcome.leftovers = before.leftovers(model, plan)
        outcome.verified = not outcome.leftovers and not unread
        outcome.warnings += [tr("Not checked: {path} cannot be read.", path=path) for path in unread[:_UNREAD_SHOWN]]

    def plan_proposal(self, proposal_id: str, *, mark_stale: bool = False) -> Plan:
        """Raises `PlanDrift` if it can no longer be planned. That is stored only with `mark_stale`."""
        proposals = self._store.proposals
        proposals.get_open(proposal_id)
        try:
            return self.plan(decode_proposed(proposals.request(proposal_id)))
        except VaultError as error:
            if mark_stale:
                proposals.mark_stale(proposal_id, error.message)
            raise drift(tr("{id} can no longer be done. {message}", id=proposal_id, message=error.message)) from error

    def approve(self, proposal_id: str, seal: str | None, plan: Plan | None, progress: Progress | None) -> Outcome:
        approved = plan or self.plan_proposal(proposal_id, mark_stale=True)
        return self.write(approved, lambda: self._store.apply_proposal(proposal_id, approved, seal, progress))
