"""Reading a query one token at a time, to a limited depth."""

import re
from collections.abc import Callable
from typing import ClassVar, NoReturn, TypeVar

from vaulttui.common.translation import phrase, tr

MAX_QUERY_DEPTH = 50
_Parsed = TypeVar("_Parsed")


class NotAQuery(ValueError):
    """It does not parse, or is nested past the limit."""

    def __init__(self, cause: str, offset: int) -> None:
        super().__init__(cause)
        self.cause, self.offset = cause, offset


class TokenCursor:
    """It stands at one token, whose `kind` is the name of the group of `tokens` that matched."""

    tokens: ClassVar[re.Pattern[bytes]]
    unreadable: ClassVar[str] = phrase("A character is out of place")

    def __init__(self, text: bytes) -> None:
        self.text = text
        self._depth = 0
        self.go_to(0)

    def go_to(self, offset: int) -> None:
        token = self.tokens.match(self.text, offset)
        if not token or not token.lastgroup:
            raise NotAQuery(tr(self.unreadable), len(self.text) - len(self.text[offset:].lstrip()))
        self.kind = token.lastgroup
        self.word = token[self.kind]
        self.start, self.end = token.span(self.kind)
        self.last_end = offset

    def advance(self) -> None:
        self.go_to(self.end)

    def skip(self, word: bytes) -> bool:
        """Pass this token if it is that word, in any case."""
        if self.word.lower() != word:
            return False
        self.go_to(self.end)
        return True

    def expect(self, word: bytes) -> None:
        if not self.skip(word):
            self.refuse()

    def refuse(self) -> NoReturn:
        raise NotAQuery(tr("This was not expected"), self.start)

    def nested(self, parse: Callable[[], _Parsed]) -> _Parsed:
        self._depth += 1
        if self._depth > MAX_QUERY_DEPTH:
            raise NotAQuery(
                tr("It is nested deeper than the limit of {limit} levels", limit=MAX_QUERY_DEPTH), self.start
            )
        parsed = parse()
        self._depth -= 1
        return parsed
