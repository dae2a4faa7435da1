"""Staging an undo, with all that was written since for the names that it takes away."""

import msgspec

from vaulttui.edit.checks.linked_anchors import MANY_FILES
from vaulttui.edit.draft import Draft
from vaulttui.edit.edit_filter import Reach
from vaulttui.edit.moves.link_updates import affected_by_moves
from vaulttui.edit.undo_hints import record_rename
from vaulttui.storage.paths import in_state_folder
from vaulttui.storage.plan import Plan
from vaulttui.syntax.file_kinds import is_parsed
from vaulttui.syntax.spans import Spans, spliced
from vaulttui.undo.merge.by_word import word_splices
from vaulttui.undo.reversal import Reversal
from vaulttui.undo.staging.later_files import returning_folders, take_back_later_files
from vaulttui.undo.staging.later_links import LaterLinks, has_a_model, rewrites_a_body
from vaulttui.undo.staging.later_queries import take_back_queries


def stage_undo(draft: Draft, reversal: Reversal, reach: Reach) -> None:
    plan, renames = reversal.plan, reversal.hints.renames[::-1]
    has_folders = plan.new_folders and plan.old_folders
    needs_the_model = _moves(plan) or has_folders or renames or reversal.held_back or _rewrites_many_bodies(plan)
    if needs_the_model and not has_a_model(draft):
        draft.replay(plan)
        return
    if reversal.held_back:
        _keep_links_to_held_back(draft, reversal)
    for rename in renames:  # For a redo.
        record_rename(draft, rename.reversed())
    folders = returning_folders(reversal)
    take_back_later_files(draft, reversal, folders, reach)
    moved, later = _moves(plan), LaterLinks(draft, reversal, reach)
    leading = affected_by_moves(draft, moved, folders, later.is_written_since) if moved else {}
    draft.replay(plan, reversal.merged)
    if moved:
        later.follow_moves(leading, moved, folders)
        later.mend_old_spellings(moved)
    later.follow_anchors()
    later.follow_extracted_text()
    for rename in renames:
        take_back_queries(draft, rename, reach)


def _moves(plan: Plan) -> dict[str, str]:
    return {old: new for old, new in plan.moves if not (in_state_folder(old) or in_state_folder(new))}


def _rewrites_many_bodies(plan: Plan) -> bool:
    """Then the model, which is read on every core, spares parsing most of them."""
    return sum(map(rewrites_a_body, plan.changes)) > MANY_FILES


def _keep_links_to_held_back(draft: Draft, reversal: Reversal) -> None:
    """A file that is left out keeps its name, so the links to it keep theirs."""
    changes = reversal.plan.changes
    for index, change in enumerate(changes):
        if change.before is None or change.after is None or not is_parsed(change.path):
            continue
        links = draft.document(change.path).references
        kept = [link for link in links if draft.resolver.resolve(link, change.path)[0] in reversal.held_back]
        targets = Spans((link.target_start, link.target_end) for link in kept)
        if kept:
            splices = [each for each in word_splices(change.before, change.after) if not targets.overlap(*each[:2])]
            changes[index] = msgspec.structs.replace(change, after=spliced(change.before, splices))
            reversal.merged[change.path] = splices
