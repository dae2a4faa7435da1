"""Make an audit's report, for the whole vault or a part of it."""

import os
from collections.abc import Collection
from itertools import filterfalse
from pathlib import Path
from typing import NamedTuple

from vaulttui.audit.cached_result import AuditResult, inputs_of, recall_result, remember_result
from vaulttui.audit.finding import Detail, Finding
from vaulttui.audit.report import Report
from vaulttui.audit.unwritten import has_enough_targets, targets_counted_apart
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
    """Say what a report covers and how it is made. `VaultReader.report` explains each field."""

    under: str
    where: str | None
    codes: Collection[str] | None
    suggest: bool
    activity_days: int
    reuse_result: bool
    count_unwritten: bool


def audit_report(live: LiveVault, options: ReportOptions) -> Report:
    """Audit the vault, and report the findings that the options select and that are not accepted."""
    codes = rule_codes() if options.codes is None else options.codes
    with live.lock:
        if error := live.current_health().error:
            raise error
        selection, unsearched = _selection(live, options)
        if options.reuse_result and not live.is_loaded:
            result = _cached_result(live, codes, count_unwritten=options.count_unwritten)
        else:
            result = _fresh_result(live)
        chosen = [each for each in result.findings if each.code in codes and selection.includes(each.path)]
        findings = sorted(filterfalse(live.accepted.covers, chosen), key=lambda finding: finding.order)

        def full_detail(finding: Finding) -> Detail:
            """Return a finding's detail with the parts that are slow to work out, and suggestions if they were asked
            for.
            """
            if options.suggest:
                return live.audit.full_detail(finding, with_suggestions=True)
            if finding.code in result.elaborated:
                return finding.detail
            return live.audit.full_detail(finding)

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
            report.unwritten = _unwritten_among(findings, live, result)
        return report


def _unwritten_among(findings: list[Finding], live: LiveVault, result: AuditResult) -> list[Finding]:
    """Pick the findings that are links to notes not written yet, if the whole vault has enough to count them apart."""
    if not any(finding.unwritten_target for finding in findings):
        return []
    unwritten = _find_unwritten(live, result) if result.unwritten is None else result.unwritten
    missing = (finding for finding in result.findings if finding.unwritten_target)
    targets = targets_counted_apart(filterfalse(live.accepted.covers, missing), unwritten)
    return [finding for finding in findings if finding.unwritten_target in targets]


def _find_unwritten(live: LiveVault, result: AuditResult) -> frozenset[str]:
    """Find the targets that are not written yet, accepted or not, unless too few are missing to count apart."""
    if not has_enough_targets(result.findings):
        return frozenset()
    # Other formats than text do without these modules.
    from vaulttui.audit.suggestions.history import RenameHistory
    from vaulttui.audit.suggestions.unwritten import find_unwritten_targets

    return find_unwritten_targets(live.model, RenameHistory(live.model))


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
    """Take the result from the live audit, which loads the model if need be."""
    context = live.audit.context
    warnings = list(context.warnings)
    if offloaded := live.model.offloaded():
        warnings.append(tr("Not audited, since they are not downloaded: {names}", names=some_of(offloaded)))
    return AuditResult(context.profile.name, live.model.note_count, context.manifest, warnings, list(live.audit))


def _cached_result(live: LiveVault, codes: Collection[str], *, count_unwritten: bool) -> AuditResult:
    """Reuse the last run's result if nothing has changed since, which needs no model. Else audit, and cache that."""
    live.check_folder()
    listing = live.scan()
    inputs = inputs_of(live.root, live.options.profile, listing)
    remembered = recall_result(live.root, inputs) if live.options.use_cache else None
    if remembered and (remembered.unwritten is not None or not count_unwritten):
        return remembered
    model = live.load(listing)
    result = remembered or _fresh_result(live)
    if count_unwritten:
        result.unwritten = _find_unwritten(live, result)
    if inputs and live.options.save_cache and not model.unread():  # What could not be read now may be next time.
        if not remembered:
            result = result.with_full_details(live.audit, codes)
        remember_result(live.root, inputs, result)
    return result
