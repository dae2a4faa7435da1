"""Put a merged note's text under a heading of its name, and send its links there."""

from vaulttui.common.errors import Exists
from vaulttui.common.paths import stem_of
from vaulttui.common.translation import tr
from vaulttui.edit.draft import Draft
from vaulttui.storage.warnings import HarmedLink
from vaulttui.syntax.document import URL_FORMS, WIKI_FORMS, Document, Heading, Reference
from vaulttui.syntax.markdown.anchors import Anchors, heading_key
from vaulttui.syntax.parser import parse
from vaulttui.syntax.rewrite.rewriter import Rewriter
from vaulttui.syntax.sections.heading_levels import demote_headings, insert_top_heading, set_heading_levels
from vaulttui.syntax.spans import Splice
from vaulttui.syntax.yaml.frontmatter import body_start


class Nesting:
    """Work out the headings of a merged note under its new title. Make it before either note's headings change."""

    def __init__(self, draft: Draft, source: str, into: str) -> None:
        self._draft, self._source, self._into = draft, source, into
        ours, theirs, name = draft.document(source).headings, draft.document(into).headings, stem_of(source)
        if Anchors(Document(headings=theirs)).has(name, slugs=True):
            message = tr("{path} already has a heading {name}.", path=into, name=repr(name))
            raise Exists(message, tr("Links could not tell the two apart. Rename one first."))
        has_chapters = [heading.level for heading in theirs].count(1) > 1
        self._title = Heading(1 if has_chapters else 2, name, 0, 0)
        self._is_titled = _opens_with_its_name(draft.bytes_of(source), ours, name)
        below = ours[1:] if self._is_titled else ours
        nested = [self._title, *demote_headings(below, self._title.level + 1)]
        if len({heading.level for heading in nested[1:]}) < len({heading.level for heading in below}):
            draft.warn(tr("Markdown has six levels of headings, so the deepest of {path} share one.", path=source))
        self._levels = [heading.level for heading in nested[len(nested) - len(ours) :]]
        self._first, self._added = len(theirs), len(nested) - len(ours)
        self._before, self._after = Anchors(draft.document(source)), Anchors(Document(headings=theirs + nested))

    def nested(self, data: bytes) -> bytes:
        """Return the note's bytes with its headings lowered, under the heading of its name."""
        data = set_heading_levels(data, parse(self._source, data).headings, self._levels)
        return data if self._is_titled else insert_top_heading(data, self._title)

    def subpath_change(self, rewriter: Rewriter, holder: str, link: Reference) -> list[Splice]:
        """Give the splices that point a link to the merged note at the matching heading in the note that takes it in.

        `holder` is the file that has the link.
        """
        if not link.subpath:
            is_card = link.form == "path" and link.kind == "link"
            can_name_a_heading = is_card or (link.form in (*WIKI_FORMS, *URL_FORMS) and not link.language)
            parts = self._after.subpath_to(self._first, link)
            return rewriter.added_subpath(link, parts) if parts and can_name_a_heading and link.target else []
        index = self._before.heading_of(link)
        if index is None:
            return []
        parts = self._after.subpath_to(self._first + self._added + index, link)
        if parts is None and link.kind != "mention":
            written, other = f"{link.target}#{link.subpath}", tr("another heading of {path}", path=self._into)
            self._draft.warn(HarmedLink(self._draft.origin(holder), link.line, link.column, written, other))
        if parts is None or parts == link.subpath.split("#"):
            return []
        return rewriter.subpath(link, parts)


def _opens_with_its_name(data: bytes, headings: list[Heading], name: str) -> bool:
    """Tell whether the note starts with a top heading of its own name, which then serves as the title."""
    if not headings or data[body_start(data) : headings[0].start].strip():
        return False
    first, *rest = headings
    return heading_key(first.text) == heading_key(name) and all(heading.level > first.level for heading in rest)
