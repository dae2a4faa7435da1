"""Define the tree of a Dataview query: its type, columns, source and clauses. Spans are as in `expressions`."""

from typing import Literal

from vaulttui.syntax.queries.expressions import Expression, Identifier, LinkLiteral, Node, Operator, StringLiteral

QueryType = Literal["table", "list", "task", "calendar"]


class PathSource(Node, frozen=True):
    """Select a folder or, if there is none of that path, a file: `"Glazes"`."""

    path: StringLiteral
    start: int
    end: int


class CsvSource(Node, frozen=True):
    """Select the rows of a file: `csv("firings.csv")`."""

    path: StringLiteral
    start: int
    end: int


class TagSource(Node, frozen=True):
    """Select the notes with a tag, or with one nested under it: `#glaze`."""

    tag: str  # With its `#`.
    start: int
    end: int


class LinkSource(Node, frozen=True):
    """Select the notes that link to a note, `[[Kiln]]`, or that it links to, `outgoing([[Kiln]])`."""

    link: LinkLiteral
    direction: Literal["incoming", "outgoing"]
    start: int
    end: int


class NegatedSource(Node, frozen=True):
    """Select the notes that another source does not: `-#glaze` or `!#glaze`."""

    source: "Source"
    start: int
    end: int


class CombinedSources(Node, frozen=True):
    """Join sources by `and` and `or`, which have one precedence and apply from left to right."""

    sources: "tuple[Source, ...]"
    operators: tuple[Operator, ...]  # One between each two sources.
    start: int
    end: int


Source = PathSource | CsvSource | TagSource | LinkSource | NegatedSource | CombinedSources


class NamedExpression(Node, frozen=True):
    """Hold a column, or what `FLATTEN` or `GROUP BY` works on, with the name that its result gets."""

    expression: Expression
    alias: Identifier | StringLiteral | None  # What follows `AS`.
    name: str  # The alias or, with none, the expression as written, on one line.
    start: int
    end: int


class Where(Node, frozen=True):
    condition: Expression
    start: int
    end: int


class SortKey(Node, frozen=True):
    expression: Expression
    is_descending: bool
    start: int
    end: int


class Sort(Node, frozen=True):
    keys: tuple[SortKey, ...]
    start: int
    end: int


class Limit(Node, frozen=True):
    amount: Expression
    start: int
    end: int


class Flatten(Node, frozen=True):
    field: NamedExpression
    start: int
    end: int


class GroupBy(Node, frozen=True):
    field: NamedExpression
    start: int
    end: int


Clause = Where | Sort | Limit | Flatten | GroupBy


class DataviewQuery(Node, frozen=True):
    """Hold a whole query. Its rows come from the source, pass each clause in turn, and are shown by the columns."""

    type: QueryType
    shows_id: bool  # False after `WITHOUT ID`.
    columns: tuple[NamedExpression, ...]  # A `LIST` has at most one, a `CALENDAR` one, and a `TASK` none.
    source: Source | None  # None is the whole vault.
    clauses: tuple[Clause, ...]
    start: int
    end: int
