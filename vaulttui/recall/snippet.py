"""The line of a note that best shows why it was found."""

import re

import msgspec

from vaulttui.recall.terms import MARK_END, MARK_START, readable

_BEFORE, _WIDTH = 40, 160
_MARKED = re.compile(f"{MARK_START}([^{MARK_END}]*){MARK_END}?")


class Snippet(msgspec.Struct, frozen=True):
    line: int  # From 0, in the text that was given.
    text: str
    marks: list[tuple[int, int]]  # The spans of `text` that matched.


def snippet_of(marked: str) -> Snippet:
    """From a text with FTS5's marks: the first line with most different matches, else the first with any text."""
    lines = marked.split("\n")

    def worth(number: int) -> int:
        line = lines[number]
        return 1 + len(set(_MARKED.findall(line.lower()))) if MARK_START in line else bool(line.strip())

    best = max(range(len(lines)), key=worth)
    parts = _MARKED.split(" ".join(readable(lines[best]).split()))
    text, marks = "", []
    for index, part in enumerate(parts):
        part = part.replace(MARK_END, "")  # Of a phrase that began on the line before.
        if index % 2:
            marks.append((len(text), len(text) + len(part)))
        text += part
        if marks and len(text) > marks[0][0] + _WIDTH:
            break
    start = max(0, min(marks[0][0] - _BEFORE, len(text) - _WIDTH)) if marks else 0
    if start:
        start = text.find(" ", start, marks[0][0]) + 1 or start
    end, lead = start + _WIDTH, "…" * bool(start)
    shift = len(lead) - start
    return Snippet(
        best,
        lead + text[start:end] + "…" * (end < len(text)),
        [(left + shift, min(right, end) + shift) for left, right in marks if left < end],
    )
