"""Stage an undo, and mend all that was written since for the names that it takes away."""

from collections import Counter
from collections.abc import Iterable
from functools import partial

import msgspec

from vaulttui.common.errors import NotFound
from vaulttui.common.translation import phrase, tr
from vaulttui.common.typed_paths import with_slashes
from vaulttui.edit.checks.linked_anchors import MANY_FILES
from vaulttui.edit.draft import Draft
from vaulttui.edit.edit_filter import EditFilter
from vaulttui.edit.moves.link_updates import affected_by_moves
from vaulttui.edit.undo_hints import record_rename
from vaulttui.storage.disk_errors import explain_disk_errors
from vaulttui.storage.past_change import PastChange
from vaulttui.storage.paths import in_state_folder
from vaulttui.storage.plan import Plan
from vaulttui.syntax.file_kinds import is_parsed
from vaulttui.syntax.spans import Spans, spliced
from vaulttui.undo.merge.by_word import word_splices
from vaulttui.undo.reversal import Reversal
from vaulttui.undo.staging.later_files import returning_folders, take_back_later_files
from vaulttui.undo.staging.later_links import LaterLinks, can_load_model, rewrites_a_body
from vaulttui.undo.staging.later_queries import take_back_queries
from vaulttui.undo.staging.old_links import with_current_links
from vaulttui.vault.scan.disk_case import folded
from vaulttui.vault.selection import Exactly


def stage_undo(draft: Draft, past: PastChange, skip: Iterable[str] = ()) -> None:
    """Reverse a past change in the draft, and keep what was written since. Raise `Clashes` where both cannot be done.

    `skip` has the files to leave as they are, as a user typed them.
    """
    meanings = {typed: _possible_paths(draft, typed) for typed in skip}
    skipped = draft.skipped_files.union(*meanings.values())
    with explain_disk_errors(phrase("Cannot plan the undo: {cause}.")):
        reversal = Reversal(draft.root, past, set(map(folded, skipped)), partial(with_current_links, draft))
    for typed, paths in meanings.items():
        if reversal.skips_used.isdisjoint(map(folded, paths)) and not any(map(draft.disk.is_file, paths)):
            raise NotFound(
                tr("There is no file {path} to skip.", path=typed), tr("Give its path from the vault's root.")
            )
    _stage_reversal(draft, reversal, EditFilter(Exactly(skipped)))
    if kept := Counter(edit.path for edit in reversal.plan.later_edits):
        draft.report["kept"] = [{"path": path, "edits": count} for path, count in sorted(kept.items())]


def _possible_paths(draft: Draft, typed: str) -> tuple[str, str]:
    """Give the paths that a typed one may mean, without and with `.md`. The file may be gone, so none is looked up."""
    path = with_slashes(typed).removeprefix(draft.root.as_posix() + "/").removeprefix("./").removeprefix("/")
    return path, path + ".md"


def _stage_reversal(draft: Draft, reversal: Reversal, edit_filter: EditFilter) -> None:
    """Put the reversal into the draft, then mend the later files, links and queries that use a name which goes."""
    plan, renames = reversal.plan, reversal.hints.renames[::-1]
    has_folders = plan.new_folders and plan.old_folders
    needs_the_model = _moves(plan) or has_folders or renames or reversal.skipped_moves or _rewrites_many_bodies(plan)
    if needs_the_model and not can_load_model(draft):
        draft.replay(plan)
        return
    if reversal.skipped_moves:
        _keep_links_to_skipped_moves(draft, reversal)
    for rename in renames:  # For a redo.
        record_rename(draft, rename.reversed())
    folders = returning_folders(reversal)
    take_back_later_files(draft, reversal, folders, edit_filter)
    moved, later = _moves(plan), LaterLinks(draft, reversal, edit_filter)
    leading = affected_by_moves(draft, moved, folders, later.is_written_since) if moved else {}
    draft.replay(plan, reversal.merged)
    if moved:
        later.follow_moves(leading, moved, folders)
        later.mend_old_spellings(moved)
    later.follow_anchors()
    later.follow_extracted_text()
    for rename in renames:
        take_back_queries(draft, rename, edit_filter)


def _moves(plan: Plan) -> dict[str, str]:
    """Give the plan's moves within the vault, without those that delete a file or bring one back."""
    return {old: new for old, new in plan.moves if not (in_state_folder(old) or in_state_folder(new))}


def _rewrites_many_bodies(plan: Plan) -> bool:
    """Tell whether so many notes change that loading the model, on every core, is quicker than parsing each."""
    return sum(map(rewrites_a_body, plan.changes)) > MANY_FILES


def _keep_links_to_skipped_moves(draft: Draft, reversal: Reversal) -> None:
    """Leave out of the undo its changes to links to the skipped files, since those keep their new names."""
    changes = reversal.plan.changes
    for index, change in enumerate(changes):
        if change.before is None or change.after is None or not is_parsed(change.path):
            continue
        links = draft.document(change.path).references
        kept = [link for link in links if draft.resolver.resolve(link, change.path).path in reversal.skipped_moves]
        targets = Spans((link.target_start, link.target_end) for link in kept)
        if kept:
            splices = [
                each for each in word_splices(change.before, change.after) if not targets.overlap(each.start, each.end)
            ]
            changes[index] = msgspec.structs.replace(change, after=spliced(change.before, splices))
            reversal.merged[change.path] = splices
