"""The expressions that Dataview and Bases have in common, parsed only as far as naming things needs.

Runs of operators and of members are flat lists, so only brackets make a tree deep.
"""

from collections.abc import Callable, Iterator
from typing import ClassVar, NamedTuple, TypeVar

from vaulttui.syntax.queries.tokens import TokenCursor


class Identifier(NamedTuple):
    text: str
    start: int
    end: int


class StringLiteral(NamedTuple):
    """The span takes in the quotes."""

    start: int
    end: int


class LinkLiteral(NamedTuple):
    start: int
    end: int


class Items(NamedTuple):
    """A list, or an object's values. Any other literal has none."""

    items: "list[Expression]"


class Lambda(NamedTuple):
    parameters: list[Identifier]
    body: "Expression"


class Negation(NamedTuple):
    operand: "Expression"


class Member(NamedTuple):
    """The span starts at the dot."""

    text: str
    start: int
    end: int


class Subscript(NamedTuple):
    inner: "Expression"


class Arguments(NamedTuple):
    items: "list[Expression]"
    end: int


ChainStep = Member | Subscript | Arguments


class Chain(NamedTuple):
    root: "Expression"
    steps: list[ChainStep]


class Infix(NamedTuple):
    operands: "list[Expression]"
    operators: list[bytes]

    def equalities(self) -> Iterator[tuple[int, bool]]:
        """For each test of two whole operands: the first one's index, and whether they must be equal."""
        around = [b"and", *self.operators, b"and"]
        for index, operator in enumerate(self.operators):
            if operator in _EQUALITIES and around[index] in _LOGICAL and around[index + 2] in _LOGICAL:
                yield index, operator != b"!="


Expression = Identifier | StringLiteral | LinkLiteral | Items | Lambda | Negation | Chain | Infix
OTHER_LITERAL = Items([])
_EQUALITIES = (b"=", b"==", b"!=")
_LOGICAL = (b"and", b"or", b"&", b"|", b"&&", b"||")
_Item = TypeVar("_Item")


def strings_among(expression: Expression) -> list[StringLiteral]:
    """The string itself, or those of `["a", "b"]` or `list("a", "b")`."""
    match expression:
        case Items(items) | Chain(Identifier("list"), [Arguments(items)]):
            return [item for item in items if isinstance(item, StringLiteral)]
        case StringLiteral():
            return [expression]
    return []


class ExpressionParser(TokenCursor):
    operators: ClassVar[frozenset[bytes]]
    allows_space_in_chains: ClassVar[bool]

    def whole_expression(self) -> Expression:
        expression = self.expression()
        if self.kind != "end":
            self.refuse()
        return expression

    def expression(self) -> Expression:
        operands, operators = [self.operand()], []
        while (operator := self.word.lower()) in self.operators:
            self.advance()
            operators.append(operator)
            operands.append(self.operand())
        return Infix(operands, operators) if operators else operands[0]

    def operand(self) -> Expression:
        if self.word == b"!":
            self.advance()
            return Negation(self.nested(self.operand))
        root, steps = self.atom(), list[ChainStep]()
        while self.word in (b".", b"[", b"(") and (self.allows_space_in_chains or self.start == self.last_end):
            steps.append(self._step())
        return Chain(root, steps) if steps else root

    def _step(self) -> ChainStep:
        start, mark = self.start, self.word
        self.advance()
        if mark == b".":
            if self.start > self.last_end and not self.allows_space_in_chains:
                self.refuse()
            name = self.identifier()
            return Member(name.text, start, name.end)
        if mark == b"(":
            items = self.listed(self.expression, b")")
            return Arguments(items, self.last_end)
        index = self.nested(self.expression)
        self.expect(b"]")
        return Subscript(index)

    def atom(self) -> Expression:
        if self.kind == "name":
            return self.identifier()
        if self.kind == "string":
            return self.string()
        kind, mark = self.kind, self.word
        if kind != "number" and mark not in (b"[", b"{", b"("):
            self.refuse()
        self.advance()
        if kind == "number":
            return OTHER_LITERAL
        if mark == b"[":
            return Items(self.listed(self.expression, b"]"))
        if mark == b"{":
            return Items(self.listed(self._pair, b"}"))
        inner = self.nested(self.expression)
        self.expect(b")")
        return inner

    def _pair(self) -> Expression:
        if self.kind not in ("name", "string"):
            self.refuse()
        self.advance()
        self.expect(b":")
        return self.expression()

    def identifier(self) -> Identifier:
        if self.kind != "name":
            self.refuse()
        name = Identifier(self.word.decode("utf-8", "replace"), self.start, self.end)
        self.advance()
        return name

    def string(self) -> StringLiteral:
        if self.kind != "string":
            self.refuse()
        string = StringLiteral(self.start, self.end)
        self.advance()
        return string

    def listed(self, parse: Callable[[], _Item], closing: bytes) -> list[_Item]:
        if self.skip(closing):
            return []
        items = [self.nested(parse)]
        while self.skip(b","):
            items.append(self.nested(parse))
        self.expect(closing)
        return items
