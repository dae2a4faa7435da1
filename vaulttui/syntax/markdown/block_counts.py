"""Count a note's blocks by kind, to tell whether an edit has turned text into a heading, a list or code."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

import pyromark

from vaulttui.syntax.lines import with_line_feeds

_PARSER = pyromark.Markdown(options=pyromark.Options.ENABLE_TABLES | pyromark.Options.ENABLE_FOOTNOTES)
# Paragraphs, quotes and whole lists are not counted: an emptied line may split one, and its text stays what it was.
# Nor is HTML: a comment may come to stand alone, and `line_starts` refuses any other.
_KINDS = ("Heading", "Rule", "CodeBlock", "Item", "Table")


def count_blocks(body: bytes) -> Counter[str]:
    """Count the headings, rules, code blocks, list items and tables of a note's body."""
    events: Iterator[Any] = _PARSER.events(with_line_feeds(body).decode("utf-8", "replace"))
    return Counter(kind for kind in map(_kind_started_by, events) if kind in _KINDS)


def _kind_started_by(event: Any) -> str | None:
    """Give the name of what a parser event starts, or None if it starts nothing."""
    tag = event if isinstance(event, str) else event.get("Start")
    if isinstance(tag, dict):
        tag = next(iter(tag))
    return tag if isinstance(tag, str) else None
