"""One open vault. It may be called from any thread."""

import os
from collections.abc import Collection
from functools import cached_property
from itertools import filterfalse
from pathlib import Path
from typing import TYPE_CHECKING

from vaulttui.audit import unwritten
from vaulttui.audit.cached_result import AuditResult, inputs_of, recall_result, remember_result
from vaulttui.audit.finding import Detail, Finding
from vaulttui.audit.report import Report
from vaulttui.common.errors import NotFound
from vaulttui.common.paths import is_hidden
from vaulttui.common.text import some_of
from vaulttui.common.translation import tr
from vaulttui.requests.codec import encode_request
from vaulttui.requests.request import Request
from vaulttui.requests.word_choice import decode_proposed
from vaulttui.vault import git
from vaulttui.vault.config.settings import rule_codes
from vaulttui.vault.model import Freshness
from vaulttui.vault.scan.loader import Progress
from vaulttui.vault.selection import EVERYWHERE, Exactly, Selection, place
from vaulttui.workspace.live import Health, LiveVault, Update

if TYPE_CHECKING:
    from vaulttui.search.search import Search
    from vaulttui.storage.outcome import Outcome
    from vaulttui.storage.plan import Choices, Plan
    from vaulttui.storage.proposals import Proposal
    from vaulttui.storage.store import Store
    from vaulttui.workspace.writer import Writer

__all__ = ["Health", "Progress", "Report", "Update", "Workspace"]


class Workspace(LiveVault):
    """Each part loads when it is first used: a history needs no model, and an audit no write engine."""

    # Reading

    def findings(self) -> list[Finding]:
        """Those that are not accepted, in report order."""
        return self.report(activity_days=0).findings

    def report(
        self,
        *,
        under: str = "",
        where: str | None = None,
        codes: Collection[str] | None = None,
        suggest: bool = False,
        activity_days: int = 7,
        reuse_result: bool = False,
        count_unwritten: bool = False,
    ) -> Report:
        """The audit, limited to a file or folder, to what a search selects, and to some rules.

        With `reuse_result`, the last run's result serves if it still holds. That suits a caller who asks nothing more.
        With `count_unwritten`, the text's summary counts the links to notes that are not written yet apart.
        """
        if codes is None:
            codes = rule_codes()
        with self.lock:
            if error := self.current_health().error:
                raise error
            selection = self._selection_at(under)
            unsearched: list[str] = []
            if where is not None:
                search = self.search(where)
                selection = Exactly(frozenset(filter(selection.includes, search.paths())))
                unsearched = search.warnings()
                if not selection.paths:
                    unsearched.append(tr("The search selects no file, so none was audited."))
            is_cold = reuse_result and not self.is_loaded
            result, inputs = self._cached_result(codes) if is_cold else (self._result(), b"")
            chosen = [each for each in result.findings if each.code in codes and selection.includes(each.path)]
            findings = sorted(filterfalse(self.accepted.covers, chosen), key=lambda finding: finding.order)

            def full_detail(finding: Finding) -> Detail:
                if suggest:
                    return self.audit.rules[finding.code].with_suggestions(finding)
                if finding.code in result.elaborated:
                    return finding.detail
                return self.audit.rules[finding.code].elaborated(finding)

            report = Report(
                profile=result.profile,
                notes=result.notes,
                freshness=self._model.freshness if self._model else Freshness(clean=result.notes),
                manifest=result.manifest,
                commits=git.recent_commits(self.root, activity_days) if activity_days else 0,
                activity_days=activity_days,
                findings=findings,
                accepted=len(chosen) - len(findings),
                warnings=self._warnings_for(findings, result) + unsearched,
                full_detail=full_detail,
            )
            if count_unwritten:
                report.unwritten = self._unwritten_among(report, result, inputs)
            return report

    def _unwritten_among(self, report: Report, result: AuditResult, inputs: bytes) -> list[Finding]:
        """Pick the report's links to notes that are not written yet. As in Triage, a few such notes are not picked."""
        if not any(finding.unwritten_target for finding in report.findings):
            return []
        missing = [finding for finding in result.findings if finding.unwritten_target]
        targets = {finding.key for finding in missing if not self.accepted.covers(finding)}
        if len(targets) >= unwritten.FEWEST_COUNTED_APART:
            targets &= self._unwritten_targets(inputs, report.commits)
        if len(targets) < unwritten.FEWEST_COUNTED_APART:
            return []
        return [finding for finding in report.findings if finding.unwritten_target in targets]

    def _unwritten_targets(self, inputs: bytes, commits: int) -> frozenset[str]:
        known = unwritten.recall_unwritten(self.root, commits) if self._use_cache else None
        if known and inputs and known.files_digest == inputs:
            return known.targets
        names = unwritten.digest_names(self.model)
        if known and known.names_digest == names:
            targets = known.targets
        else:
            targets = unwritten.find_unwritten_targets(self.audit)
        if self._save_cache and not self.model.unread():
            unwritten.remember_unwritten(self.root, unwritten.UnwrittenTargets(targets, inputs, names, commits))
        return targets

    def search(self, query: str) -> "Search":
        """Raises if the query is wrong. Hold the lock while each of its batches is made."""
        from vaulttui.search.search import Search
        from vaulttui.vault.overlay import Overlay

        with self.lock:
            return Search(query, Overlay(self.root, lambda: self.model), self.files_with_finding)

    def _warnings_for(self, findings: list[Finding], result: AuditResult) -> list[str]:
        return result.warnings

    def _selection_at(self, typed: str) -> Selection:
        """A file or a folder, as `--path` takes it. One that is not audited must not pass for one with no findings."""
        path = Path(os.path.relpath(self.root / typed, self.root)).as_posix()
        if path == "." and not typed.isspace():  # Windows drops the spaces at the end of a path.
            return EVERYWHERE
        hint = tr("Give the path from the vault's root.")
        if is_hidden(path):  # So is one that starts with `..`.
            raise NotFound(tr("{typed!r} is outside the vault, or hidden, and so is not audited.", typed=typed), hint)
        selection, full = place(path), os.path.join(self.root, path)
        is_scanned_folder = os.path.isdir(full) and os.path.realpath(full) == os.path.normpath(full)
        if not is_scanned_folder and not any(map(selection.includes, self.model.files)):
            raise NotFound(tr("The vault has no file or folder {typed!r}.", typed=typed), hint)
        return selection

    def _result(self) -> AuditResult:
        scope = self.audit.scope
        warnings = list(scope.warnings)
        if offloaded := self.model.offloaded():
            warnings.append(tr("Not audited, since they are not downloaded: {names}", names=some_of(offloaded)))
        return AuditResult(scope.profile.name, self.model.note_count, scope.manifest, warnings, list(self.audit))

    def _cached_result(self, codes: Collection[str]) -> tuple[AuditResult, bytes]:
        """Give the result and the digest of its inputs. The last run's may still hold, and then no model is needed."""
        self.check_folder()
        listing = self._scan()
        inputs = inputs_of(self.root, self._profile, listing)
        if self._use_cache and (remembered := recall_result(self.root, inputs)):
            return remembered, inputs
        model = self._model = self._new_model(listing)
        result = self._result()
        if inputs and self._save_cache and not model.unread():  # What could not be read now may be next time.
            result = result.with_full_details(self.audit.rules, codes)
            remember_result(self.root, inputs, result)
        return result, inputs

    # Writing

    @cached_property
    def store(self) -> "Store":
        """The history, the pending journals and the proposals."""
        from vaulttui.storage.store import Store

        return Store(self.root)

    @cached_property
    def _writer(self) -> "Writer":
        from vaulttui.workspace.writer import Writer

        return Writer(self, self.store)

    def plan(self, request: Request, choices: "Choices | None" = None, *, live: bool = False) -> "Plan":
        """Writes nothing. It looks at the disk again first, unless `live` says to trust the watcher."""
        with self.lock:
            return self._writer.plan(request, choices, live=live)

    def forecast(self, request: Request) -> "Plan":
        """Quick enough for each key that is typed, since it does not search for what is still named."""
        with self.lock:
            return self._writer.plan(request, live=True, is_forecast=True)

    def apply(self, plan: "Plan", progress: Progress | None = None) -> "Outcome":
        """Write a plan, all or nothing. After a move, check every link of the vault."""
        with self.lock:
            return self._writer.write(plan, lambda: self.store.apply(plan, progress))

    def with_settings(self, request: Request) -> Request:
        """Fill in the options that the request leaves to the settings."""
        return self._writer.with_settings(request)

    def propose(self, request: Request, by: str) -> "Proposal":
        request = self.with_settings(request)
        return self.store.proposals.add(encode_request(request), self.plan(request), by)

    def proposed_request(self, proposal_id: str) -> Request:
        return decode_proposed(self.store.proposals.request(proposal_id))

    def proposal_now(self, proposal: "Proposal") -> "Proposal":
        """The proposal, as stale if its plan has changed. Nothing is stored."""
        return self.store.proposals.as_of_now(proposal, lambda request: self.plan(decode_proposed(request)))

    def plan_proposal(self, proposal_id: str) -> "Plan":
        """What it would do now. Nothing is stored."""
        with self.lock:
            return self._writer.plan_proposal(proposal_id)

    def approve(
        self, proposal_id: str, seal: str | None = None, plan: "Plan | None" = None, progress: Progress | None = None
    ) -> "Outcome":
        """Apply a proposal. A reviewer who saw it anew gives the `seal`; one who changed it gives the `plan` too."""
        with self.lock:
            return self._writer.approve(proposal_id, seal, plan, progress)

    def reject(self, proposal_id: str, reason: str = "") -> "Proposal":
        proposal = self.store.proposals.reject(proposal_id, reason)
        self.refresh([".vaulttui"])
        return proposal
