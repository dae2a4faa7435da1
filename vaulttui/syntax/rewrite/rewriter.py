"""Replace part of a reference with new text, escaped for the place where it stands."""

import re
from functools import cache, cached_property

from vaulttui.common.paths import fold, name_of
from vaulttui.common.text import encode
from vaulttui.syntax.document import URL_FORMS, WIKI_FORMS, Reference, Wrapper
from vaulttui.syntax.lines import with_line_feeds
from vaulttui.syntax.links.markers import LOCAL_TAIL
from vaulttui.syntax.links.patterns import LINK_TAIL
from vaulttui.syntax.markdown.labels import Labels, label_key
from vaulttui.syntax.markdown.line_starts import LineStartEscaper
from vaulttui.syntax.quoted_text import escaped
from vaulttui.syntax.spans import Splice, span_at

# What a URL cannot hold as it is. `{also}` is for what would end it in the place where it stands.
_UNSAFE_IN_URL = r"[{also}%#<>|\\\x00-\x1f]|&(?=#?\w+;)"
# The `|---|:-:|` under a table's header.
_TABLE_RULE = re.compile(rb"(?m)^(?=.*\|)(?=.*-)[-|: \t>]++\r?$")
# The rows below that rule, which end at a blank line or a heading.
_TABLE_BODY = re.compile(rb"(?:\n[ \t>]*+(?!#{1,6}\s)\S.*+)*+")
_IMAGE_SIZE = re.compile(rb"\d+(x\d+)?")


@cache
def _unsafe_in_url(also: str) -> re.Pattern[str]:
    """Compile the pattern for the characters that a URL must percent-encode, with those in `also` added."""
    return re.compile(_UNSAFE_IN_URL.format(also=also))


def percent_encoded(text: str, wrappers: tuple[Wrapper, ...]) -> str:
    """Percent-encode only what would break a URL where it stands: in `<…>`, an HTML attribute or `(…)`."""
    match wrappers:
        case ("angle", *_):
            also, space = "", " "
        case ("attribute", *_):
            also, space = "()\"'", "%20"
        case _:
            also, space = "()", "%20"
    return _unsafe_in_url(also).sub(lambda unsafe: f"%{ord(unsafe[0]):02X}", text).replace(" ", space)


def _has_query(reference: Reference, led_to: str | None) -> bool:
    """Tell whether the `?` in a target starts a query, rather than being part of the file's name."""
    if led_to is None:
        _, _, query = reference.target.partition("?")
        return "=" in query
    return not fold(name_of(led_to)).startswith(fold(name_of(reference.target)))


class Rewriter:
    """Make the splices that change references of one file. For unquoted YAML, `with_quotes` completes them."""

    def __init__(self, data: bytes) -> None:
        self._data = with_line_feeds(data)

    def target(
        self, reference: Reference, target: str, led_to: str | None = None, *, keep_query: bool = True
    ) -> list[Splice]:
        """Change a reference's target.

        `led_to` is the file that it meant, which tells a `?query` from a `?` in a name.
        """
        end = reference.target_end
        if reference.form in URL_FORMS:
            target = percent_encoded(target, reference.wrappers)
            if not target.startswith(("./", "../")):  # A colon would make it an address with a scheme.
                target = target.replace(":", "%3A")
            if reference.form == "html" and self._data[reference.target_start - 1] not in b"\"'":
                target = target.replace("=", "%3D").replace("`", "%60")  # An attribute without quotes takes neither.
            if keep_query and b"?" in self._data[reference.target_start : end] and _has_query(reference, led_to):
                end = self._data.index(b"?", reference.target_start, end)
                target = target.replace("?", "%3F")
        return self.replace(reference, reference.target_start, end, target)

    def subpath(self, reference: Reference, parts: list[str]) -> list[Splice]:
        """Change the `#heading` or `#^block` that a reference has."""
        if reference.form in URL_FORMS:
            parts = [percent_encoded(part, reference.wrappers) for part in parts]
        return self.replace(reference, reference.subpath_start, reference.subpath_end, "#".join(parts))

    def added_subpath(self, reference: Reference, parts: list[str]) -> list[Splice]:
        """Add a subpath to a link that has none. A canvas keeps it in a JSON member of its own."""
        if reference.form in URL_FORMS:
            parts = [percent_encoded(part, reference.wrappers) for part in parts]
        end, subpath = reference.target_end, "#" + "#".join(parts)
        if reference.form == "path":
            return [Splice(end, end, b'","subpath":"' + encode(escaped(subpath, reference.wrappers)))]
        return self.replace(reference, end, end, subpath)

    def without_subpath(self, reference: Reference) -> list[Splice]:
        """Make the splice that removes a link's `#heading` or `#^block`. The link must have one."""
        sign = self._data.rfind(b"#", 0, reference.subpath_start)
        return [Splice(sign, reference.subpath_end, b"")]

    def is_in_table(self, offset: int) -> bool:
        """Tell whether this byte offset of the file lies in a Markdown table."""
        return span_at(self._tables, offset) >= 0

    @cached_property
    def _tables(self) -> list[int]:
        """List the bounds of the file's tables, as start, end, start, end…."""
        data, end = self._data, 0
        bounds: list[int] = []
        while rule := _TABLE_RULE.search(data, end):
            header = data.rfind(b"\n", 0, max(rule.start() - 1, 0)) + 1
            body = _TABLE_BODY.match(data, rule.end())
            end = body.end() if body else rule.end()
            bounds += header, end
        return bounds

    def replace(self, reference: Reference, start: int, end: int, text: str) -> list[Splice]:
        """Replace a span inside a reference, escaping the text for the quotes around it."""
        splice = Splice(start, end, encode(escaped(text, reference.wrappers)))
        return [splice, *self._update_definition_label(reference, splice)]

    @cached_property
    def _labels(self) -> Labels:
        """Index the file's link definitions and footnotes."""
        return Labels(self._data)

    def _update_definition_label(self, reference: Reference, splice: Splice) -> list[Splice]:
        """Repeat a wikilink's change in the label of its definition, unless other links need that label as it is."""
        if not reference.defined_as:
            return []
        start, end = self._data.index(b"[[", reference.start) + 2, reference.end - 2
        label = self._labels.defined.get(label_key(self._data[start:end]))
        changed = self._data[start : splice.start] + splice.text + self._data[splice.end : end]
        if not label or label.key in self._labels.used or label.end - label.start != end - start:
            return []
        if self._labels.defined.get(label_key(changed), label) is not label:
            return []
        return [Splice(splice.start - start + label.start, splice.end - start + label.start, splice.text)]

    def plain_text(self, reference: Reference) -> list[Splice]:
        """Take the link away and leave what a reader saw, as text even where it now starts a line."""
        if reference.form in WIKI_FORMS:
            splices = self._wikilink_as_text(reference)
        else:
            splices = self._markdown_link_as_text(reference)
        if reference.kind != "link" or reference.in_properties:
            return splices
        lines = self._lines_of_cards if "json" in reference.wrappers else self._lines
        return splices + [repair for repairs in lines.repairs(splices).values() for repair in repairs]

    @cached_property
    def _lines(self) -> LineStartEscaper:
        """Make the escaper that keeps an edited line of a note from becoming a heading, list or other block."""
        return LineStartEscaper(self._data)

    @cached_property
    def _lines_of_cards(self) -> LineStartEscaper:
        """Make the escaper that keeps an edited line of a canvas's card from becoming another kind of block."""
        return LineStartEscaper(self._data, in_json=True)

    def _wikilink_as_text(self, reference: Reference) -> list[Splice]:
        """Make the splices that reduce a wikilink to its display text or, with none, to `Note > Heading`."""
        pipe = self._data.find(b"|", reference.target_end, reference.end)
        if pipe >= 0:
            start, end = pipe + 1, reference.end - 2
            shown = self._data[start:end].strip()
            is_size = reference.form == "embed" and _IMAGE_SIZE.fullmatch(shown)
            if shown and not is_size:
                return _cut_down_to(reference, start, end)
        if not reference.target and reference.subpath:
            return _cut_down_to(reference, reference.subpath_start, reference.subpath_end)
        suffix = b""
        if reference.subpath:  # Obsidian shows `Note > Heading`.
            suffix = b" > " + self._data[reference.subpath_start : reference.subpath_end].replace(b"#", b" > ")
        return _cut_down_to(reference, reference.target_start, reference.target_end, suffix)

    def _markdown_link_as_text(self, reference: Reference) -> list[Splice]:
        """Make the splices that reduce a Markdown link to its text or, if that is blank, to its address."""
        data = self._data
        start = data.find(b"[", reference.start) + 1
        tails = LOCAL_TAIL.finditer(data, reference.start, reference.target_start + 1)
        end = max((tail.start() for tail in tails), default=start)
        if not data[start:end].strip() and LINK_TAIL.match(data, end):
            address = reference.fallback or reference.target or reference.subpath
            return self.replace(reference, reference.start, reference.end, address)
        return _cut_down_to(reference, start, end)


def _cut_down_to(reference: Reference, start: int, end: int, suffix: bytes = b"") -> list[Splice]:
    """Cut a reference down to one span of it. Two cuts, not one replacement, let a link in that span change too."""
    return [Splice(reference.start, start, b""), Splice(end, reference.end, suffix)]
