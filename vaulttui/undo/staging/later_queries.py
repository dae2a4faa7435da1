"""Give the old name to the queries and settings that were written since for a renamed tag, property or value."""

import re
from heapq import nsmallest

from vaulttui.common.paths import fold
from vaulttui.common.text import encode
from vaulttui.common.translation import tr
from vaulttui.edit.draft import Draft, Rewrite
from vaulttui.edit.edit_filter import EditFilter
from vaulttui.edit.queries.comparisons import follow_comparisons
from vaulttui.edit.queries.property_names import PropertyNames
from vaulttui.edit.queries.rewrite import rewrite_uses, warn_of_use
from vaulttui.edit.queries.tag_names import TagRenaming, renamed_tag
from vaulttui.edit.undo_hints import files_querying_new_name, notes_with_new_name, uses_of_new_name
from vaulttui.storage.undo_hints import Rename
from vaulttui.syntax.document import Use
from vaulttui.syntax.spans import Splice
from vaulttui.vault.index.vocabulary import tags_in
from vaulttui.vault.lookup import notes_in

_MOST_NAMED = 10
# From the end of a key to a quoted value that it is compared with: `= "`, `, "`, `.contains("`, `:"`.
_BEFORE_QUOTED = rb"""(?:["']?\])?[ \t]*+(?:[!=]=?=?|[,:]|\.(?:contains|includes)\()[ \t]*+(?P<quote>\\?["'])"""
_NEEDS_NO_ESCAPE = re.compile(r"[\w -]+")
_ONE_WORD = re.compile(r"[\w-]+")


def take_back_queries(draft: Draft, rename: Rename, edit_filter: EditFilter) -> None:
    """Undo the rename of a tag, property or value in the queries and settings that were written since.

    The draft's notes must have the old name already. Warn of each query and note that keeps the new one.
    """
    paths = files_querying_new_name(draft, rename)
    if not rename.was_taken:
        if paths:
            _REWRITERS[rename.kind](draft, rename, paths, edit_filter)
        _warn_of_later_notes(draft, rename)
    for path in files_querying_new_name(draft, rename):
        for line in sorted({use.line for use in uses_of_new_name(draft, path, rename)}):
            warn_of_use(draft, path, line, _label(rename))


def _take_back_tag(draft: Draft, rename: Rename, paths: list[str], edit_filter: EditFilter) -> None:
    """Rewrite the queries in `paths` that use a renamed tag's new name, so that they use its old one."""

    def old_name(tag: str) -> str | None:
        return renamed_tag(tag, rename.new, rename.old, exact=rename.exact)

    # The notes have the old tags again, so the tags as the queries knew them are worked out.
    tags = {fold(tag) for path in notes_in(draft) for tag in tags_in(draft.cached_document(path))}
    known = {fold(renamed_tag(tag, rename.old, rename.new, exact=rename.exact) or tag) for tag in tags}
    follow_comparisons(
        draft, TagRenaming({*known, fold(rename.new)}, old_name), edit_filter, among=set(paths).__contains__
    )


def _take_back_property(draft: Draft, rename: Rename, paths: list[str], edit_filter: EditFilter) -> None:
    """Rewrite the queries in `paths` that use a renamed property's new name. Inline fields keep it."""
    keys = {key for path in notes_in(draft) for key in draft.cached_document(path).properties}
    names = PropertyNames(draft, rename.new, rename.old, keys, only_fields=False)
    for path in paths:
        with draft.attempt(path):
            changes = [(use, text) for use, text in names.changes_in(path) if use.spelling != "field"]
            rewrite_uses(draft, path, changes, edit_filter)


def _take_back_value(draft: Draft, rename: Rename, paths: list[str], edit_filter: EditFilter) -> None:
    """Rewrite the queries in `paths` that compare a property with its renamed value, to use the old one.

    Only a whole value is rewritten, and only if the old one needs no escaping.
    """
    if not _NEEDS_NO_ESCAPE.fullmatch(rename.old):
        return
    value = re.escape(encode(rename.new))
    patterns = [re.compile(rb"%b(?P<value>%b)(?P=quote)" % (_BEFORE_QUOTED, value))]
    if _ONE_WORD.fullmatch(rename.old):
        patterns.append(re.compile(rb":[ \t]*+(?P<value>%b)\]" % value))  # A search's `[status:done]`.

    def rewrites(data: bytes, use: Use) -> list[Rewrite]:
        spans = [match.span("value") for pattern in patterns if (match := pattern.match(data, use.end))]
        old = encode(rename.old)
        return [
            Rewrite("property", use.start, end, [Splice(start, end, old)], language=use.language)
            for start, end in spans
        ]

    for path in paths:
        with draft.attempt(path):
            data = draft.bytes_of(path)
            found = [each for use in uses_of_new_name(draft, path, rename) for each in rewrites(data, use)]
            draft.edit(path, found, links_only=True, keeps_links=True, edit_filter=edit_filter)


_REWRITERS = {"tag": _take_back_tag, "property": _take_back_property, "value": _take_back_value}


def _warn_of_later_notes(draft: Draft, rename: Rename) -> None:
    """Warn of the notes in which someone has written the new name. That is their writing, so it stays."""
    paths = notes_with_new_name(draft, rename)
    if not paths:
        return
    names = ", ".join(nsmallest(_MOST_NAMED, paths))
    if len(paths) > _MOST_NAMED:
        names = tr("{names} and {count:,} more", names=names, count=len(paths) - _MOST_NAMED)
    draft.warn(
        tr(
            "{name} stays in {names}. `vaulttui {command}` changes it there too.",
            name=_label(rename),
            names=names,
            command=f"rename-{rename.kind}",
        )
    )


def _label(rename: Rename) -> str:
    """Write the new name as a message shows it: a tag with its `#`, and a value in quotes."""
    return {"tag": f"#{rename.new}", "property": rename.new, "value": f'"{rename.new}"'}[rename.kind]
