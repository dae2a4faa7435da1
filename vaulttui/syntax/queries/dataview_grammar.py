"""The grammar of Dataview's query language, as its version 0.5 has it."""

import re
from collections.abc import Mapping
from typing import Literal, NamedTuple

from vaulttui.common.translation import tr
from vaulttui.syntax.queries.dataview_names import KEYWORDS, LITERALS, is_identifier
from vaulttui.syntax.queries.expressions import (
    OTHER_LITERAL,
    Expression,
    ExpressionParser,
    Identifier,
    Lambda,
    LinkLiteral,
    StringLiteral,
)
from vaulttui.syntax.queries.tokens import NotAQuery

_SPACE = rb"(?:\s|\xc2\xa0)*+"
_NAME = rb"(?:[A-Za-z]|(?!\xc2\xa0)[\x80-\xff])(?:[\w-]|(?!\xc2\xa0)[\x80-\xff])*+"
_TOKEN = re.compile(
    _SPACE
    + rb"(?:(?P<name>%b)" % _NAME
    + rb'|(?P<string>"(?:[^"\\]++|\\[\s\S])*+")'
    + rb"|(?P<number>\d++(?:\.\d++)?)"
    + rb"|(?P<link>\[\[[^\[\]]*+\]\])"
    + rb"|(?P<tag>#(?:[\w/-]|(?!\xc2\xa0|\xe2[\x80\x81\xb8\xb9])[\x80-\xff])*+)"
    + rb"|(?P<comment>//.*+)"
    + rb"|(?P<mark>[<>!]=|[-+*/%<>=&|!.,:()\[\]{}])"
    + rb"|(?P<end>\Z))"
)
_LAMBDA_START = re.compile(rb"\(\s*+(?:%b\s*+(?:,\s*+%b\s*+)*+)?\)\s*+=>" % (_NAME, _NAME))
_DAY = rb"now|today|yesterday|tomorrow|[se]o[wmy]|(?:start|end)-of-(?:week|month|year)|\d{4}-\d\d[^()\s]*+"
_UNIT = rb"(?:year|yr|month|mo|week|wk|day|hour|hr|minute|min|second|sec)s?|[wdhms]"
# In these two calls, what looks like a name or a sum is a literal.
_DATE_OR_DURATION = re.compile(rb"date\(\s*+(?:%b)\s*+\)|dur\(\s*+(?:-?[\d.]++\s*+(?:%b)[\s,]*+)++\)" % (_DAY, _UNIT))
_DIRECTIONS = (b"asc", b"desc", b"ascending", b"descending")


class SourceTerm(NamedTuple):
    """A string's span takes in its quotes, a link's its brackets, and a tag's its `#`."""

    kind: Literal["path", "csv", "tag", "link"]
    start: int
    end: int
    is_positive: bool


class Clause(NamedTuple):
    keyword: bytes
    expression: Expression
    title: Identifier | StringLiteral | None = None  # What follows `AS`.


class DataviewQuery(NamedTuple):
    lists_tasks: bool
    sources: list[SourceTerm]
    clauses: list[Clause]  # In the order in which they run, so the columns come last.


class DataviewParser(ExpressionParser):
    tokens = _TOKEN
    operators = frozenset(b"and or & | = != < <= > >= + - * / %".split())
    allows_space_in_chains = False

    def query(self) -> DataviewQuery:
        self._skip_comments()
        kind = self.word.lower()
        columns = self._header()
        self._skip_comments()
        sources = self.sources() if self._skip_keyword(b"from") else []
        clauses: list[Clause] = []
        self._skip_comments()
        while self.kind != "end":
            clauses += self._clause()
            self._skip_comments()
        return DataviewQuery(kind == b"task", sources, clauses + columns)

    def _skip_keyword(self, word: bytes) -> bool:
        is_there = self.skip(word)
        if is_there and self.start == self.last_end:  # Dataview wants a space after each.
            self.refuse()
        return is_there

    def _expect_keyword(self, word: bytes) -> None:
        if not self._skip_keyword(word):
            self.refuse()

    def _skip_comments(self) -> None:
        while self.kind == "comment":
            self.advance()

    def _header(self) -> list[Clause]:
        kind = self.word.lower()
        if kind not in (b"table", b"list", b"task", b"calendar"):
            self.refuse()
        self.advance()
        if kind == b"calendar":
            return [self._titled(kind)]
        if kind != b"task" and self.skip(b"without"):
            self.expect(b"id")
        if kind == b"task" or self.kind in ("end", "comment") or self._is_at_keyword():
            return []
        if kind == b"list":
            return [Clause(kind, self.expression())]
        columns = [self._titled(kind)]
        while self.skip(b","):
            columns.append(self._titled(kind))
        return columns

    def _is_at_keyword(self) -> bool:
        return self.word.lower().decode("utf-8", "replace") in KEYWORDS

    def _titled(self, keyword: bytes) -> Clause:
        expression = self.expression()
        if not self._skip_keyword(b"as"):
            return Clause(keyword, expression)
        if self.kind == "string":
            return Clause(keyword, expression, self.string())
        return Clause(keyword, expression, self.identifier())

    def _clause(self) -> list[Clause]:
        keyword = self.word.lower()
        if self._skip_keyword(b"where") or self._skip_keyword(b"limit"):
            return [Clause(keyword, self.expression())]
        if self._skip_keyword(b"flatten"):
            return [self._titled(keyword)]
        if self._skip_keyword(b"group"):
            self._expect_keyword(b"by")
            return [self._titled(keyword)]
        self._expect_keyword(b"sort")
        keys: list[Clause] = []
        while not keys or self.skip(b","):
            keys.append(Clause(keyword, self.expression()))
            if self.word.lower() in _DIRECTIONS:
                self.advance()
        return keys

    def whole_source(self) -> list[SourceTerm]:
        terms = self.sources()
        if self.kind != "end":
            self.refuse()
        return terms

    def sources(self, is_positive: bool = True) -> list[SourceTerm]:
        terms = self._source(is_positive)
        while self.word.lower() in (b"and", b"or", b"&", b"|"):
            self.advance()
            terms += self._source(is_positive)
        return terms

    def _source(self, is_positive: bool) -> list[SourceTerm]:
        if self.skip(b"-") or self.skip(b"!"):
            return self.nested(lambda: self._source(not is_positive))
        if self.skip(b"("):
            terms = self.nested(lambda: self.sources(is_positive))
            self.expect(b")")
            return terms
        if self.word not in (b"csv", b"outgoing"):
            return [self._term({"string": "path", "tag": "tag", "link": "link"}, is_positive)]
        is_csv = self.word == b"csv"
        self.advance()
        self.expect(b"(")
        term = self._term({"string": "csv"} if is_csv else {"link": "link"}, is_positive)
        self.expect(b")")
        return [term]

    def _term(self, kinds: Mapping[str, Literal["path", "csv", "tag", "link"]], is_positive: bool) -> SourceTerm:
        if self.kind not in kinds:
            self.refuse()
        term = SourceTerm(kinds[self.kind], self.start, self.end, is_positive)
        self.advance()
        return term

    def atom(self) -> Expression:
        if self.kind == "name":
            return self._variable_or_literal()
        if self.kind == "link":
            link = LinkLiteral(self.start, self.end)
            self.advance()
            return link
        if self.word == b"(" and (opening := _LAMBDA_START.match(self.text, self.start)):
            self.advance()
            parameters = self.listed(self.identifier, b")")
            self.go_to(opening.end())
            return Lambda(parameters, self.nested(self.expression))
        if self.word == b"-" and self.text[self.end : self.end + 1].isdigit():  # Only a number takes a sign.
            self.advance()
        return super().atom()

    def _variable_or_literal(self) -> Expression:
        if literal := _DATE_OR_DURATION.match(self.text, self.start):
            self.go_to(literal.end())
            return OTHER_LITERAL
        name = self.identifier()
        if name.text in LITERALS:
            return OTHER_LITERAL
        is_misspelled = not name.text.isascii() and not is_identifier(name.text)
        if is_misspelled or name.text.lower() in KEYWORDS or name.text.startswith(LITERALS):
            raise NotAQuery(tr("This cannot be the name of a field"), name.start)
        return name
