"""`link`."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import cache
from typing import Annotated, Self

from vaulttui.common.text import encode, some_of
from vaulttui.common.translation import phrase, tr
from vaulttui.edit.draft import Draft, Rewrite
from vaulttui.edit.links.new_links import link_showing
from vaulttui.edit.links.unlinked_mentions import Names, Occurrence, all_names
from vaulttui.edit.special_files import shares_another_notes_text
from vaulttui.requests.fields import ExistingFile, Flag
from vaulttui.requests.file_choice import Where, chosen_notes, limited_title
from vaulttui.requests.refactoring import Refactoring
from vaulttui.requests.request import titled
from vaulttui.syntax.rewrite.references import Rewriter
from vaulttui.syntax.spans import Lines, Splice
from vaulttui.vault.lookup import find_note
from vaulttui.vault.model import is_readable


class Link(Refactoring, tag="link", frozen=True):
    """Link to NOTE where other notes have its name or an alias as plain text.

    In each note that does not link to it yet, the first whole word in any letter case becomes a link. Headings, code,
    links, comments, properties, paths and the longer names of other notes stay as they are.
    """

    note: Annotated[
        str, ExistingFile("The note to link to.", phrase("Link to which note?"), is_subject=True, notes_only=True)
    ]
    all: Annotated[bool, Flag(phrase("Link every occurrence, in notes that link to it already too."))] = False
    where: Where = None

    examples = ("Kiln --preview", "Kiln --all --where in:Glazes")
    label = phrase("Link its unlinked occurrences…")

    def title(self) -> str:
        return limited_title(tr("Link to {what} where it is named", what=titled(self.note)), self.where)

    def stage(self, draft: Draft) -> None:
        self.stage_all(draft, [self])

    def group(self) -> Hashable:
        return Link, self.all, self.where

    @classmethod
    def stage_all(cls, draft: Draft, requests: Sequence[Self]) -> None:
        first, edits = requests[0], len(draft.log.edits) + len(draft.log.left_out)
        notes = [find_note(draft, draft.whereabouts(request.note)) for request in requests]
        vault_names = cache(lambda: all_names((path, draft.cached_document(path)) for path in draft.paths()))
        names, unread = Names(((note, draft.cached_document(note)) for note in notes), vault_names), []
        for path in chosen_notes(draft, (), first.where, or_all=True):
            if not is_readable(draft.cached_document(path)):
                unread.append(path)
            elif names.likely_in(draft.glance_at(path)) and not shares_another_notes_text(draft, draft.origin(path)):
                with draft.attempt(path):
                    found = names.occurrences(path, draft.bytes_of(path), draft.document(path))
                    draft.edit(path, _rewrites(draft, path, found if first.all else _firsts(draft, path, found)))
        if len(draft.log.edits) + len(draft.log.left_out) == edits:
            draft.warn(tr("No note has an occurrence of {what} to link.", what=titled(*notes)))
        if unread:
            draft.warn(tr("Not searched, since they cannot be read: {names}", names=some_of(unread)))


def _firsts(draft: Draft, path: str, occurrences: Iterable[Occurrence]) -> Iterator[Occurrence]:
    """For each note that this one does not link to yet."""
    links = (link for link in draft.document(path).references if link.kind != "mention")
    linked = {draft.resolver.resolve(link, path)[0] for link in links}
    for occurrence in occurrences:
        if occurrence.note not in linked:
            linked.add(occurrence.note)
            yield occurrence


def _rewrites(draft: Draft, path: str, occurrences: Iterable[Occurrence]) -> Iterator[Rewrite]:
    data, settings = draft.bytes_of(path), draft.model.conventions.obsidian
    rewriter, lines = Rewriter(data), Lines(data)
    for note, start, end, written in occurrences:
        if link := link_showing(draft.resolver, settings, path, note, written, in_table=rewriter.is_in_table(start)):
            yield Rewrite("text", start, end, [Splice(start, end, encode(link))])
        else:
            place = f"{draft.origin(path)}:{lines.place(start)[0]}"
            draft.warn(tr("{place}: no link there can lead to {path}.", place=place, path=note))
