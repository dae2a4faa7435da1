"""Walk nested binary operations, for the readers that find what an expression names."""

from collections.abc import Iterator
from typing import NamedTuple

from vaulttui.syntax.queries.expressions import BinaryOperations, Expression


class EqualityTest(NamedTuple):
    """Describe `left == right` or, if `is_equal` is false, `left != right`."""

    left: Expression
    right: Expression
    is_equal: bool


def operands_and_tests(operations: BinaryOperations) -> Iterator[Expression | EqualityTest]:
    """Yield the operands at every level of precedence, in order. Two that are tested for equality come as one test.

    It does not recurse, so a reader's stack does not grow with the levels of precedence.
    """
    pending: list[Expression] = [operations]
    while pending:
        expression = pending.pop()
        if not isinstance(expression, BinaryOperations):
            yield expression
        elif len(expression.operators) == 1 and (symbol := expression.operators[0].symbol) in ("==", "!="):
            left, right = expression.operands
            yield EqualityTest(left, right, symbol == "==")
        else:
            pending += reversed(expression.operands)
