"""Parse the expression of a Base's filter, formula or summary. Text that does not parse raises `NotAQuery`."""

import re
from typing import ClassVar

from vaulttui.common.text import decode
from vaulttui.syntax.queries.expression_parser import SHARED_OPERATORS, ExpressionParser, precedence_table
from vaulttui.syntax.queries.expressions import (
    BinarySymbol,
    BooleanLiteral,
    Expression,
    NullLiteral,
    RegexLiteral,
    UnarySymbol,
)
from vaulttui.syntax.quoted_text import QUOTE_WRAPPERS, QuotedText

STRING_PATTERN = rb""""(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'"""
_TOKEN = re.compile(
    rb"\s*+(?:(?P<name>[A-Za-z_$\x80-\xff][\w$\x80-\xff]*+)"
    + rb"|(?P<string>%b)" % STRING_PATTERN
    + rb"|(?P<number>\d++(?:\.\d++)?(?:[eE][-+]?\d++)?)"
    + rb"|(?P<mark>[<>!=]=|&&|\|\||[-+*/%<>!.,:()\[\]{}])"
    + rb"|(?P<end>\Z))"
)
_REGEX = re.compile(rb"/(?P<pattern>(?:[^/\\\[\n]|\\.|\[(?:[^\]\\\n]|\\.)*+\])++)/(?P<flags>[a-z]*+)")
_OWN_OPERATORS: dict[bytes, BinarySymbol] = {b"||": "or", b"&&": "and", b"==": "=="}


def parse_formula(text: bytes) -> Expression:
    """Parse one expression. Bases has no literals for dates, durations and links: those are calls on strings."""
    parser = _FormulaParser(text)
    return parser.parse_to_end(parser.parse_expression)


def unquote_string(text: bytes, start: int, end: int) -> QuotedText:
    """Decode the formula's string whose span, with its single or double quotes, is given."""
    return QuotedText(text, start + 1, end - 1, QUOTE_WRAPPERS[text[start]])


class _FormulaParser(ExpressionParser):
    tokens = _TOKEN
    binary_operators = SHARED_OPERATORS | _OWN_OPERATORS
    unary_operators: ClassVar[dict[bytes, UnarySymbol]] = {b"!": "!", b"-": "-", b"+": "+"}
    # Obsidian publishes no precedence. This is JavaScript's, which its manual says that Bases functions follow.
    precedence = precedence_table(("or",), ("and",), ("==", "!="), ("<", "<=", ">", ">="), ("+", "-"), ("*", "/", "%"))
    allows_space_in_chains = True
    unquote = staticmethod(unquote_string)

    def parse_atom(self) -> Expression:
        """Parse one simple value of a formula: a `/regex/`, `null`, a boolean, or what Dataview has too."""
        word, start, end = self.word, self.start, self.end
        if word == b"/" and (regex := _REGEX.match(self.text, start)):
            self.go_to(regex.end())
            return RegexLiteral(decode(regex["pattern"]), regex["flags"].decode(), start, regex.end())
        if word == b"null":
            self.advance()
            return NullLiteral(start, end)
        if word in (b"true", b"false"):
            self.advance()
            return BooleanLiteral(word == b"true", start, end)
        return super().parse_atom()
