"""Tell which links were broken before a plan, so that the plan is not said to break them."""

import msgspec

from vaulttui.common.text import decode
from vaulttui.edit.draft import Draft
from vaulttui.syntax.document import URL_FORMS, Reference
from vaulttui.syntax.file_kinds import has_anchors
from vaulttui.vault.index.resolver import beside


def was_broken(draft: Draft, source: str, link: Reference, target: str | None) -> bool:
    """Tell whether a link lacked its file, heading or block. `target` is the file that it resolved to."""
    model, is_url = draft.model, link.form in URL_FORMS
    if target is None:  # A Markdown link may also lead to a folder or a hidden file.
        return not (is_url and draft.disk.exists(beside(source, link.fallback or link.target)))
    if link.fallback and model.conventions.obsidian.is_present:
        file_for_obsidian, _ = model.resolver.find(link.target, source, link.form)
        if file_for_obsidian is None:
            return True
    return bool(link.subpath) and has_anchors(target) and not model.anchors(target).has(link.subpath, slugs=is_url)


def mark_left_out_edits(draft: Draft) -> None:
    """Set `was_broken` on each link edit that the plan skips, if that link was broken before the plan."""
    edits = draft.log.left_out
    broken = {path: _broken_links_in(draft, path) for path in {edit.path for edit in edits}}
    edits[:] = [msgspec.structs.replace(edit, was_broken=edit.before in broken[edit.path]) for edit in edits]


def _broken_links_in(draft: Draft, source: str) -> set[str]:
    """Give a file's broken links as they are written, since earlier steps may have shifted their places."""
    if not draft.model.has(source):
        return set()
    data, resolver = draft.original(source) or b"", draft.model.resolver
    broken = set()
    for link in draft.original_document(source).references:
        target, _ = resolver.resolve(link, source)
        if not link.language and was_broken(draft, source, link, target):
            broken.add(decode(data[link.start : link.end]).rstrip("\r\n"))
    return broken
