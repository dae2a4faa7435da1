"""Define what a search asks of one text: a passage, a path, a key or a value."""

import re
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from vaulttui.common.text import searchable
from vaulttui.search.passages import Parts, Passage, composed

if TYPE_CHECKING:  # Its library is loaded only for a query that needs it.
    from vaulttui.search.regex import UserRegex

_TAG_NAME = re.compile(r"(?<!\S)#([\w/-]+)")


class TextTest:
    """Decide whether one text meets a part of a query."""

    def holds(self, passage: Passage) -> bool:
        """Tell whether the passage's text meets this part of the query."""
        raise NotImplementedError

    def may_hold_in_a_part(self, passage: Passage) -> bool:
        """Tell whether a line, block or section of the passage might pass the test. If not, it need not be split."""
        return True

    def lines(self, passage: Passage) -> Iterable[int]:
        """Give the numbers of the lines that match, in a passage that passes the test. By default, none."""
        return ()


def _lines_at(text: str, offsets: Iterable[int], line: int) -> Iterator[int]:
    """Turn rising offsets into line numbers, in a text that starts at `line`."""
    done = 0
    for offset in offsets:
        line += text.count("\n", done, offset)
        done = offset
        yield line


class Contains(TextTest):
    """Test that a text, or its file's name, holds a word or phrase."""

    def __init__(self, text: str, *, any_case: bool) -> None:
        self.any_case = any_case
        self.wanted = searchable(text) if any_case else composed(text)

    def _searched(self, passage: Passage) -> str:
        """Return the passage's text to compare with: case-folded if the test ignores letter case."""
        return passage.folded if self.any_case else passage.text

    def holds(self, passage: Passage) -> bool:
        """Tell whether the word or phrase occurs in the passage's text, or in its file's name."""
        return self.wanted in self._searched(passage) or (bool(passage.name) and self.holds(Passage(passage.name)))

    def may_hold_in_a_part(self, passage: Passage) -> bool:
        """Tell whether the word or phrase occurs in the text at all, as it must to be in a line or block of it."""
        return self.wanted in self._searched(passage)

    def lines(self, passage: Passage) -> Iterable[int]:
        """Give the line number of each occurrence of the word or phrase."""
        if not self.wanted:
            return [passage.line]
        text = self._searched(passage)
        return _lines_at(text, (match.start() for match in re.finditer(re.escape(self.wanted), text)), passage.line)


class Equals(Contains):
    def holds(self, passage: Passage) -> bool:
        """Tell whether the passage's whole text is the word or phrase."""
        return self.wanted == self._searched(passage)


class IsTagOrBelow(TextTest):
    """Test that a tag is the given one or is nested under it, in any letter case."""

    def __init__(self, tag: str) -> None:
        self._start = searchable(tag).removeprefix("#").rstrip("/") + "/"

    def holds(self, passage: Passage) -> bool:
        """Tell whether the passage, which is a tag's name, is the sought tag or is nested under it."""
        return (passage.folded + "/").startswith(self._start)


class MatchesRegex(TextTest):
    def __init__(self, expression: "UserRegex") -> None:
        self._expression = expression

    def holds(self, passage: Passage) -> bool:
        """Tell whether the regular expression matches in the passage's text, or in its file's name."""
        search = self._expression.search
        return bool(search(passage.text) or (passage.name and search(passage.name)))

    def lines(self, passage: Passage) -> Iterable[int]:
        """Give the number of the line on which each match of the regular expression starts."""
        return _lines_at(
            passage.text, (match.start() for match in self._expression.matches(passage.text)), passage.line
        )


class AllHold(TextTest):
    def __init__(self, tests: list[TextTest]) -> None:
        self._tests = tests

    def holds(self, passage: Passage) -> bool:
        """Tell whether the passage passes every one of the tests."""
        return all(test.holds(passage) for test in self._tests)

    def may_hold_in_a_part(self, passage: Passage) -> bool:
        """Tell whether each of the tests might be passed by some line, block or section of the passage."""
        return all(test.may_hold_in_a_part(passage) for test in self._tests)

    def lines(self, passage: Passage) -> Iterable[int]:
        """Give the numbers of the lines that any of the tests matches."""
        return (line for test in self._tests for line in test.lines(passage))


class AnyHolds(TextTest):
    def __init__(self, tests: list[TextTest]) -> None:
        self._tests = tests

    def holds(self, passage: Passage) -> bool:
        """Tell whether the passage passes at least one of the tests."""
        return any(test.holds(passage) for test in self._tests)

    def may_hold_in_a_part(self, passage: Passage) -> bool:
        """Tell whether any of the tests might be passed by some line, block or section of the passage."""
        return any(test.may_hold_in_a_part(passage) for test in self._tests)

    def lines(self, passage: Passage) -> Iterable[int]:
        """Give the numbers of the matching lines, from those of the tests that the passage passes."""
        return (line for test in self._tests if test.holds(passage) for line in test.lines(passage))


class Fails(TextTest):
    """Test that another test does not hold."""

    def __init__(self, test: TextTest) -> None:
        self._test = test

    def holds(self, passage: Passage) -> bool:
        """Tell whether the passage fails the negated test."""
        return not self._test.holds(passage)


class InSomePart(TextTest):
    """Test that another test holds within one line, block, section or task."""

    def __init__(self, parts: Parts, test: TextTest) -> None:
        self._parts, self._test = parts, test

    def _holding(self, passage: Passage) -> Iterator[Passage]:
        """Yield the passage's lines, blocks, sections or tasks that pass the inner test."""
        if self.may_hold_in_a_part(passage):
            yield from filter(self._test.holds, self._parts(passage))

    def holds(self, passage: Passage) -> bool:
        """Tell whether some one line, block, section or task of the passage passes the inner test."""
        return next(self._holding(passage), None) is not None

    def may_hold_in_a_part(self, passage: Passage) -> bool:
        """Tell whether the inner test might be passed by any part of the passage, without splitting it."""
        return self._test.may_hold_in_a_part(passage)

    def lines(self, passage: Passage) -> Iterable[int]:
        """Give the matching lines of each block or other part that passes the inner test, or else its first line."""
        for part in self._holding(passage):
            yield from list(self._test.lines(part)) or [part.line]


class HasTag(TextTest):
    """Match a text that has a `#tag` whose name passes another test."""

    def __init__(self, name_test: TextTest) -> None:
        self._name_test = name_test

    def holds(self, passage: Passage) -> bool:
        """Tell whether the name of any tag in the text, without its `#`, passes the test."""
        return any(self._name_test.holds(Passage(name)) for name in _TAG_NAME.findall(passage.text))
