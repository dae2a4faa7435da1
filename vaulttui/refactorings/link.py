"""Declare the refactoring `link`."""

from collections.abc import Hashable, Sequence
from typing import Annotated, Self

from vaulttui.requests.authoring import (
    Draft,
    ExistingFile,
    Flag,
    Refactoring,
    Where,
    describe_files,
    link_occurrences,
    phrase,
    title_with_scope,
    tr,
)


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
    example_vault = {"Kiln.md": "", "Pot.md": "Fired in the kiln."}
    label = phrase("Link its unlinked occurrences…")

    def title(self) -> str:
        """Word the plan's title, as in "Link to Kiln where it is named", with the files if `where` limits it."""
        return title_with_scope(tr("Link to {what} where it is named", what=describe_files(self.note)), self.where)

    def stage(self, draft: Draft) -> None:
        """Turn plain-text occurrences of the note's name or aliases into links to it, in the draft."""
        self.stage_all(draft, [self])

    def group(self) -> Hashable:
        """Return the key by which a batch stages `link` requests with the same options in one pass."""
        return Link, self.all, self.where

    @classmethod
    def stage_all(cls, draft: Draft, requests: Sequence[Self]) -> None:
        """Link the occurrences of all the requests' notes in one pass over the vault, with the first one's options."""
        first = requests[0]
        link_occurrences(draft, [request.note for request in requests], first.where, link_all=first.all)
