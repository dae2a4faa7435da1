"""Cut out the texts that a search looks into: a whole note, or one of its lines, blocks, sections or tasks."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise

from vaulttui.common.text import searchable
from vaulttui.search.blocks import Blocks
from vaulttui.syntax.canvas import canvas_cards
from vaulttui.syntax.file_kinds import is_note
from vaulttui.syntax.markdown.structure import Structure
from vaulttui.syntax.spans import Lines
from vaulttui.syntax.yaml.frontmatter import body_start

# A list item's mark, or several on one line, and its box with the state in it.
_TASK = re.compile(r"(?:[ \t>]*+(?:[-*+]|[0-9]{1,9}[.)])[ \t]++)++\[(?P<state>.)\](?:\s|\Z)")
_BOX = re.compile(r"\[.\]")


class Passage:
    """Hold a text to search, with the number of its first line."""

    __slots__ = ("_folded", "line", "name", "text")

    def __init__(self, text: str, line: int = 1, name: str = "") -> None:
        self.text = text
        self.line = line  # The first.
        self.name = name  # Of a whole file, in which a word may stand too.
        self._folded: str | None = None

    @property
    def folded(self) -> str:
        """Return the text in the form that is compared when letter case is ignored. It is computed once."""
        if self._folded is None:
            self._folded = searchable(self.text)
        return self._folded


Parts = Callable[[Passage], Iterable[Passage]]


def composed(text: str) -> str:
    """Put a text in Unicode's form NFC."""
    return unicodedata.normalize("NFC", text)


def _normalised_text(data: bytes) -> str:
    """Decode a file into NFC, with no BOM and with LF line ends."""
    text = composed(data.decode("utf-8", "replace")).removeprefix("\ufeff")
    if "\r" in text:
        return text.replace("\r\n", "\n").replace("\r", "\n")
    return text


def whole_file(path: str, data: bytes, name: str) -> Passage:
    """Make the passage of a whole file. A canvas's text is that of its cards."""
    if not is_note(path):
        data = b"\n\n".join(card.text for card in canvas_cards(data))
    return Passage(_normalised_text(data), name=name)


def content(passage: Passage) -> Iterator[Passage]:
    """Yield the passage once, without its file's name, so that `content:` matches only the text."""
    yield Passage(passage.text, passage.line)


def lines(passage: Passage) -> Iterator[Passage]:
    """Split a passage into one passage for each line, with its line number."""
    return (Passage(text, number) for number, text in enumerate(passage.text.split("\n"), passage.line))


def _at_spans(passage: Passage, data: bytes, spans: Iterable[tuple[int, int]]) -> Iterator[Passage]:
    """Yield the passage's parts at these byte spans, each with its first line."""
    places = Lines(data)
    for start, end in spans:
        if start < end:
            line, _ = places.place(start)
            yield Passage(data[start:end].decode().rstrip("\n"), passage.line + line - 1)


def blocks(passage: Passage) -> Iterator[Passage]:
    """Split a passage into blocks and list items. The properties are one block."""
    data = passage.text.encode()
    return _at_spans(passage, data, Blocks(data, is_excerpt=passage.line > 1).all())


def sections(passage: Passage) -> Iterator[Passage]:
    """Split a passage at each heading, whatever its level."""
    data = passage.text.encode()
    starts = [start for _, start, _ in Structure(data, body_start(data)).headings]
    return _at_spans(passage, data, pairwise([0, *starts, len(data)]))


def tasks(is_wanted: Callable[[str], bool]) -> Parts:
    """Make a function that yields a passage's tasks. `is_wanted` chooses them by the character in the box."""

    def parts(passage: Passage) -> Iterator[Passage]:
        if not _BOX.search(passage.text):
            return
        data = passage.text.encode()
        for item in _at_spans(passage, data, Blocks(data, is_excerpt=passage.line > 1).items()):
            if (task := _TASK.match(item.text)) and is_wanted(task["state"]):
                yield Passage(item.text[task.end() :], item.line)

    return parts


PARTS: dict[str, Parts] = {
    "content": content,
    "line": lines,
    "block": blocks,
    "section": sections,
    "task": tasks(lambda state: True),
    "task-todo": tasks(lambda state: state == " "),
    "task-done": tasks(lambda state: state != " "),
}
