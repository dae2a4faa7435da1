"""Parse Obsidian's search syntax into a tree."""

import re
from typing import Literal, NamedTuple

from vaulttui.common.translation import phrase, tr
from vaulttui.syntax.queries.tokens import NotAQuery, TokenCursor

_TOKEN = re.compile(
    rb"\s*+(?:(?P<operator>[A-Za-z][A-Za-z-]*+:)"
    rb'|(?P<phrase>"(?:[^"\\]++|\\[\s\S])*+")'
    rb"|(?P<regex>/(?:[^/\\\n]|\\.)++/(?![^\s()\]:]))"
    rb"|(?P<mark>[-()\[\]:])"
    rb'|(?P<word>[^\s"()\[\]]++)'
    rb"|(?P<end>\Z))"
)
# Between `[` and `:`, no word holds a colon.
_KEY_WORD = re.compile(rb'[^\s"()\[\]:]++')
_WORD = re.compile(rb'[^\s"()\[\]]++')
_BEFORE_A_NAME = (b"path:", b"file:", b"tag:", b"in:", b"links-to:", b"linked-from:")


class SearchText(NamedTuple):
    """Hold a word, a phrase or a regular expression. The span includes its quotes or slashes."""

    kind: Literal["word", "phrase", "regex"]
    start: int
    end: int


class AllOf(NamedTuple):
    terms: "list[SearchTerm]"


class AnyOf(NamedTuple):
    terms: "list[SearchTerm]"


class NoneOf(NamedTuple):
    term: "SearchTerm"


class Scoped(NamedTuple):
    """Hold `operator:term`."""

    operator: str  # In lower case.
    start: int
    term: "SearchTerm"


class HasProperty(NamedTuple):
    """Hold `[key]` or `[key:value]`."""

    key: "SearchTerm"
    value: "SearchTerm | None"


SearchTerm = SearchText | AllOf | AnyOf | NoneOf | Scoped | HasProperty
_Place = Literal["top", "argument", "key", "value"]


def parse_search(text: bytes) -> SearchTerm:
    """Parse a search. Raise `NotAQuery` if it is malformed."""
    parser = _SearchParser(text)
    term = parser.parse_alternatives("top")
    if parser.kind != "end":
        raise NotAQuery(tr("Nothing opens this {word}", word=parser.word.decode()), parser.start)
    return term


class _SearchParser(TokenCursor):
    tokens = _TOKEN
    no_token_message = phrase("This quote is never closed")

    def parse_alternatives(self, place: _Place) -> SearchTerm:
        """Parse runs of terms with `OR` between them."""
        terms = [self._parse_conjunction(place)]
        while self.word == b"OR":
            if terms[-1] == AllOf([]):
                raise NotAQuery(tr("OR needs a term on each side"), self.start)
            start = self.start
            self.advance()
            terms.append(self._parse_conjunction(place))
            if terms[-1] == AllOf([]):
                raise NotAQuery(tr("OR needs a term on each side"), start)
        return AnyOf(terms) if len(terms) > 1 else terms[0]

    def _is_at_a_term(self, place: _Place) -> bool:
        """Tell whether a term starts here, and not the end, a closing bracket, `OR` or the colon after a key."""
        return self.word not in (b"", b")", b"]", b"OR") and not (place == "key" and self.word == b":")

    def _parse_conjunction(self, place: _Place) -> SearchTerm:
        """Parse terms that stand side by side, which must all match."""
        terms = []
        while self._is_at_a_term(place):
            terms.append(self.parse_nested(lambda: self._parse_term(place)))
        return terms[0] if len(terms) == 1 else AllOf(terms)

    def _parse_term(self, place: _Place) -> SearchTerm:
        """Parse one word, phrase, regex, `operator:term`, `-term`, `(group)` or `[key:value]`."""
        kind, word, start, end = self.kind, self.word, self.start, self.end
        if kind in ("phrase", "regex"):
            self.advance()
            return SearchText("phrase" if kind == "phrase" else "regex", start, end)
        if kind == "operator" and place == "top":
            self.advance()
            return Scoped(word[:-1].decode().lower(), start, self._parse_operand(word, start, self._place_after(word)))
        if word == b"-":
            self.advance()
            return NoneOf(self._parse_operand(word, start, place))
        if word == b"(":
            self.advance()
            return self._expect_closing(self.parse_alternatives(place), b")", start)
        if word == b"[":
            self.advance()
            key = self.parse_alternatives("key")
            value = self.parse_alternatives("value") if self.skip(b":") else None
            return self._expect_closing(HasProperty(key, value), b"]", start)
        whole = (_KEY_WORD if place == "key" else _WORD).match(self.text, start)
        assert whole
        self.go_to(whole.end())
        return SearchText("word", start, whole.end())

    @staticmethod
    def _place_after(operator: bytes) -> _Place:
        """Tell what may follow an operator. A name or a path may hold a colon, and `line:` further operators."""
        return "argument" if operator.lower() in _BEFORE_A_NAME else "top"

    def _parse_operand(self, after: bytes, start: int, place: _Place) -> SearchTerm:
        """Parse the term that must follow an operator or a `-`."""
        if not self._is_at_a_term(place):
            raise NotAQuery(tr("Something must follow {after}", after=after.decode()), start)
        return self.parse_nested(lambda: self._parse_term(place))

    def _expect_closing(self, term: SearchTerm, closing: bytes, start: int) -> SearchTerm:
        """Pass the bracket that must close a term, and return the term."""
        if not self.skip(closing):
            raise NotAQuery(tr("No {closing} closes this", closing=closing.decode()), start)
        return term
