"""An expression's tree keeps every literal, operator and span, in Dataview and in Bases."""

import pytest

from tests.syntax.queries.trees import RandomExpressions, nodes_in, without_spans
from vaulttui.syntax.queries.bases.formula_uses import read_formula
from vaulttui.syntax.queries.bases.parser import parse_formula
from vaulttui.syntax.queries.dataview.parser import parse_expression
from vaulttui.syntax.queries.dataview.uses import read_inline_dataview
from vaulttui.syntax.queries.expressions import (
    BinaryOperations,
    BooleanLiteral,
    Call,
    Chain,
    DateLiteral,
    DurationLiteral,
    DurationPart,
    Expression,
    Identifier,
    Lambda,
    LinkLiteral,
    ListLiteral,
    Member,
    NullLiteral,
    NumberLiteral,
    ObjectEntry,
    ObjectLiteral,
    Operator,
    RegexLiteral,
    RelativeDateLiteral,
    StringLiteral,
    Subscript,
    UnaryOperation,
)
from vaulttui.syntax.queries.tokens import MAX_QUERY_DEPTH, NotAQuery

PARSERS = {"dataview": parse_expression, "bases": parse_formula}
READERS = {"dataview": read_inline_dataview, "bases": read_formula}


def parse(language, text):
    return PARSERS[language](text.encode())


@pytest.mark.parametrize(
    ("language", "text", "kind", "fields"),
    [
        ("dataview", "-12.50", NumberLiteral, [-12.5]),
        ("dataview", "True", BooleanLiteral, [True]),
        ("dataview", "false", BooleanLiteral, [False]),
        ("dataview", "null", NullLiteral, []),
        ("dataview", r'"흙 \"a\" \\ \d\n"', StringLiteral, [r'흙 "a" \ \d\n']),
        ("dataview", "[[Kiln#Top]]", LinkLiteral, ["Kiln#Top", None, False]),
        ("dataview", r"![[a\|b|c|d]]", LinkLiteral, ["a|b", "c|d", True]),
        ("dataview", "date(2026-06)", DateLiteral, [2026, 6, 1, 0, 0, 0, 0, None]),
        ("dataview", "date( 2026-06-10T09:05 )", DateLiteral, [2026, 6, 10, 9, 5, 0, 0, None]),
        ("dataview", "date(2026-06-10T09:05:07.250-03:30)", DateLiteral, [2026, 6, 10, 9, 5, 7, 250, "UTC-03:30"]),
        ("dataview", "date(2026-06-10T09:05:07Z)", DateLiteral, [2026, 6, 10, 9, 5, 7, 0, "UTC"]),
        ("dataview", "date(2026-06-10T09:05:07[Asia/Seoul])", DateLiteral, [2026, 6, 10, 9, 5, 7, 0, "Asia/Seoul"]),
        ("dataview", "date(today)", RelativeDateLiteral, ["today"]),
        ("dataview", "date(eom)", RelativeDateLiteral, ["end-of-month"]),
        ("dataview", "dur(1.5 mo)", DurationLiteral, [(DurationPart(1.5, "months"),)]),
        ("dataview", "dur(4hr2m)", DurationLiteral, [(DurationPart(4, "hours"), DurationPart(2, "minutes"))]),
        ("dataview", "dur(1 day, -2 s)", DurationLiteral, [(DurationPart(1, "days"), DurationPart(-2, "seconds"))]),
        ("dataview", "a-1", Identifier, ["a-1"]),
        ("bases", "1.5e3", NumberLiteral, [1500]),
        ("bases", "true", BooleanLiteral, [True]),
        ("bases", "True", Identifier, ["True"]),
        ("bases", "null", NullLiteral, []),
        ("bases", r"'it\'s\n\u00e9'", StringLiteral, ["it's\né"]),
        ("bases", r"/[/']\/\d/gi", RegexLiteral, [r"[/']\/\d", "gi"]),
    ],
)
def test_a_literal_keeps_its_value(language, text, kind, fields):
    assert parse(language, text) == kind(*fields, 0, len(text.encode()))


@pytest.mark.parametrize("text", ["date(due)", 'date("2026-06-10")', "date(2026-13)", 'dur("1 day")', "dur(1)"])
def test_any_other_date_or_duration_is_a_call(text):
    root = parse("dataview", text).root
    assert root.text == text.partition("(")[0]


@pytest.mark.parametrize("language", PARSERS)
def test_spans_count_bytes_and_take_in_an_operands_parentheses(language):
    difference = BinaryOperations((Identifier("흙", 1, 4), NumberLiteral(1, 7, 8)), (Operator("-", 5, 6),), 1, 8)
    steps = (
        Member("b", 14, 16),
        Subscript(NumberLiteral(0, 17, 18), 16, 19),
        Call(
            (
                ListLiteral((), 20, 22),
                ObjectLiteral((ObjectEntry(Identifier("k", 25, 26), NullLiteral(28, 32)),), 24, 33),
            ),
            19,
            34,
        ),
    )
    negation = UnaryOperation("!", Chain(Identifier("a", 13, 14), steps, 13, 34), 12, 34)
    assert parse(language, "(흙 - 1) * !a.b[0]([], {k: null})") == BinaryOperations(
        (difference, negation), (Operator("*", 10, 11),), 0, 34
    )


def test_a_lambda_takes_all_that_follows_its_arrow():
    body = BinaryOperations((Identifier("a", 10, 11), Identifier("b", 15, 16)), (Operator("or", 12, 14),), 10, 16)
    parameters = (Identifier("a", 1, 2), Identifier("b", 4, 5))
    assert parse("dataview", "(a, b) => a OR b") == Lambda(parameters, body, 0, 16)


def parenthesized(node):
    """Write a tree of names and operators with every operation in parentheses."""
    match node:
        case BinaryOperations([first, *others], operators):
            text = parenthesized(first)
            for operator, operand in zip(operators, others, strict=True):
                text = f"({text} {operator.symbol} {parenthesized(operand)})"
            return text
        case UnaryOperation(symbol, operand):
            return f"({symbol}{parenthesized(operand)})"
    return node.text


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("dataview", "a OR b AND c", "((a or b) and c)"),
        ("dataview", "a & b | c", "((a and b) or c)"),
        ("dataview", "a = b < c", "((a == b) < c)"),
        ("dataview", "a - b - c", "((a - b) - c)"),
        ("dataview", "a - (b - c)", "(a - (b - c))"),
        ("dataview", "!a = b", "((!a) == b)"),
        ("dataview", "a or b >= c + d * e % f", "(a or (b >= (c + ((d * e) % f))))"),
        ("dataview", "a / b + c != d and e", "((((a / b) + c) != d) and e)"),
        ("bases", "a || b && c", "(a or (b and c))"),
        ("bases", "a == b < c", "(a == (b < c))"),
        ("bases", "a / b / c", "((a / b) / c)"),
        ("bases", "-a * b - -c", "(((-a) * b) - (-c))"),
        ("bases", "!a == b && c <= d + e % f", "(((!a) == b) and (c <= (d + (e % f))))"),
    ],
)
def test_operators_group_by_the_languages_precedence(language, text, expected):
    assert parenthesized(parse(language, text)) == expected


@pytest.mark.parametrize(
    ("language", "text", "offset"),
    [
        ("dataview", "a == b", 3),
        ("dataview", "-a", 0),
        ("dataview", "a +", 3),
        ("dataview", "dur(1 day,)", 6),
        ("bases", "a = b", 2),
        ("bases", "a and b", 2),
        ("bases", "[1, 2", 5),
    ],
)
def test_an_error_says_where_it_is(language, text, offset):
    with pytest.raises(NotAQuery) as error:
        parse(language, text)
    assert error.value.offset == offset


@pytest.mark.parametrize("language", PARSERS)
@pytest.mark.parametrize("seed", range(4))
def test_a_tree_that_is_written_out_parses_back_with_true_spans(language, seed):
    expressions = RandomExpressions(language, seed)
    for _ in range(50):
        tree = expressions.tree(depth=4)
        text = expressions.write(tree).encode()
        parsed = PARSERS[language](text)
        assert without_spans(parsed) == tree, text
        for node in nodes_in(parsed):
            if isinstance(node, Expression):
                assert without_spans(PARSERS[language](text[node.start : node.end])) == without_spans(node), text


@pytest.mark.parametrize(("language", "unit"), [("dataview", "x * 2 + 1 = 3 or "), ("bases", "x * 2 + 1 == 3 || ")])
def test_a_long_run_of_operators_makes_a_shallow_tree(language, unit):
    text = unit * 2000 + "x"
    assert len(parse(language, text).operands) == len(READERS[language](text.encode()).uses) == 2001


@pytest.mark.parametrize(
    ("language", "opening"), [("dataview", "1 or 1 = 1 + 1 * f("), ("bases", "1 || 1 && 1 == 1 < 1 + 1 * f(")]
)
def test_the_deepest_tree_within_the_limit_can_be_read(language, opening):
    def nested(depth):
        return opening * depth + "x" + ")" * depth

    assert [use.text for use in READERS[language](nested(MAX_QUERY_DEPTH).encode()).uses] == ["x"]
    with pytest.raises(NotAQuery, match="deeper than the limit"):
        parse(language, nested(MAX_QUERY_DEPTH + 1))


@pytest.mark.parametrize(("language", "prefix"), [("dataview", "!"), ("dataview", "() => "), ("bases", "-")])
def test_prefixes_count_as_nesting(language, prefix):
    with pytest.raises(NotAQuery, match="deeper than the limit"):
        parse(language, prefix * 5000 + "x")
