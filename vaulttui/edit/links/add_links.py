"""Turn the occurrences of a note's name in other notes into links to it."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache

from vaulttui.common.text import encode, some_of
from vaulttui.common.translation import tr
from vaulttui.edit.draft import Draft, FileChoice, Rewrite
from vaulttui.edit.file_choice import chosen_notes
from vaulttui.edit.links.new_links import new_link_with_text
from vaulttui.edit.links.unlinked_mentions import MentionFinder, Occurrence, all_names
from vaulttui.edit.special_files import is_symlink_to_note
from vaulttui.syntax.rewrite.rewriter import Rewriter
from vaulttui.syntax.spans import Lines, Splice
from vaulttui.vault.lookup import find_note
from vaulttui.vault.model import is_readable


def link_occurrences(draft: Draft, typed_notes: Sequence[str], where: FileChoice, *, link_all: bool = False) -> None:
    """Link to these notes where the chosen notes have their names or aliases as plain text.

    Only the first occurrence in a note that has no such link yet is taken, unless `link_all` is set.
    """
    edits_before = draft.edit_count
    notes = [find_note(draft, draft.current_path(typed)) for typed in typed_notes]
    vault_names = cache(lambda: all_names((path, draft.cached_document(path)) for path in draft.paths()))
    names, unread = MentionFinder(((note, draft.cached_document(note)) for note in notes), vault_names), []
    for path in chosen_notes(draft, (), where, or_all=True):
        if not is_readable(draft.cached_document(path)):
            unread.append(path)
        elif names.likely_in(draft.read_for_search(path)) and not is_symlink_to_note(draft, draft.origin(path)):
            with draft.attempt(path):
                found = names.occurrences(path, draft.bytes_of(path), draft.document(path))
                draft.edit(
                    path, _link_rewrites(draft, path, found if link_all else _first_unlinked(draft, path, found))
                )
    if draft.edit_count == edits_before:
        what = notes[0] if len(notes) == 1 else tr("{count:,} file|{count:,} files", count=len(notes))
        draft.warn(tr("No note has an occurrence of {what} to link.", what=what))
    if unread:
        draft.warn(tr("Not searched, since they cannot be read: {names}", names=some_of(unread)))


def _first_unlinked(draft: Draft, path: str, occurrences: Iterable[Occurrence]) -> Iterator[Occurrence]:
    """Yield the first occurrence of each note that this file does not link to yet."""
    links = (link for link in draft.document(path).references if link.kind != "mention")
    linked = {draft.resolver.resolve(link, path).path for link in links}
    for occurrence in occurrences:
        if occurrence.note not in linked:
            linked.add(occurrence.note)
            yield occurrence


def _link_rewrites(draft: Draft, path: str, occurrences: Iterable[Occurrence]) -> Iterator[Rewrite]:
    """Yield the rewrite that turns each occurrence into a link with the same words."""
    data, settings = draft.bytes_of(path), draft.model.conventions.obsidian
    rewriter, lines = Rewriter(data), Lines(data)
    for note, start, end, written in occurrences:
        if link := new_link_with_text(
            draft.resolver, settings, path, note, written, in_table=rewriter.is_in_table(start)
        ):
            yield Rewrite("text", start, end, [Splice(start, end, encode(link))])
        else:
            line, _ = lines.place(start)
            place = f"{draft.origin(path)}:{line}"
            draft.warn(tr("{place}: no link there can lead to {path}.", place=place, path=note))
