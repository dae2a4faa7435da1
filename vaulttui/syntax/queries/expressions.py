"""Define the expression tree that Dataview and Bases share, for renaming and for evaluating.

Every node has the byte span of its text, from `start` to `end`. Parentheses show in the tree's shape and have no node.
A run of operators of one precedence is one node, as is a run of members, subscripts and calls. So only brackets,
lambdas and prefix operators make a tree deep, and the parser limits those: a recursive walk is safe.
"""

from typing import Literal

import msgspec

BinarySymbol = Literal["or", "and", "==", "!=", "<", "<=", ">", ">=", "+", "-", "*", "/", "%"]
UnarySymbol = Literal["!", "-", "+"]
DurationUnit = Literal["years", "months", "weeks", "days", "hours", "minutes", "seconds"]


class Node(msgspec.Struct, frozen=True):
    """Make each part of a query's tree immutable, hashable, and equal only to a node of its own class."""


class Identifier(Node, frozen=True):
    text: str
    start: int
    end: int


class NullLiteral(Node, frozen=True):
    start: int
    end: int


class BooleanLiteral(Node, frozen=True):
    value: bool
    start: int
    end: int


class NumberLiteral(Node, frozen=True):
    value: float  # Both languages have only JavaScript's numbers.
    start: int
    end: int


class StringLiteral(Node, frozen=True):
    """Hold a string with its escapes decoded. The span includes the quotes."""

    value: str
    start: int
    end: int


class RegexLiteral(Node, frozen=True):
    """Hold a Base's `/pattern/flags`, in JavaScript's dialect."""

    pattern: str
    flags: str
    start: int
    end: int


class LinkLiteral(Node, frozen=True):
    """Hold Dataview's `[[target|display]]`. The span includes the brackets, and the `!` of an embed."""

    target: str  # With any `#heading` or `#^block`.
    display: str | None
    is_embed: bool
    start: int
    end: int


class DateLiteral(Node, frozen=True):
    """Hold Dataview's `date(2026-06-10T12:00)`. Parts are as written: Dataview carries February 30 into March."""

    year: int
    month: int
    day: int
    hour: int
    minute: int
    second: int
    millisecond: int
    zone: str | None  # `UTC`, `UTC+9`, `UTC-03:30` or `Asia/Seoul`. None is the local zone.
    start: int
    end: int


class RelativeDateLiteral(Node, frozen=True):
    """Hold a date of Dataview's that depends on the clock, such as `date(today)`."""

    name: str  # In its long form: `start-of-week` for `sow`.
    start: int
    end: int


class DurationPart(Node, frozen=True):
    amount: float
    unit: DurationUnit


class DurationLiteral(Node, frozen=True):
    """Hold Dataview's `dur(1 day, 2h)`, which is the sum of its parts."""

    parts: tuple[DurationPart, ...]
    start: int
    end: int


class ListLiteral(Node, frozen=True):
    items: "tuple[Expression, ...]"
    start: int
    end: int


class ObjectEntry(Node, frozen=True):
    key: Identifier | StringLiteral
    value: "Expression"


class ObjectLiteral(Node, frozen=True):
    entries: tuple[ObjectEntry, ...]
    start: int
    end: int


class Lambda(Node, frozen=True):
    parameters: tuple[Identifier, ...]
    body: "Expression"
    start: int
    end: int


class UnaryOperation(Node, frozen=True):
    symbol: UnarySymbol
    operand: "Expression"
    start: int
    end: int


class Operator(Node, frozen=True):
    """Hold a binary operator by one symbol, however it is spelled: `AND`, `&` and `&&` are all `and`."""

    symbol: BinarySymbol
    start: int
    end: int


class BinaryOperations(Node, frozen=True):
    """Hold operands joined by operators of one precedence, which apply from left to right.

    `a - b + c * d` has the operands `a`, `b` and `c * d`, and means `(a - b) + (c * d)`.
    """

    operands: "tuple[Expression, ...]"
    operators: tuple[Operator, ...]  # One between each two operands.
    start: int
    end: int


class Member(Node, frozen=True):
    """Hold the step `.name`. The span starts at the dot."""

    name: str
    start: int
    end: int


class Subscript(Node, frozen=True):
    """Hold the step `[index]`."""

    index: "Expression"
    start: int
    end: int


class Call(Node, frozen=True):
    """Hold the step `(arguments)`, which calls what stands before it."""

    arguments: "tuple[Expression, ...]"
    start: int
    end: int


ChainStep = Member | Subscript | Call


class Chain(Node, frozen=True):
    """Hold a value and the members, subscripts and calls that apply to it in turn, as in `file.tags[0].lower()`."""

    root: "Expression"
    steps: tuple[ChainStep, ...]
    start: int
    end: int


Expression = (
    Identifier
    | NullLiteral
    | BooleanLiteral
    | NumberLiteral
    | StringLiteral
    | RegexLiteral
    | LinkLiteral
    | DateLiteral
    | RelativeDateLiteral
    | DurationLiteral
    | ListLiteral
    | ObjectLiteral
    | Lambda
    | UnaryOperation
    | BinaryOperations
    | Chain
)


def text_of(name: Identifier | StringLiteral) -> str:
    """Return a name that may be written bare or in quotes, such as an object's key or a column's alias."""
    return name.text if isinstance(name, Identifier) else name.value


def string_literals_in(expression: Expression) -> list[StringLiteral]:
    """List the string that an expression is, or the strings of `["a", "b"]` or `list("a", "b")`."""
    match expression:
        case ListLiteral(items) | Chain(Identifier("list"), [Call(items)]):
            return [item for item in items if isinstance(item, StringLiteral)]
        case StringLiteral():
            return [expression]
    return []
