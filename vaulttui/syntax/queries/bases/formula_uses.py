"""Find the files, folders, tags and properties that an expression of a Base names."""

import re
from collections.abc import Sequence
from typing import Literal

from vaulttui.syntax.document import Extent, Reference, ReferenceKind, UseSubject
from vaulttui.syntax.links.patterns import wikilinks_in_text
from vaulttui.syntax.queries.bases.parser import STRING_PATTERN, parse_formula, unquote_string
from vaulttui.syntax.queries.expressions import (
    BinaryOperations,
    Call,
    Chain,
    Expression,
    Identifier,
    ListLiteral,
    Member,
    ObjectLiteral,
    StringLiteral,
    Subscript,
    UnaryOperation,
    string_literals_in,
)
from vaulttui.syntax.queries.found_names import FoundNames, selection_role
from vaulttui.syntax.queries.operations import EqualityTest, operands_and_tests
from vaulttui.syntax.queries.tokens import NotAQuery
from vaulttui.syntax.quoted_text import QuotedText

# A function that names a file or a folder with its first argument, or any other string.
_CALL_OR_STRING = re.compile(
    rb"\b(?P<function>link|file|hasLink|image|inFolder)\(\s*(?P<argument>%b)\s*(?:\)|(?=,))|(?<!\\)(?:%b)"
    % (STRING_PATTERN, STRING_PATTERN)
)

# What an expression gives, as far as can be told: something with members, or something that a string is compared with.
_ValueType = Literal["this", "note", "file", "tag", "path", "folder", "name"]
_ROOTS: dict[str, _ValueType | None] = {"this": "this", "note": "note", "file": "file", "formula": None}
_FILE_MEMBERS: dict[str, _ValueType] = {
    "file": "file",
    "properties": "note",
    "path": "path",
    "folder": "folder",
    "name": "name",
    "basename": "name",
    "tags": "tag",
}
_SUBJECTS: dict[_ValueType | None, UseSubject] = {"path": "path", "folder": "folder", "name": "name", "tag": "tag"}
_TEXT_TESTS: dict[str, Extent] = {
    "contains": "part",
    "containsAny": "part",
    "containsAll": "part",
    "startsWith": "start",
    "endsWith": "end",
}
_FILE_FUNCTIONS = ("link", "file", "hasLink", "image", "inFolder")
_VARIABLES_OF_LIST_FUNCTIONS = {
    "filter": ("value", "index"),
    "map": ("value", "index"),
    "reduce": ("value", "index", "acc"),
}
RESERVED_IN_FORMULAS = (*_ROOTS, "true", "false", "null", "value", "values", "index", "acc")


def read_formula(text: bytes, *, selects: bool | None = None, variables: tuple[str, ...] = ()) -> FoundNames:
    """Find what one expression names.

    For a filter, `selects` is whether the files that pass it are shown. `variables` are names that are no properties.
    """
    try:
        expression = parse_formula(text)
    except NotAQuery:
        return read_calls(text, "mention")
    finder = _NameFinder(text, selects)
    finder.visit(expression, variables)
    return finder.found


def read_calls(text: bytes, kind: ReferenceKind) -> FoundNames:
    """Find the calls that plainly name a file or a folder, in text that may be no expression."""
    found = FoundNames("bases")
    for match in _CALL_OR_STRING.finditer(text):
        if not match["function"]:
            _add_mentions(found, unquote_string(text, *match.span()))
            continue
        argument = unquote_string(text, *match.span("argument"))
        if link := _add_file_argument(found, match["function"].decode(), argument):
            link.kind = kind
            link.start, link.end = match.span()
    return found


def _add_mentions(found: FoundNames, string: QuotedText) -> None:
    """Record each wikilink inside a string as a mention."""
    found.references += string.map_to_source(wikilinks_in_text(string.text, 0, len(string.text), "mention"))


def _add_file_argument(found: FoundNames, function: str, argument: QuotedText) -> Reference | None:
    """Record the folder that `inFolder` is given, or the file that another function is."""
    if function == "inFolder":
        return found.add_path("folder", argument)
    return found.add_link(argument, "formula")


class _NameFinder:
    """Walk a formula's tree and record in `found` what it names. Visiting an expression returns its type, if known."""

    def __init__(self, text: bytes, selects: bool | None) -> None:
        self.found = FoundNames("bases")
        self._text = text
        self._selects = selects

    def _unquote(self, literal: StringLiteral) -> QuotedText:
        """Decode a string literal of the formula, keeping the way back to its offsets."""
        return unquote_string(self._text, literal.start, literal.end)

    def visit(self, expression: Expression, variables: tuple[str, ...]) -> _ValueType | None:
        """Record the files, tags and properties that an expression names, and return its type if that is known.

        `variables` are the local names, such as `value`, that are no properties there.
        """
        match expression:
            case Identifier(name, start, end):
                if name in _ROOTS or name in variables:
                    return _ROOTS.get(name)
                self.found.add_bare_use("property", name, start, end, spelling="bare")
                return _member_type("note", name)
            case Chain():
                return self._visit_chain(expression, variables)
            case BinaryOperations():
                self._visit_operations(expression, variables)
            case StringLiteral():
                _add_mentions(self.found, self._unquote(expression))
            case UnaryOperation("!", operand):
                self._negate_selection()
                self.visit(operand, variables)
                self._negate_selection()
            case UnaryOperation(_, operand):
                self.visit(operand, variables)
            case ListLiteral(items):
                self._visit_each(items, variables)
            case ObjectLiteral(entries):
                self._visit_each([entry.value for entry in entries], variables)
        return None

    def _visit_each(self, expressions: Sequence[Expression], variables: tuple[str, ...]) -> list[_ValueType | None]:
        """Record what each expression names, and list their types, with None for an unknown one."""
        return [self.visit(expression, variables) for expression in expressions]

    def _negate_selection(self) -> None:
        """Flip whether a passed test means that the filter shows the file, on entering or leaving a `!`."""
        if self._selects is not None:
            self._selects = not self._selects

    def _visit_chain(self, chain: Chain, variables: tuple[str, ...]) -> _ValueType | None:
        """Record the properties and files that a chain such as `note.cone.round()` names, and return its type."""
        root, steps = chain.root, chain.steps
        value_type = None
        if isinstance(root, Identifier) and isinstance(steps[0], Call):
            steps = (Member(root.text, root.start, root.end), *steps)  # Treat a function as a method of nothing.
        else:
            value_type = self.visit(root, variables)
        for before, step, after in zip([None, *steps], steps, [*steps[1:], None], strict=False):
            if isinstance(step, Member) and isinstance(after, Call):
                receiver = root if before is None else None
                value_type = self._visit_call(value_type, receiver, step, after, variables)
            elif isinstance(step, Member):
                if _is_property(value_type, step.name):
                    self.found.add_bare_use("property", step.name, step.start, step.end, spelling="member")
                value_type = _member_type(value_type, step.name)
            elif isinstance(step, Subscript):
                value_type = self._visit_subscript(value_type, step.index, variables)
            elif not isinstance(before, Member):
                self._visit_each(step.arguments, variables)
                value_type = None
        return value_type

    def _visit_subscript(
        self, owner: _ValueType | None, index: Expression, variables: tuple[str, ...]
    ) -> _ValueType | None:
        """Record the property that `owner["key"]` names, or what another index does. Return the result's type."""
        if not isinstance(index, StringLiteral):
            self.visit(index, variables)
            return owner
        if _is_property(owner, index.value):
            self.found.add_use("property", self._unquote(index))
        return _member_type(owner, index.value)

    def _visit_call(
        self,
        owner: _ValueType | None,
        receiver: Expression | None,
        function: Member,
        call: Call,
        variables: tuple[str, ...],
    ) -> _ValueType | None:
        """Record the files, tags and properties that a call names, and return the type of its result.

        `owner` is the type of the value that it is called on, and `receiver` that value if it starts the chain.
        """
        name, arguments = function.name, call.arguments
        if name in _FILE_FUNCTIONS and arguments and isinstance(arguments[0], StringLiteral):
            self._add_file_call(function, arguments[0], call)
            arguments = arguments[1:]
        argument_types = self._visit_each(arguments, variables + _VARIABLES_OF_LIST_FUNCTIONS.get(name, ()))
        strings = [argument for argument in arguments if isinstance(argument, StringLiteral)]
        if name == "hasTag":
            self._add_comparisons("tag", "nested", strings)
        elif name == "hasProperty":
            for key in strings:
                self.found.add_use("property", self._unquote(key))
        elif name in _TEXT_TESTS and arguments:
            self._add_comparisons(owner, _TEXT_TESTS[name], strings)
            if receiver and not isinstance(receiver, StringLiteral):  # As in `["a", "b"].contains(file.folder)`.
                self._add_comparisons(argument_types[0], "whole", string_literals_in(receiver))
        elif name in ("file", "asFile"):
            return "file"
        elif name == "list" and arguments:
            return argument_types[0]
        return None

    def _add_file_call(self, function: Member, argument: StringLiteral, call: Call) -> None:
        """Record a call such as `link("Kiln")` as a reference that starts at the function's name."""
        if link := _add_file_argument(self.found, function.name, self._unquote(argument)):
            link.start = function.end - len(function.name)
            link.end = call.end if len(call.arguments) == 1 else argument.end
            if link.form == "folder" and self._selects:
                link.role = "selects below"

    def _visit_operations(self, operations: BinaryOperations, variables: tuple[str, ...]) -> None:
        """Record what the operands name, and each string that `==` or `!=` compares with a path, name or tag."""
        for part in operands_and_tests(operations):
            if isinstance(part, EqualityTest):
                left_type, right_type = self.visit(part.left, variables), self.visit(part.right, variables)
                self._add_comparisons(left_type, "whole", string_literals_in(part.right), must_match=part.is_equal)
                self._add_comparisons(right_type, "whole", string_literals_in(part.left), must_match=part.is_equal)
            else:
                self.visit(part, variables)

    def _add_comparisons(
        self, value_type: _ValueType | None, extent: Extent, strings: list[StringLiteral], *, must_match: bool = True
    ) -> None:
        """Record the strings, if what they are compared with is a path, a name or a tag."""
        if value_type not in _SUBJECTS:
            return
        if value_type == "tag" and extent == "part":
            extent = "nested"
        role = selection_role(self._selects == must_match)
        for literal in strings:
            text = self._unquote(literal)
            self.found.add_comparison(_SUBJECTS[value_type], extent, text, any_case=extent != "whole", role=role)


def _is_property(owner: _ValueType | None, key: str) -> bool:
    """Tell whether `owner.key` is a note's own property."""
    return owner == "note" or (owner == "this" and key not in _ROOTS)


def _member_type(owner: _ValueType | None, key: str) -> _ValueType | None:
    """Infer the type of `owner.key`."""
    if owner == "file":
        return _FILE_MEMBERS.get(key)
    if owner == "this" and key in _ROOTS:
        return _ROOTS[key]
    if owner in ("this", "note") and key.lower() == "tags":
        return "tag"
    return None
