"""A Dataview query's tree keeps its type, columns, source and clauses."""

import pytest

from vaulttui.syntax.queries.dataview.parser import parse_query, parse_source
from vaulttui.syntax.queries.dataview.tree import (
    CombinedSources,
    CsvSource,
    DataviewQuery,
    Flatten,
    GroupBy,
    Limit,
    LinkSource,
    NamedExpression,
    NegatedSource,
    PathSource,
    Sort,
    SortKey,
    TagSource,
    Where,
)
from vaulttui.syntax.queries.dataview.uses import read_dataview
from vaulttui.syntax.queries.expressions import (
    BinaryOperations,
    Identifier,
    LinkLiteral,
    NumberLiteral,
    Operator,
    StringLiteral,
)
from vaulttui.syntax.queries.tokens import NotAQuery


@pytest.mark.parametrize("number", [1, 9])
def test_a_condition_keeps_its_operator_and_its_number(number):
    condition = BinaryOperations(
        (Identifier("x", 11, 12), NumberLiteral(number, 15, 16)), (Operator(">", 13, 14),), 11, 16
    )
    expected = DataviewQuery("list", True, (), None, (Where(condition, 5, 16),), 0, 16)
    assert parse_query(b"LIST WHERE x > %d" % number) == expected


def test_clauses_keep_their_order_directions_and_aliases():
    query = parse_query(b'TASK FLATTEN a AS "b c" LIMIT 5 // Why.\nGROUP BY d SORT e DESC, f, g ascending')
    keys = (
        SortKey(Identifier("e", 56, 57), True, 56, 62),
        SortKey(Identifier("f", 64, 65), False, 64, 65),
        SortKey(Identifier("g", 67, 68), False, 67, 78),
    )
    assert query.clauses == (
        Flatten(NamedExpression(Identifier("a", 13, 14), StringLiteral("b c", 18, 23), "b c", 13, 23), 5, 23),
        Limit(NumberLiteral(5, 30, 31), 24, 31),
        GroupBy(NamedExpression(Identifier("d", 49, 50), None, "d", 49, 50), 40, 50),
        Sort(keys, 51, 78),
    )


@pytest.mark.parametrize(
    ("text", "query_type", "shows_id", "names"),
    [
        (b"table", "table", True, []),
        (b'TABLE WITHOUT ID a AS b, (c + 1), d as "E f"', "table", False, ["b", "(c + 1)", "E f"]),
        (b"TABLE a +\r\n  b FROM #c", "table", True, ["a +b"]),
        (b"LIST without id file.name", "list", False, ["file.name"]),
        (b"// Open ones.\nTASK", "task", True, []),
        (b"CALENDAR file.day", "calendar", True, ["file.day"]),
    ],
)
def test_a_header_keeps_its_type_and_the_names_of_its_columns(text, query_type, shows_id, names):
    query = parse_query(text)
    assert (query.type, query.shows_id, [column.name for column in query.columns]) == (query_type, shows_id, names)


def test_sources_combine_from_left_to_right_unless_in_parentheses():
    links = (
        LinkSource(LinkLiteral("c", None, False, 16, 21), "incoming", 16, 21),
        LinkSource(LinkLiteral("d", None, False, 33, 38), "outgoing", 24, 39),
    )
    sources = (
        PathSource(StringLiteral("a", 0, 3), 0, 3),
        TagSource("#b", 7, 9),
        NegatedSource(CombinedSources(links, (Operator("or", 22, 23),), 16, 39), 14, 40),
    )
    operators = (Operator("or", 4, 6), Operator("and", 10, 13))
    assert parse_source(b'"a" or #b AND -([[c]] | outgoing([[d]]))') == CombinedSources(sources, operators, 0, 40)
    assert parse_query(b'LIST FROM csv("a.csv")').source == CsvSource(StringLiteral("a.csv", 14, 21), 10, 22)


def test_a_long_run_of_sources_is_no_nesting():
    assert len(read_dataview(b"LIST FROM " + b"#a or " * 3000 + b"#a").uses) == 3001


@pytest.mark.parametrize("text", [b"", b"LIST a AS b", b"LIST a, b", b"TASK WITHOUT ID", b"CALENDAR", b"LIST FROM a"])
def test_what_dataview_refuses_is_refused(text):
    with pytest.raises(NotAQuery):
        parse_query(text)
