"""Find which words differ between a line and the one that replaces it, and cut a long line down to those."""

import re
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

from vaulttui.common.fuzzy import differing_ranges

Span = tuple[int, int]

_WORDS = re.compile(r"\w+|\s+|.")
_MARKS = re.compile("‹U\\+[0-9A-F]+›")  # As `text.revealed` writes an invisible character.
_MOST_WORD_PAIRS = 100_000_000  # Comparing takes a bit of memory for each pair.
_NO_BREAK_SPACE = "\xa0"
_ELLIPSIS = "…"
_LEAST_HIDDEN = 4  # Characters. Fewer are not worth an ellipsis.
_LEAST_CONTEXT, _MOST_CONTEXT = 14, 40


class ChangedLine(NamedTuple):
    """Hold a line, and the spans in which it differs from another."""

    text: str
    spans: list[Span]  # What the other line lacks. An empty span is where only the other line has something.


def _words_of(text: str) -> list[str]:
    """Split a line into words, spaces and signs. In a script with no spaces, each character stands alone."""
    words = _WORDS.findall(text)
    if text.isascii():
        return words
    return [part for word in words for part in (word if _is_unspaced(word) else [word])]


def _is_unspaced(word: str) -> bool:
    """Tell whether a word is in a script that has no spaces: Thai, Lao, Japanese or Chinese."""
    return not word.isascii() and re.search("[\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff]", word) is not None


def compare_lines(old: str, new: str) -> tuple[ChangedLine, ChangedLine]:
    """Find where two lines differ. The text between their spans is the same in both."""
    old_words, new_words = _words_of(old), _words_of(new)
    shortest = min(len(old_words), len(new_words))
    head = next((at for at in range(shortest) if old_words[at] != new_words[at]), shortest)
    tail = next((at for at in range(shortest - head) if old_words[-1 - at] != new_words[-1 - at]), shortest - head)
    old_offsets = [0, *accumulate(map(len, old_words))][head:]
    new_offsets = [0, *accumulate(map(len, new_words))][head:]
    old_words, new_words = old_words[head : len(old_words) - tail], new_words[head : len(new_words) - tail]
    if len(old_words) * len(new_words) > _MOST_WORD_PAIRS:
        ranges = [(range(len(old_words)), range(len(new_words)))]
    else:
        ranges = differing_ranges(old_words, new_words)
    old_spans = [(old_offsets[words.start], old_offsets[words.stop]) for words, _ in ranges]
    new_spans = [(new_offsets[words.start], new_offsets[words.stop]) for _, words in ranges]
    return ChangedLine(old, old_spans), ChangedLine(new, new_spans)


def plain_spaces(text: str) -> str:
    """Turn each no-break space of an unchanged text into a space, so that it gets no mark."""
    return text.replace(_NO_BREAK_SPACE, " ")


def plain_unchanged_spaces(old: str, new: str) -> tuple[str, str]:
    """Turn the no-break spaces that both lines have into spaces. Those that come or go stay, to be marked."""
    if _NO_BREAK_SPACE not in old or _NO_BREAK_SPACE not in new:
        return old, new

    def plain(line: ChangedLine) -> str:
        """Return the line's text with ordinary spaces for the no-break ones outside its changed spans."""
        return "".join(text if is_changed else plain_spaces(text) for text, is_changed in _stretches(line))

    old_line, new_line = compare_lines(old, new)
    return plain(old_line), plain(new_line)


def _stretches(line: ChangedLine) -> Iterator[tuple[str, bool]]:
    """Yield the unchanged and the changed texts in turn. The first and the last are unchanged, and may be empty."""
    done = 0
    for start, end in line.spans:
        yield line.text[done:start], False
        yield line.text[start:end], True
        done = end
    yield line.text[done:], False


def context_for(width: int, *lines: ChangedLine) -> int:
    """Choose how many characters to keep on each side of a change, so that the lines fit the width if they can."""
    changed = max(sum(end - start for start, end in line.spans) for line in lines)
    places = max(1, *(len(line.spans) for line in lines))
    return max(_LEAST_CONTEXT, min((width - changed) // (2 * places) - 2, _MOST_CONTEXT))


def shorten_line(line: ChangedLine, context: int) -> ChangedLine:
    """Put an ellipsis for the unchanged text that is far from any change. No change and no mark is ever left out."""
    if not line.spans:
        return line
    parts, spans, length = [], [], 0
    stretches = list(_stretches(line))
    for index, (text, is_changed) in enumerate(stretches):
        if is_changed:
            spans.append((length, length + len(text)))
            parts.append(text)
        else:
            after_change = context if index > 0 else 0
            before_change = context if index < len(stretches) - 1 else 0
            parts.append(_without_middle(text, after_change, before_change))
        length += len(parts[-1])
    return ChangedLine("".join(parts), spans)


def _without_middle(text: str, kept_at_start: int, kept_at_end: int) -> str:
    """Cut out the middle of a text, between words where there are spaces. The marks in it stay."""
    start, end = kept_at_start, len(text) - kept_at_end
    if end - start < _LEAST_HIDDEN:
        return text
    if (space := text.rfind(" ", start // 2, start)) >= 0:
        start = space + 1
    if (space := text.find(" ", end, end + kept_at_end // 2)) >= 0:
        end = space
    marks = [mark for mark in _MARKS.finditer(text) if mark.end() > start and mark.start() < end]
    if marks:
        start, end = min(start, marks[0].start()), max(end, marks[-1].end())
    return text[:start] + _ELLIPSIS + "".join(mark.group() + _ELLIPSIS for mark in marks) + text[end:]
