"""New text for part of a reference, escaped for the place where it stands."""

import re
from functools import cached_property

from vaulttui.syntax.facts import URL_FORMS, WIKI_FORMS, Reference, Wrapper
from vaulttui.syntax.links import LINK_TAIL, LOCAL_TAIL
from vaulttui.syntax.spans import Splice, span_at
from vaulttui.text import encode

_UNSAFE_IN_URL = r"%#<>|\\\x00-\x1f]|&(?=#?\w+;)"
_QUOTE = re.compile(rb"""["']""")
_PARAGRAPH = re.compile(rb"(?m)(?:^[ \t>]*+[^\s].*+\n?)++")
_TABLE_RULE = re.compile(rb"(?m)^(?=.*\|)(?=.*-)[-|: \t>]++\r?$")


def _percent_encoded(text: str, wrappers: tuple[Wrapper, ...]) -> str:
    also = {"angle": "", "attribute": " ()\"'"}.get(wrappers[0] if wrappers else "", " ()")
    return re.sub(f"[{also}{_UNSAFE_IN_URL}", lambda match: f"%{ord(match[0]):02X}", text)


def _backslashed(text: str, quotes: str) -> str:
    for mark in "\\" + quotes:
        text = text.replace(mark, "\\" + mark)
    return text.replace("\n", "\\n").replace("\t", "\\t")


class Rewriter:
    """Makes the splices that change references of one file. For unquoted YAML, `with_quotes` completes them."""

    def __init__(self, data: bytes) -> None:
        self._data = data

    def target(self, reference: Reference, target: str) -> list[Splice]:
        if reference.form in URL_FORMS:
            target = _percent_encoded(target, reference.wrappers).replace(":", "%3A")
            if reference.form == "html" and self._data[reference.target_start - 1] not in b"\"'":
                target = target.replace("=", "%3D").replace("`", "%60")  # An attribute without quotes takes neither.
        return self.replace(reference, reference.target_start, reference.target_end, target)

    def subpath(self, reference: Reference, parts: list[str]) -> list[Splice]:
        if reference.form in URL_FORMS:
            parts = [_percent_encoded(part, reference.wrappers) for part in parts]
        return self.replace(reference, reference.subpath_start, reference.subpath_end, "#".join(parts))

    def without_subpath(self, reference: Reference) -> list[Splice]:
        sign = self._data.rfind(b"#", 0, reference.subpath_start)
        return [Splice(sign, reference.subpath_end, b"")]

    def display(self, reference: Reference, text: str) -> list[Splice]:
        """Give a wikilink a display text, unless it has one."""
        data, end = self._data, reference.end - 2
        if reference.form != "wikilink" or data.find(b"|", reference.target_end, end) >= 0:
            return []
        in_table = not reference.in_properties and span_at(self._tables, end) >= 0
        return self.replace(reference, end, end, ("\\|" if in_table else "|") + text)

    @cached_property
    def _tables(self) -> list[int]:
        spans = (paragraph.span() for paragraph in _PARAGRAPH.finditer(self._data))
        return [bound for span in spans if _TABLE_RULE.search(self._data, *span) for bound in span]

    def replace(self, reference: Reference, start: int, end: int, text: str) -> list[Splice]:
        for wrapper in reference.wrappers:
            if wrapper == "single":
                text = text.replace("'", "''")
            elif wrapper in ("double", "json"):
                text = _backslashed(text, '"')
            elif wrapper == "string":  # Where the opening quote lies before the reference, it may be either.
                opening = _QUOTE.search(self._data, reference.start, reference.target_start)
                text = _backslashed(text, opening[0].decode() if opening else "\"'")
        return [Splice(start, end, encode(text))]

    def plain_text(self, reference: Reference) -> list[Splice]:
        """Take the link away and leave what a reader saw."""
        data, start, end = self._data, reference.start, reference.end
        if reference.form in WIKI_FORMS:
            pipe = data.find(b"|", reference.target_end, end)
            shown = data[pipe + 1 : end - 2].strip() if pipe >= 0 else b""
            if shown and not (reference.form == "embed" and re.fullmatch(rb"\d+(x\d+)?", shown)):
                first, last = pipe + 1, end - 2
            else:
                first, last = self._shown_address(reference)
                if reference.target and reference.subpath:  # Obsidian shows `Note > Heading`.
                    shown = data[reference.subpath_start : reference.subpath_end].replace(b"#", b" > ")
                    return [Splice(start, first, b""), Splice(last, end, b" > " + shown)]
        else:
            first = data.find(b"[", start) + 1
            tails = (tail.start() for tail in LOCAL_TAIL.finditer(data, start, reference.target_start + 1))
            last = max(tails, default=first)
            if not data[first:last].strip() and LINK_TAIL.match(data, last):
                return self.replace(reference, start, end, reference.fallback or reference.target or reference.subpath)
        # Two cuts rather than one replacement, so that a link inside this one's text can change too.
        return [Splice(start, first, b""), Splice(last, end, b"")]

    @staticmethod
    def _shown_address(reference: Reference) -> tuple[int, int]:
        if reference.target:
            return reference.target_start, reference.target_end
        return reference.subpath_start or reference.target_start, reference.subpath_end or reference.target_end
