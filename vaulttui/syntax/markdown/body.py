"""Parse a Markdown body as Obsidian reads it, for its references, headings, block ids and tags."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterator
from itertools import takewhile
from operator import itemgetter

from vaulttui.syntax.document import WIKI_FORMS, BlockId, Document, Form, Reference, Tag
from vaulttui.syntax.lines import with_line_feeds
from vaulttui.syntax.links.html import MAY_GIVE_AN_ID, MAY_NAME_A_FILE, html_ids, html_references
from vaulttui.syntax.links.markers import LOCAL_TAIL, WIKILINK
from vaulttui.syntax.links.patterns import (
    DEFINITION,
    LINK_TAIL,
    destination,
    markdown_links_in_text,
    wikilink,
    without_overlaps,
)
from vaulttui.syntax.markdown.attributes import attribute_ids
from vaulttui.syntax.markdown.embedded_queries import add_embedded_queries
from vaulttui.syntax.markdown.labels import defined_labels, label_key
from vaulttui.syntax.markdown.outline import read_heading
from vaulttui.syntax.markdown.structure import LIST_MARK, Structure
from vaulttui.syntax.spans import span_at
from vaulttui.syntax.yaml.frontmatter import body_start

_COMMENT_MARK = re.compile(rb"%%")
_HTML_COMMENT = re.compile(rb"<!--.*?(?:-->|\Z)", re.DOTALL)
# These three look behind only after their first bytes, which `re` can then skip ahead to.
# `^id` at the end of a line, after a space, a `]`, a `>` or nothing.
_BLOCK_ID = re.compile(rb"\^(?:(?<![^\s\]>]\^)|(?<=\xef\xbb\xbf\^))([A-Za-z0-9-]++)[ \t]*+\r?$", re.MULTILINE)
# `#name`, unless it follows printable ASCII.
_TAG = re.compile(rb"#(?<![!-~]#)([\w/\x80-\xff-]++)")
# Git's `<<<<<<< ` at the start of a line.
_CONFLICT = re.compile(rb"<<<<<<< (?:(?<![^\n]<{7} )|(?<=\xef\xbb\xbf<{7} ))")
_LAST_ASCII = 0x7F
_BY_END = itemgetter(1)  # Of a span.


def read_markdown(data: bytes, start: int) -> Document:
    """Parse the Markdown in `data[start:]`. The references are not yet in order, and have no line."""
    data = with_line_feeds(data)
    structure = Structure(data, start)
    references = _find_references(data, start, structure)
    headings = [read_heading(data, *heading) for heading in structure.headings]
    document = Document(
        references,
        headings,
        tags=_find_tags(data, start, structure, references),
        blocks=_find_block_ids(data, start, structure),
        conflict_line=_find_conflict_line(data, structure),
        html_ids=_find_anchor_ids(data, start, structure),
    )
    add_embedded_queries(document, data, start, structure)
    if document.references and (comments := comment_marks(data, start, structure)):
        for reference in document.references:
            reference.in_comment = bisect_right(comments, reference.start) % 2 == 1
    return document


def _find_references(data: bytes, start: int, structure: Structure) -> list[Reference]:
    """List a body's wikilinks, Markdown links, link definitions and HTML links, in no set order."""
    definitions = []
    for first, last in structure.definitions():
        definition = DEFINITION.match(data, first, last)
        if definition and (link := destination("soft", "definition", definition, first)):
            definitions.append(link)
    wikilinks = _find_wikilinks(data, start, structure)
    if definitions:
        _attach_definitions(data, structure, wikilinks, definitions)
    others = definitions + _links_in_verbatim(data, start, structure)
    if structure.has_local_links:
        others[:0] = _find_markdown_links(data, structure.links)
    return without_overlaps(wikilinks, others)


def _attach_definitions(
    data: bytes, structure: Structure, wikilinks: list[Reference], definitions: list[Reference]
) -> None:
    """Set `defined_as` on each wikilink whose text is also a defined label.

    Foam writes `[Kiln]: Kiln.md` for each `[[Kiln]]`, so that other Markdown readers see a link too.
    """
    by_start = {link.start: link.fallback or link.target for link in definitions}
    targets = {label.key: by_start.get(label.start - 1, "") for label in defined_labels(data, structure)}
    for link in wikilinks:
        link.defined_as = targets.get(label_key(data[link.start : link.end].removeprefix(b"!")[2:-2]), "")


def _find_anchor_ids(data: bytes, start: int, structure: Structure) -> list[str]:
    """List the anchors that HTML tags and attribute lists make."""
    ids = attribute_ids(data, start, structure)
    if "html" in structure.kinds and MAY_GIVE_AN_ID.search(data):
        for first, last, kind in structure.verbatim_spans():
            if kind == "html" and MAY_GIVE_AN_ID.search(data, first, last):
                ids += html_ids(data, first, last)
    return ids


def _find_wikilinks(data: bytes, start: int, structure: Structure) -> list[Reference]:
    """List the wikilinks. One in code, math or HTML is only a mention."""
    bounds = structure.bounds
    found = []
    for match in WIKILINK.finditer(data, start):
        index = bisect_right(bounds, match.start())
        if index % 2 == 0:  # Outside code, math and HTML.
            link = wikilink(data, match, "link")
        elif match.end() <= bounds[index] and structure.kinds[index // 2] != "base":
            link = wikilink(data, match, "mention")
        else:
            continue
        if link:
            found.append(link)
    return found


def _links_in_verbatim(data: bytes, start: int, structure: Structure) -> list[Reference]:
    """List the Markdown and HTML links in code, math and HTML."""
    if not structure.bounds:
        return []
    has_html_links = MAY_NAME_A_FILE.search(data, start)
    if not (has_html_links or structure.has_local_links):
        return []
    found: list[Reference] = []
    for first, last, kind in structure.verbatim_spans():
        if kind == "base":
            continue
        if structure.has_local_links:
            found += markdown_links_in_text(data, first, last, "mention")
        if has_html_links and MAY_NAME_A_FILE.search(data, first, last):
            if kind == "html":
                found += _find_html_references(data, first, last)
            else:
                found += html_references(data, first, last, "mention")
    return found


def _find_markdown_links(data: bytes, spans: list[tuple[int, int]]) -> Iterator[Reference]:
    """Yield the reference of each Markdown link or image at these spans, unless it is external."""
    # The parser gives no range for a destination. A link's own is the one whose bracket closes the link,
    # and it comes after any images within the link.
    searched = 0
    for start, end in sorted(spans, key=_BY_END):
        for candidate in LOCAL_TAIL.finditer(data, max(start, searched), end):
            tail = LINK_TAIL.match(data, candidate.start(), end)
            if tail and tail.end() == end:
                form: Form = "image" if data.startswith(b"!", start) else "markdown"
                if link := destination("link", form, tail, start):
                    yield link
                break
        searched = end


def _find_html_references(data: bytes, start: int, end: int) -> list[Reference]:
    """List the references in a span of HTML. One in an HTML comment is only a mention."""
    comments = [bound for comment in _HTML_COMMENT.finditer(data, start, end) for bound in comment.span()]
    found = list(html_references(data, start, end, "soft"))
    for link in found:
        if span_at(comments, link.start) >= 0:
            link.kind = "mention"
    return found


def comment_marks(data: bytes, start: int, structure: Structure) -> list[int]:
    """List the offset of each `%%` that opens or closes a comment."""
    marks = list(map(re.Match.start, _COMMENT_MARK.finditer(data, start)))
    if marks and structure.has_code:
        marks = [at for at in marks if not structure.is_code(at)]
    is_unclosed = len(marks) % 2 == 1
    if is_unclosed and marks[-1] > start and not data.endswith((b"\n", b"\r"), 0, marks[-1]):
        marks.pop()  # Only a comment that opens a line runs to the end of the note unclosed.
    return marks


def _find_block_ids(data: bytes, start: int, structure: Structure) -> list[BlockId]:
    """List each `^id` that ends a block, outside code, math and HTML."""
    if b"^" not in data:  # Many times faster than the pattern.
        return []
    return [
        BlockId(match[1].decode(), match.start(), match.end(1))
        for match in _BLOCK_ID.finditer(data, start)
        if span_at(structure.bounds, match.start()) < 0
        # An over-indented list item only seems to go on with the line before it.
        and (match.end() + 1 not in structure.breaks or LIST_MARK.match(data, match.end() + 1))
    ]


def _can_be_in_tag(character: str) -> bool:
    """Tell whether a tag's name may hold this character: a letter, digit, `_`, `-`, `/`, accent or emoji."""
    if character.isalnum() or character in "_-/\N{ZERO WIDTH JOINER}":
        return True
    if character.isascii() or character == "\N{REPLACEMENT CHARACTER}":
        return False
    return unicodedata.category(character).startswith(("M", "S"))  # Marks and symbols, such as accents and emoji.


def tag_prefix(text: str) -> str:
    """Return the longest start of `text` that can be a tag's name."""
    return "".join(takewhile(_can_be_in_tag, text))


def _span_without_tags(link: Reference) -> tuple[int, ...]:
    """Return the span of a link in which a `#` opens no tag, or an empty tuple."""
    if link.form in WIKI_FORMS:
        return link.start, link.end
    if link.subpath:
        return link.target_start, link.subpath_end
    return ()


def _follows_space(data: bytes, offset: int) -> bool:
    """Tell whether the character before this byte offset is white space, ASCII or not."""
    before = data[max(0, offset - 3) : offset]  # No space takes more than three bytes.
    return before.decode("utf-8", "ignore")[-1:].isspace()


def _find_tags(data: bytes, start: int, structure: Structure, references: list[Reference]) -> list[Tag]:
    """List a body's `#tags`, outside code, math, HTML and link addresses. Digits alone make no tag."""
    found = []
    link_bounds: list[int] | None = None  # Most notes never need them.
    for match in _TAG.finditer(data, start):
        at = match.start()
        if span_at(structure.bounds, at) >= 0:
            continue
        if at > start and data[at - 1] > _LAST_ASCII and not _follows_space(data, at):
            continue
        if link_bounds is None:
            link_bounds = sorted(bound for link in references for bound in _span_without_tags(link))
        name = match[1].decode("utf-8", "replace")
        if not name.isascii():
            name = tag_prefix(name)
        if name and not name.isdigit() and span_at(link_bounds, at) < 0:
            found.append(Tag(name, at + 1, at + 1 + len(name.encode())))
    return found


def _find_conflict_line(data: bytes, structure: Structure) -> int:
    """Find the line on which a Git merge conflict starts, or return 0."""
    if b"<<<<<<< " not in data:
        return 0
    for match in _CONFLICT.finditer(data):
        if span_at(structure.bounds, match.start()) < 0:
            middle = data.find(b"\n=======", match.end())
            if middle < 0 or data.find(b"\n>>>>>>> ", middle) < 0:
                break
            return data.count(b"\n", 0, match.start()) + 1
    return 0


def ends_in_open_block(data: bytes) -> bool:
    """Tell whether a note ends inside a code fence, a math block or a comment."""
    probed = data + b"\n\n[[probe]]\n"
    links = read_markdown(probed, body_start(probed)).references
    return not any(link.start >= len(data) and link.kind == "link" and not link.in_comment for link in links)
