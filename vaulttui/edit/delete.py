"""Delete files, and report or unlink what links to them."""

from collections.abc import Sequence
from typing import cast

from vaulttui.common.errors import Invalid
from vaulttui.common.translation import tr
from vaulttui.edit.draft import Draft, FileChoice
from vaulttui.edit.file_choice import chosen_files, refuse_both
from vaulttui.edit.links.find_links import Links, links_to
from vaulttui.edit.moves.relink import change_links, change_to_text
from vaulttui.edit.special_files import keep_downloaded
from vaulttui.vault.lookup import refuse_offloaded, select_files


def delete_files(draft: Draft, names: Sequence[str], where: FileChoice, *, unlink: bool = False) -> None:
    """Delete the named or selected files. The links to them become text with `unlink`, and are otherwise reported."""
    paths = _files_to_delete(draft, names, where)
    links = links_to(draft, paths)
    for path in paths:
        refuse_offloaded(draft, path)
        links.pop(path, None)
    for path in paths:
        draft.delete(path)
    if unlink:
        change_links(draft, links, change_to_text(draft))
    else:
        _report_backlinks(draft, links)


def _files_to_delete(draft: Draft, names: Sequence[str], where: FileChoice) -> list[str]:
    """List the files that the names or the search choose."""
    refuse_both(names, where)
    if where is None:
        if not names:
            raise Invalid(tr("No file was named."), tr("Give names or paths, or a search."))
        return draft.selected(select_files(draft, names))
    return keep_downloaded(draft, chosen_files(draft, where))


def _report_backlinks(draft: Draft, links: Links) -> None:
    """Add the place of each link to the reply's `backlinks`."""
    places = [
        {"path": source, "line": link.line, "column": link.column}
        for source, references in links.items()
        for link in references
        if link.kind != "mention"
    ]
    draft.report["backlinks"] = [*cast(list[object], draft.report.get("backlinks", [])), *places]
