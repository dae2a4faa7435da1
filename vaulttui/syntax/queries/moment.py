"""Find the folders that a moment.js date format spells out before its first date, as in `[Journal]/YYYY-MM-DD`."""

import re
from typing import NamedTuple

# As in moment.js, a bracket runs to the last `]` before the next `[`. A lone `g` or `G` is no date.
_TOKEN = re.compile(r"\[(?P<bracketed>[^\[]*)\]|(?P<date>[AaDdEeHhkLlMmNQSsWwXxYyZz]|gg|GG)|\\?(?P<plain>.)", re.DOTALL)


class _Literal(NamedTuple):
    """Describe a character that the format prints as it is. The span includes a backslash before it."""

    character: str
    start: int
    end: int
    is_bracketed: bool


class FixedFolder(NamedTuple):
    path: str
    end: int  # Where its spelling ends in the format, in characters.


def fixed_folder(date_format: str) -> FixedFolder | None:
    """Find the folder that holds the note of every date, if the format has one."""
    segments = _folder_segments(date_format)
    if not segments:
        return None
    return FixedFolder("/".join(map(_text_of, segments)), segments[-1][-1].end)


def respell_folder(date_format: str, folder: str) -> str:
    """Give the text that replaces the format up to its fixed folder's end. Unchanged names keep their spelling."""
    old, new = _folder_segments(date_format), folder.split("/")
    end = old[-1][-1].end
    while len(old) > 1 and len(new) > 1 and _text_of(old[-1]) == new[-1]:
        del old[-1], new[-1]
    while len(old) > 1 and len(new) > 1 and _text_of(old[0]) == new[0]:
        del old[0], new[0]
    first, last = old[0][0], old[-1][-1]
    opening = "" if first.is_bracketed else "["
    closing = "" if last.is_bracketed else "]"
    literal = "/".join(new).replace("[", r"]\[[")  # Brackets cannot hold a `[`.
    return date_format[: first.start] + opening + literal + closing + date_format[last.end : end]


def _folder_segments(date_format: str) -> list[list[_Literal]]:
    """Split the format's fixed start into the names of whole folders."""
    segments: list[list[_Literal]] = [[]]
    for literal in _leading_literals(date_format):
        if literal.character == "/":
            segments.append([])
        else:
            segments[-1].append(literal)
    return [segment for segment in segments[:-1] if segment]


def _leading_literals(date_format: str) -> list[_Literal]:
    """List the characters that the format prints before its first date."""
    literals = []
    for token in _TOKEN.finditer(date_format):
        if token["date"]:
            break
        if token["plain"]:
            literals.append(_Literal(token["plain"], *token.span(), is_bracketed=False))
        else:
            characters = enumerate(token["bracketed"], token.start("bracketed"))
            literals += [_Literal(character, at, at + 1, is_bracketed=True) for at, character in characters]
    return literals


def _text_of(segment: list[_Literal]) -> str:
    """Join the literal characters of a date format into the folder name that they spell."""
    return "".join(literal.character for literal in segment)
