"""Change the links of some findings: point them elsewhere, or make them plain text."""

from collections.abc import Hashable, Sequence
from typing import Self

import msgspec

from vaulttui.audit.fixes.finding_links import locate_links
from vaulttui.common.errors import CannotEdit, NotFound
from vaulttui.common.paths import name_of, stem_of
from vaulttui.common.translation import tr
from vaulttui.edit.draft import Draft
from vaulttui.edit.links.find_links import Links
from vaulttui.edit.moves.relink import (
    LinkChange,
    change_by_position,
    change_links,
    change_to_target,
    change_to_text,
    repair_to_target,
)
from vaulttui.requests.request import BatchPhase, Request
from vaulttui.syntax.document import URL_FORMS, Reference
from vaulttui.syntax.markdown.anchors import heading_for_link
from vaulttui.syntax.rewrite.display_text import DisplayRewriter
from vaulttui.syntax.spans import Splice
from vaulttui.vault.config.accepted_findings import FindingId
from vaulttui.vault.lookup import find_file, find_folder


def _current_path(draft: Draft, path: str) -> str:
    """Find a file where the draft's earlier steps have put it."""
    return find_file(draft, "/" + draft.current_path(path))


class LinkFix(Request, frozen=True):
    """Make one change to the links of some findings. A subclass writes `change`."""

    links: tuple[FindingId, ...]

    batch_phase = BatchPhase.LINKS

    def change(self, draft: Draft) -> LinkChange:
        """Give the function that works out the edits to one link."""
        raise NotImplementedError

    def stage(self, draft: Draft) -> None:
        """Apply this fix's `change` to each of its links, in the draft."""
        self.stage_all(draft, [self])

    def group(self) -> Hashable:
        """Give the key that batches link fixes of every kind, so that they rewrite a note together."""
        return LinkFix

    @classmethod
    def stage_all(cls, draft: Draft, requests: Sequence[Self]) -> None:
        """Rewrite each note once for all the fixes, and once more for each further fix to the same link."""
        changes: dict[FindingId, LinkChange] = {}
        for fix in requests:
            changes |= dict.fromkeys(fix.links, fix.change(draft))
        while changes:
            links: Links = {}
            chosen: dict[tuple[str, int], LinkChange] = {}
            later = {}
            for path, finding, link in locate_links(draft, changes):
                if (path, link.start) in chosen:
                    later[finding] = changes[finding]
                else:
                    chosen[path, link.start] = changes[finding]
                    links.setdefault(path, []).append(link)
            change_links(draft, links, change_by_position(chosen))
            changes = later


class Repoint(LinkFix, tag="repoint", frozen=True):
    """Point links at a file. With `keep_text`, a reader sees the name that they saw before."""

    path: str
    keep_text: bool = False

    def title(self) -> str:
        """Word the plan's title, as in "Point 3 links at Kiln"."""
        return tr(
            "Point {count:,} link at {what}|Point {count:,} links at {what}",
            count=len(self.links),
            what=stem_of(self.path),
        )

    def change(self, draft: Draft) -> LinkChange:
        """Give the function that rewrites one link to lead to the file at `path`, even if the draft has moved it."""
        return repair_to_target(draft, _current_path(draft, self.path), keep_text=self.keep_text)


class RepointAtFolder(LinkFix, tag="repoint-at-folder", frozen=True):
    """Point queries and settings that name a missing folder at another folder."""

    folder: str  # With its final slash.

    def title(self) -> str:
        """Word the plan's title, as in "Point 3 queries at Glazes/"."""
        return tr(
            "Point {count:,} query at {what}|Point {count:,} queries at {what}", count=len(self.links), what=self.folder
        )

    def change(self, draft: Draft) -> LinkChange:
        """Give the function that rewrites the path in one query or setting to `folder`. The vault's root is refused."""
        folder = find_folder(draft, self.folder)
        if not folder:
            raise NotFound(
                tr("{folder} is no folder that a query can name.", folder=self.folder),
                tr("Pick one below the vault's root."),
            )

        def change(rewriter: DisplayRewriter, source: str, link: Reference) -> list[Splice]:
            """List the edits that make one reference name the folder. One that needs a file is refused."""
            if link.form not in ("folder", "source"):
                raise CannotEdit(
                    tr(
                        "{source}:{line} needs a file, and {folder} is a folder.",
                        source=source,
                        line=link.line,
                        folder=self.folder,
                    )
                )
            return rewriter.target(link, folder)

        return change


class Reanchor(LinkFix, tag="reanchor", frozen=True):
    """Point links at another heading or block, or with no `anchor`, at the whole note."""

    anchor: str = ""
    path: str = ""  # The note that has it, if that is another.
    keep_text: bool = False  # Whether a link that gets another heading goes on showing the old one.

    def title(self) -> str:
        """Word the plan's title, as in "Point 3 links at Kiln#Firing"."""
        if self.anchor:
            what = f"{stem_of(self.path)}#{self.anchor}"
        else:
            what = tr("the whole note")
        return tr("Point {count:,} link at {what}|Point {count:,} links at {what}", count=len(self.links), what=what)

    def change(self, draft: Draft) -> LinkChange:
        """Give the function that replaces one link's heading or block by `anchor`, or drops it if that is empty."""

        def to_its_note(rewriter: DisplayRewriter, source: str, link: Reference) -> list[Splice]:
            """List the edits that point a link at the note that has the new heading, if that is another note."""
            if not self.path:
                return []
            if not link.target:  # It is spelled as if it had named its own note.
                own_name = name_of(source) if link.form in URL_FORMS else stem_of(source)
                link = msgspec.structs.replace(link, target=own_name)
            return change_to_target(draft, _current_path(draft, self.path))(rewriter, source, link)

        def change(rewriter: DisplayRewriter, source: str, link: Reference) -> list[Splice]:
            """List the edits to one link. A link within its own note that loses its heading becomes plain text."""
            if not link.subpath:
                return []
            if self.anchor:
                anchor = self.anchor if self.anchor.startswith("^") else heading_for_link(self.anchor)
                splices = to_its_note(rewriter, source, link) + rewriter.subpath(link, [anchor])
                had_words = not link.subpath.startswith("^")
                return rewriter.keeping_words(link, splices) if self.keep_text and had_words else splices
            if link.target:
                return rewriter.without_subpath(link)
            return rewriter.plain_text(link)

        return change


class MakeText(LinkFix, tag="make-text", frozen=True):
    """Replace links by the text that they show."""

    def title(self) -> str:
        """Word the plan's title, as in "Turn 3 links into text"."""
        return tr("Turn {count:,} link into text|Turn {count:,} links into text", count=len(self.links))

    def change(self, draft: Draft) -> LinkChange:
        """Give the function that replaces one link by the plain text that it shows."""
        return change_to_text(draft)
