"""Find the notes that addresses such as `obsidian://open?vault=V&file=F` name."""

import re

from vaulttui.syntax.queries.found_names import FoundNames
from vaulttui.syntax.quoted_text import QuotedText

_ADDRESS = re.compile(rb"""obsidian://(open/?\?|vault/)((?:[^\s<>"`|\\()\[\]]|\([^\s()]*+\))++)""")
_PARAMETER = re.compile(rb"(?:amp;)?(\w++)=([^&]*+)")
_ENDS_A_SENTENCE = b".,;:!?'"


def read_uris(data: bytes, start: int, end: int) -> FoundNames:
    """Find the file that each `obsidian://` address in a span opens. One must name both a vault and a file."""
    found = FoundNames("uri")
    for address in _ADDRESS.finditer(data, start, end):
        first = address.start(2)
        last = first + len(address[2].rstrip(_ENDS_A_SENTENCE))
        if address[1] == b"vault/":
            slash = data.find(b"/", first, last)
            spans = {b"vault": (first, slash), b"file": (slash + 1, last)} if slash > 0 else {}
        else:
            spans = {parameter[1]: parameter.span(2) for parameter in _PARAMETER.finditer(data, first, last)}
        if b"vault" not in spans or b"file" not in spans:
            continue
        has_bare_slashes = address[1] == b"vault/" or data.find(b"/", *spans[b"file"]) >= 0
        vault = QuotedText(data, *spans[b"vault"], "uri").text.decode("utf-8", "replace")
        if vault and (
            link := found.add_link(QuotedText(data, *spans[b"file"], "uri path" if has_bare_slashes else "uri"))
        ):
            link.vault = vault
            link.start, link.end = address.start(), last
    return found
