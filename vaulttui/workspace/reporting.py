"""Make an audit's report, for the whole vault or a part of it."""

import os
from collections.abc import Collection
from itertools import filterfalse
from pathlib import Path
from typing import NamedTuple

from vaulttui.audit import unwritten
from vaulttui.audit.cached_result import AuditResult, inputs_of, recall_result, remember_result
from vaulttui.audit.finding import Detail, Finding
from vaulttui.audit.report import Report
from vaulttui.common.errors import NotFound
from vaulttui.common.paths import is_hidden
from vaulttui.common.text import some_of
from vaulttui.common.translation import tr
from vaulttui.vault import git
from vaulttui.vault.config.settings import rule_codes
from vaulttui.vault.model import Freshness
from vaulttui.vault.selection import EVERYWHERE, Exactly, Selection, place
from vaulttui.workspace.live import LiveVault
from vaulttui.workspace.tracked_files import TrackedVault


class ReportOptions(NamedTuple):
    under: str
    where: str | None
    codes: Collection[str] | None
    suggest: bool
    activity_days: int
    reuse_result: bool
    count_unwritten: bool


def audit_report(live: LiveVault, options: ReportOptions) -> Report:
    codes = rule_codes() if options.codes is None else options.codes
    with live.lock:
        if error := live.current_health().error:
            raise error
        selection, unsearched = _selection(live, options)
        if options.reuse_result and not live.is_loaded:
            result, inputs = _cached_result(live, codes)
        else:
            result, inputs = _fresh_result(live), b""
        chosen = [each for each in result.findings if each.code in codes and selection.includes(each.path)]
        findings = sorted(filterfalse(live.accepted.covers, chosen), key=lambda finding: finding.order)

        def full_detail(finding: Finding) -> Detail:
            if options.suggest:
                return live.audit.rules[finding.code].with_suggestions(finding)
            if finding.code in result.elaborated:
                return finding.detail
            return live.audit.rules[finding.code].elaborated(finding)

        report = Report(
            profile=result.profile,
            notes=result.notes,
            freshness=live.model.freshness if live.is_loaded else Freshness(clean=result.notes),
            manifest=result.manifest,
            commits=git.recent_commits(live.root, options.activity_days) if options.activity_days else 0,
            activity_days=options.activity_days,
            findings=findings,
            accepted=len(chosen) - len(findings),
            warnings=result.warnings + unsearched,
            full_detail=full_detail,
        )
        if options.count_unwritten:
            report.unwritten = _unwritten_among(live, report, result, inputs)
        return report


def _unwritten_among(live: LiveVault, report: Report, result: AuditResult, inputs: bytes) -> list[Finding]:
    """Pick the report's links to notes that are not written yet. As in Triage, a few such notes are not picked."""
    if not any(finding.unwritten_target for finding in report.findings):
        return []
    missing = [finding for finding in result.findings if finding.unwritten_target]
    targets = {finding.key for finding in missing if not live.accepted.covers(finding)}
    if len(targets) >= unwritten.FEWEST_COUNTED_APART:
        targets &= _unwritten_targets(live, inputs, report.commits)
    if len(targets) < unwritten.FEWEST_COUNTED_APART:
        return []
    return [finding for finding in report.findings if finding.unwritten_target in targets]


def _unwritten_targets(live: LiveVault, inputs: bytes, commits: int) -> frozenset[str]:
    known = unwritten.recall_unwritten(live.root, commits) if live.options.use_cache else None
    if known and inputs and known.files_digest == inputs:
        return known.targets
    names = unwritten.digest_names(live.model)
    if known and known.names_digest == names:
        targets = known.targets
    else:
        targets = unwritten.find_unwritten_targets(live.audit)
    if live.options.save_cache and not live.model.unread():
        unwritten.remember_unwritten(live.root, unwritten.UnwrittenTargets(targets, inputs, names, commits))
    return targets


def tracked_report(live: LiveVault, options: ReportOptions) -> Report:
    """Audit the vault as whoever clones its repository would get it."""
    tracked = TrackedVault(live.root, live.options)
    report = audit_report(tracked, options)
    report.warnings += tracked.untracked_warnings(report.findings, report.notes)
    tracked.save()
    return report


def _selection(live: LiveVault, options: ReportOptions) -> tuple[Selection, list[str]]:
    """Work out which files to report on, and what the search has to warn of."""
    selection = _selection_at(live, options.under)
    if options.where is None:
        return selection, []
    from vaulttui.workspace.found_files import FoundFiles  # Most audits search for nothing.

    found = FoundFiles(live, options.where)
    paths = frozenset(filter(selection.includes, found))
    if not paths:
        return Exactly(paths), [*found.warnings, tr("The search selects no file, so none was audited.")]
    return Exactly(paths), found.warnings


def _selection_at(live: LiveVault, typed: str) -> Selection:
    """Select the file or folder that `--path` names. Refuse one that is not audited, lest it pass for clean."""
    path = Path(os.path.relpath(live.root / typed, live.root)).as_posix()
    if path == "." and not typed.isspace():  # Windows drops the spaces at the end of a path.
        return EVERYWHERE
    hint = tr("Give the path from the vault's root.")
    if is_hidden(path):  # So is one that starts with `..`.
        raise NotFound(tr("{typed!r} is outside the vault, or hidden, and so is not audited.", typed=typed), hint)
    selection, full = place(path), os.path.join(live.root, path)
    is_scanned_folder = os.path.isdir(full) and os.path.realpath(full) == os.path.normpath(full)
    if not is_scanned_folder and not any(map(selection.includes, live.model.paths())):
        raise NotFound(tr("The vault has no file or folder {typed!r}.", typed=typed), hint)
    return selection


def _fresh_result(live: LiveVault) -> AuditResult:
    scope = live.audit.scope
    warnings = list(scope.warnings)
    if offloaded := live.model.offloaded():
        warnings.append(tr("Not audited, since they are not downloaded: {names}", names=some_of(offloaded)))
    return AuditResult(scope.profile.name, live.model.note_count, scope.manifest, warnings, list(live.audit))


def _cached_result(live: LiveVault, codes: Collection[str]) -> tuple[AuditResult, bytes]:
    """Reuse the last run's result if nothing has changed since, which needs no model. Return its inputs' digest too."""
    live.check_folder()
    listing = live.scan()
    inputs = inputs_of(live.root, live.options.profile, listing)
    if live.options.use_cache and (remembered := recall_result(live.root, inputs)):
        return remembered, inputs
    model = live.load(listing)
    result = _fresh_result(live)
    if inputs and live.options.save_cache and not model.unread():  # What could not be read now may be next time.
        result = result.with_full_details(live.audit.rules, codes)
        remember_result(live.root, inputs, result)
    return result, inputs
