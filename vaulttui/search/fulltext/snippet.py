"""Pick the line of a note that best shows why it was found."""

import re
import sqlite3
from contextlib import closing

import msgspec

from vaulttui.search.fulltext.terms import MARK_END, MARK_START, TOKENIZER, Term, joined, readable

_BEFORE, _WIDTH = 40, 160
_WINDOW = 8000  # Characters. FTS5 takes quadratic time to mark a text, so it is given no more of one.
_MARKED = re.compile(f"{MARK_START}([^{MARK_END}]*){MARK_END}?")


class Snippet(msgspec.Struct, frozen=True):
    line: int  # From 0, in the text that was given.
    text: str
    marks: list[tuple[int, int]]  # The spans of `text` that matched.


def snippets(bodies: list[str], terms: list[Term]) -> list[Snippet]:
    """Make a snippet of each indexed text.

    FTS5 marks the words, so that it agrees with the search on stems and accents.
    """
    starts = [_window_start(body, terms) for body in bodies]
    windows = {number: body[starts[number] : starts[number] + _WINDOW] for number, body in enumerate(bodies)}
    with closing(sqlite3.connect(":memory:")) as database:
        database.execute(f'CREATE VIRTUAL TABLE windows USING fts5(text, tokenize = "{TOKENIZER}")')
        database.executemany("INSERT INTO windows (rowid, text) VALUES (?, ?)", windows.items())
        marking = "SELECT rowid, highlight(windows, 0, ?, ?) FROM windows WHERE windows MATCH ?"
        windows.update(database.execute(marking, (MARK_START, MARK_END, joined(terms, "OR"))).fetchall())
    return [_best_line(windows[number], body.count("\n", 0, starts[number])) for number, body in enumerate(bodies)]


def _window_start(body: str, terms: list[Term]) -> int:
    """Choose where to start marking a long text: shortly before the longest word, which is likely the rarest."""
    if len(body) > _WINDOW:
        for term in sorted(terms, key=lambda term: -len(term.tokens)):
            if found := re.search(re.escape(term.tokens), body, re.IGNORECASE):
                return max(0, found.start() - _WINDOW // 4)
    return 0


def _best_line(marked: str, first_line: int) -> Snippet:
    """Cut a snippet from a text that FTS5 marked: of the lines with most different matches, the first that is prose."""
    lines = marked.split("\n")

    def worth(number: int) -> tuple[int, bool]:
        line = lines[number]
        return len(set(_MARKED.findall(line.lower()))), bool(line.strip()) and "://" not in line

    best = max(range(len(lines)), key=worth)
    parts = _MARKED.split(" ".join(readable(lines[best]).split()))
    text, marks = "", []
    for index, part in enumerate(parts):
        part = part.replace(MARK_END, "")  # Of a phrase that began on the line before.
        if index % 2:
            marks.append((len(text), len(text) + len(part)))
        text += part
        if marks and len(text) > _first_match(marks) + _WIDTH:
            break
    start = _snippet_start(text, marks)
    end = start + _WIDTH
    shown, shift = text[start:end], -start
    if start:
        shown, shift = "…" + shown, shift + 1
    if end < len(text):
        shown += "…"
    shown_marks = [(left + shift, min(right, end) + shift) for left, right in marks if left < end]
    return Snippet(first_line + best, shown, shown_marks)


def _first_match(marks: list[tuple[int, int]]) -> int:
    """Return the offset at which the first of the matched spans starts."""
    start, _ = marks[0]
    return start


def _snippet_start(text: str, marks: list[tuple[int, int]]) -> int:
    """Choose where a snippet starts: shortly before the first match, and at the start of a word if one is there."""
    if not marks:
        return 0
    first_match = _first_match(marks)
    start = min(first_match - _BEFORE, len(text) - _WIDTH)
    if start <= 0:
        return 0
    space = text.find(" ", start, first_match)
    if space < 0:
        return start
    return space + 1
