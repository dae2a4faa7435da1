"""New text for part of a reference, escaped for the place where it stands."""

import re

from vaulttui.syntax.facts import URL_FORMS, WIKI_FORMS, Reference, Wrapper
from vaulttui.syntax.links import LINK_TAIL, LOCAL_TAIL
from vaulttui.syntax.spans import Splice
from vaulttui.text import encode

_UNSAFE_IN_URL = r"%#<>\\\x00-\x1f]|&(?=#?\w+;)"
_UNSAFE_UNQUOTED = re.compile(r"""^[-?@`%&*!|>'"]|[,{}\[\]]|: |:$| #""")


def _percent_encoded(text: str, wrappers: tuple[Wrapper, ...]) -> str:
    also = {"angle": "", "attribute": " ()\"'"}.get(wrappers[0] if wrappers else "", " ()")
    return re.sub(f"[{also}{_UNSAFE_IN_URL}", lambda match: f"%{ord(match[0]):02X}", text)


def _quoted_for(text: str, wrapper: Wrapper, quote: str) -> str:
    if wrapper == "single":
        return text.replace("'", "''")
    if wrapper in ("double", "json", "string"):
        mark = quote if wrapper == "string" else '"'
        return text.replace("\\", "\\\\").replace(mark, "\\" + mark).replace("\n", "\\n").replace("\t", "\\t")
    return text


def _string_quote(data: bytes, reference: Reference) -> str:
    """The quote that opens the formula's string."""
    opening = re.compile(rb"""["']""").search(data, reference.start, reference.target_start)
    return opening[0].decode() if opening else '"'


def _needs_quotes(reference: Reference, text: str) -> bool:
    if reference.scalar is None:
        return False
    is_bare_link = reference.form in WIKI_FORMS and reference.scalar == (reference.start, reference.end)
    return bool(_UNSAFE_UNQUOTED.search(text)) if is_bare_link else bool(re.search(r": |:$| #", text))


class Rewriter:
    """Makes the splices that change references of one file."""

    def __init__(self, data: bytes) -> None:
        self._data = data

    def target(self, reference: Reference, target: str) -> list[Splice]:
        if reference.form in URL_FORMS:
            target = _percent_encoded(target, reference.wrappers).replace(":", "%3A")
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
        line = data.rfind(b"\n", 0, end) + 1
        in_table = not reference.in_properties and re.compile(rb"[ \t>]*\|").match(data, line)
        return self.replace(reference, end, end, ("\\|" if in_table else "|") + text)

    def replace(self, reference: Reference, start: int, end: int, text: str) -> list[Splice]:
        quote = _string_quote(self._data, reference)
        splices = []
        for wrapper in reference.wrappers:
            text = _quoted_for(text, wrapper, quote)
            if wrapper == "plain" and reference.scalar and _needs_quotes(reference, text):
                splices = self._quotes(reference.scalar, start, end)
                text = _quoted_for(text, "single", quote)
        return [*splices, Splice(start, end, encode(text))]

    def _quotes(self, scalar: tuple[int, int], start: int, end: int) -> list[Splice]:
        first, last = scalar
        inner = [mark.start() for mark in re.compile(b"'").finditer(self._data, first, last)]
        return [Splice(at, at, b"'") for at in (first, *inner, last) if not start <= at < end]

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
                return [Splice(start, end, encode(reference.target or reference.subpath))]
        # Two cuts rather than one replacement, so that a link inside this one's text can change too.
        return [Splice(start, first, b""), Splice(last, end, b"")]

    @staticmethod
    def _shown_address(reference: Reference) -> tuple[int, int]:
        if reference.target:
            return reference.target_start, reference.target_end
        return reference.subpath_start or reference.target_start, reference.subpath_end or reference.target_end
