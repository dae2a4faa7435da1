"""Point the links that have one target at another file, or turn them into text."""

from vaulttui.common.errors import NotFound
from vaulttui.common.paths import without_md
from vaulttui.common.translation import tr
from vaulttui.edit.draft import Draft, FileChoice, OldName
from vaulttui.edit.edit_filter import EditFilter
from vaulttui.edit.file_choice import chosen_files
from vaulttui.edit.links.find_links import Links, bare_target, links_named
from vaulttui.edit.moves.relink import change_links, change_to_target, change_to_text
from vaulttui.edit.unread_files import warn_of_unread
from vaulttui.vault.lookup import find_file


def relink(draft: Draft, old: str, new: str, where: FileChoice, edit_filter: EditFilter) -> None:
    """Point the links whose target is `old` at the existing file `new`."""
    path = find_file(draft, new)
    links = _chosen_links(draft, links_named(draft, old), where)
    change_links(draft, links, change_to_target(draft, path), edit_filter)
    if where is None:  # If not, the old name is meant to stay elsewhere.
        draft.log.old_names.append(OldName("path", without_md(bare_target(old)), without_md(path)))
    warn_of_unread(draft)


def unlink(draft: Draft, target: str, where: FileChoice, edit_filter: EditFilter) -> None:
    """Turn the links to `target` into the text that they show."""
    links = _chosen_links(draft, links_named(draft, target), where)
    change_links(draft, links, change_to_text(draft), edit_filter)
    warn_of_unread(draft)


def _chosen_links(draft: Draft, links: Links, where: FileChoice) -> Links:
    """Keep the links that stand in the files that `where` selects. Raise if that leaves none."""
    if where is None:
        return links
    kept = {path: links[path] for path in chosen_files(draft, where) if path in links}
    if not kept:
        raise NotFound(tr("None of these files has such a link, so nothing changes."))
    return kept
