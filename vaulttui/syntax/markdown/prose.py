"""Tell a note's prose from its links, code, tags, properties and other markup."""

import re
from collections.abc import Iterator

from vaulttui.syntax.document import WIKI_FORMS, Document
from vaulttui.syntax.lines import with_line_feeds
from vaulttui.syntax.links.patterns import LINK_TAIL
from vaulttui.syntax.markdown.attributes import ATTRIBUTE_LIST
from vaulttui.syntax.markdown.body import comment_marks
from vaulttui.syntax.markdown.labels import Labels
from vaulttui.syntax.markdown.query_blocks import templater_commands
from vaulttui.syntax.markdown.structure import Structure
from vaulttui.syntax.spans import Spans
from vaulttui.syntax.yaml.frontmatter import body_start

Span = tuple[int, int]

_URL = rb"(?<![\w.+-])(?:[a-zA-Z][a-zA-Z0-9+.-]{0,31}+://|www\.|mailto:)(?:[^\s<>\[\]()|]++|\([^\s()]*+\))++"
_EMAIL = rb"(?<![\w.+-])[\w.+-]++@[\w-]++(?:\.[\w-]++)++"
_AUTOLINK = rb"<[a-zA-Z][a-zA-Z0-9+.-]{1,31}+:[^\s<>]*+>"
_CALLOUT_TYPE = rb"(?<=>)[ \t]*+\[![^\[\]\n]*+\]"
_CHECKBOX = rb"(?<=[-*+.)] )\[[^\[\]\n]\](?= |\r?$)"
_ENTITY_OR_BRACES = rb"&#?\w++;|\{\{[^{}]*+\}\}|\{#[^{}\n]*+\}|" + ATTRIBUTE_LIST.encode()
_MARKUP = re.compile(b"|".join((_URL, _EMAIL, _AUTOLINK, _CALLOUT_TYPE, _CHECKBOX, _ENTITY_OR_BRACES)), re.MULTILINE)
_HTML_TAG = re.compile(rb"<!--.*?(?:-->|\Z)|<[^<>]*+>", re.DOTALL)
_HTML_CODE = re.compile(rb"(?is)<(script|style|pre|code|kbd|samp)\b.*?(?:</\1>|\Z)")
_HTML_LINK = re.compile(rb"(?i)<a\s[^<>]*+>[^<]*+")
_BRACKETS = re.compile(rb"\[(?:[^\[\]\n]++|\[[^\[\]\n]*+\])*+\]")
_IMAGE_SIZE = re.compile(rb"(?<=[|\[])\d++(?:x\d++)?(?=\])")


class Prose:
    """Find the spans of one note that a search or an edit of its prose must leave alone."""

    def __init__(self, data: bytes, document: Document) -> None:
        self._data, self._document, self._start = with_line_feeds(data), document, body_start(data)
        self._structure = Structure(data, self._start)

    def not_prose(self) -> Spans:
        """Return the spans of all but the sentences, the headings and the text that links show."""
        return Spans([*self._markup(), *self._addresses(), *self._html_markup()])

    def verbatim(self) -> Spans:
        """Give the properties, code, math and HTML, in which Markdown's marks mean nothing."""
        return Spans([(-1, self._start), *((start, end) for start, end, _ in self._structure.verbatim_spans())])

    def not_linkable(self) -> Spans:
        """Return the spans where no link should be added: markup, headings, comments, HTML and anything in brackets."""
        data, start, document = self._data, self._start, self._document
        comments = [*comment_marks(data, start, self._structure), len(data)]
        return Spans(
            [
                *self._markup(),
                *self._addresses(),
                *((first, last) for first, last, _ in self._structure.verbatim_spans()),
                *((each.start, each.end) for each in document.headings),
                *((each.start, each.end) for each in document.references),
                *(brackets.span() for brackets in _BRACKETS.finditer(data, start)),
                *(link.span() for link in _HTML_LINK.finditer(data, start)),
                *self._structure.links,
                *zip(comments[::2], comments[1::2], strict=False),
            ]
        )

    def _markup(self) -> Iterator[Span]:
        """Yield the spans of properties, code, URLs, tags, block ids, queries, scripts and labels."""
        data, document, structure = self._data, self._document, self._structure
        yield -1, self._start
        yield from ((start, end) for start, end, kind in structure.verbatim_spans() if kind != "html")
        yield from (match.span() for match in _MARKUP.finditer(data, self._start))
        yield from ((tag.start - 1, tag.end) for tag in document.tags)
        yield from ((block.start, block.end) for block in document.blocks)
        yield from ((use.start, use.end) for use in document.uses)
        yield from ((start - 2, end + 2) for start, end in templater_commands(data, self._start, len(data)))
        if "html" in structure.kinds:
            yield from (match.span() for match in _HTML_CODE.finditer(data, self._start) if self._is_html(match))
        if b"]:" in data or b"[^" in data:
            labels = Labels(data, structure)
            yield from ((start - 1, end + 1) for start, end in labels.label_spans())
            yield from ((label.start - 1, label.end + 2) for label in labels.defined.values())
            yield from structure.definitions()

    def _is_html(self, match: re.Match[bytes]) -> bool:
        """Tell whether a matched tag is real HTML, and not an example within code or math."""
        return not self._structure.is_code(match.start())

    def _addresses(self) -> Iterator[Span]:
        """Yield the parts of links that a reader does not see as words: addresses, brackets and image sizes."""
        data = self._data
        yield from (tail.span() for tail in LINK_TAIL.finditer(data, self._start))
        for link in self._document.references:
            if link.form not in (*WIKI_FORMS, "image") or link.in_properties:
                continue
            if size := _IMAGE_SIZE.search(data, link.start, link.end):
                yield size.span()
            if link.form in WIKI_FORMS:
                pipe = data.find(b"|", link.target_end, link.end)
                yield link.start, pipe + 1 if pipe >= 0 else link.end
                yield link.end - 2, link.end

    def _html_markup(self) -> Iterator[Span]:
        """Yield the span of each HTML tag and comment, without the text between the tags."""
        for start, end, kind in self._structure.verbatim_spans():
            if kind == "html":
                yield from (tag.span() for tag in _HTML_TAG.finditer(self._data, start, end))
