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
        match expression := pending.pop():
            case BinaryOperations([left, right], [operator]) if operator.symbol in ("==", "!="):
                yield EqualityTest(left, right, operator.symbol == "==")
            case BinaryOperations(operands):
                pending += reversed(operands)
            case _:
                yield expression
