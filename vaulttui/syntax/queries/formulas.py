"""What an expression of a Base names."""

import re
from typing import Literal

from vaulttui.common.text import decode
from vaulttui.syntax.document import Extent, Reference, ReferenceKind, UseSubject
from vaulttui.syntax.links.patterns import wikilinks_in_text
from vaulttui.syntax.queries.expressions import (
    OTHER_LITERAL,
    Arguments,
    Chain,
    Expression,
    ExpressionParser,
    Identifier,
    Infix,
    Items,
    Member,
    Negation,
    StringLiteral,
    Subscript,
    strings_among,
)
from vaulttui.syntax.queries.references import Reading, role_of
from vaulttui.syntax.queries.tokens import NotAQuery
from vaulttui.syntax.quoted_text import QUOTE_WRAPPERS, Wrapped

_STRING = rb""""(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'"""
_TOKEN = re.compile(
    rb"\s*+(?:(?P<name>[A-Za-z_$\x80-\xff][\w$\x80-\xff]*+)"
    rb"|(?P<string>%b)" % _STRING + rb"|(?P<number>\d++(?:\.\d++)?(?:[eE][-+]?\d++)?)"
    rb"|(?P<mark>[<>!=]=|&&|\|\||[-+*/%<>!.,:()\[\]{}])"
    rb"|(?P<end>\Z))"
)
_REGEX = re.compile(rb"/(?:[^/\\\[\n]|\\.|\[(?:[^\]\\\n]|\\.)*+\])++/[a-z]*+")
# A function that names a file or a folder (group 1) with its first argument (group 2), or any other string.
_CALL_OR_STRING = re.compile(
    rb"\b(link|file|hasLink|image|inFolder)\(\s*(%b)\s*(?:\)|(?=,))|(?<!\\)(?:%b)" % (_STRING, _STRING)
)

_Value = Literal["this", "note", "file", "tag", "path", "folder", "name"]
_ROOTS: dict[str, _Value | None] = {"this": "this", "note": "note", "file": "file", "formula": None}
_OF_A_FILE: dict[str, _Value] = {
    "file": "file",
    "properties": "note",
    "path": "path",
    "folder": "folder",
    "name": "name",
    "basename": "name",
    "tags": "tag",
}
_SUBJECTS: dict[_Value | None, UseSubject] = {"path": "path", "folder": "folder", "name": "name", "tag": "tag"}
_TESTS: dict[str, Extent] = {
    "contains": "part",
    "containsAny": "part",
    "containsAll": "part",
    "startsWith": "start",
    "endsWith": "end",
}
_NAME_A_FILE = ("link", "file", "hasLink", "image", "inFolder")
_LIST_FUNCTIONS = {"filter": ("value", "index"), "map": ("value", "index"), "reduce": ("value", "index", "acc")}
_LITERALS = ("true", "false", "null")
RESERVED_IN_FORMULAS = (*_ROOTS, *_LITERALS, "value", "values", "index", "acc")


class _FormulaParser(ExpressionParser):
    tokens = _TOKEN
    operators = frozenset(b"&& || == != < <= > >= + - * / %".split())
    allows_space_in_chains = True

    def atom(self) -> Expression:
        if self.word == b"/" and (regex := _REGEX.match(self.text, self.start)):
            self.go_to(regex.end())
            return OTHER_LITERAL
        if self.skip(b"-") or self.skip(b"+"):
            return Items([self.nested(self.operand)])
        return super().atom()


def read_formula(text: bytes, *, selects: bool | None = None, given: tuple[str, ...] = ()) -> Reading:
    """For a filter, `selects` is whether the files that pass it are shown. `given` names are no properties."""
    try:
        expression = _FormulaParser(text).whole_expression()
    except NotAQuery:
        return read_calls(text, "mention")
    reader = _Reader(text, selects)
    reader.value(expression, given)
    return reader.found


def read_calls(text: bytes, kind: ReferenceKind) -> Reading:
    """For text that may be no expression: only the calls that plainly name a file or a folder."""
    found = Reading("bases")
    for match in _CALL_OR_STRING.finditer(text):
        if not match[1]:
            _note_mentions(found, _string(text, StringLiteral(*match.span())))
        elif link := _file_argument(found, match[1].decode(), _string(text, StringLiteral(*match.span(2)))):
            link.kind = kind
            link.start, link.end = match.span()
    return found


def _string(text: bytes, literal: StringLiteral) -> Wrapped:
    return Wrapped(text, literal.start + 1, literal.end - 1, QUOTE_WRAPPERS[text[literal.start]])


def _note_mentions(found: Reading, string: Wrapped) -> None:
    found.references += string.lift(wikilinks_in_text(string.text, 0, len(string.text), "mention"))


def _file_argument(found: Reading, function: str, argument: Wrapped) -> Reference | None:
    if function == "inFolder":
        return found.path("folder", argument)
    return found.link(argument, "formula")


class _Reader:
    def __init__(self, text: bytes, selects: bool | None) -> None:
        self.found = Reading("bases")
        self._text = text
        self._selects = selects

    def value(self, expression: Expression, given: tuple[str, ...]) -> _Value | None:
        match expression:
            case Identifier(name, start, end):
                if name in _ROOTS or name in given or name in _LITERALS:
                    return _ROOTS.get(name)
                self.found.name("property", name, start, end, spelling="bare")
                return _member_value("note", name)
            case Chain():
                return self._chain(expression, given)
            case Infix():
                self._infix(expression, given)
            case StringLiteral():
                _note_mentions(self.found, _string(self._text, expression))
            case Negation(operand):
                self._turn_around()
                self.value(operand, given)
                self._turn_around()
            case Items(items):
                for item in items:
                    self.value(item, given)
        return None

    def _turn_around(self) -> None:
        if self._selects is not None:
            self._selects = not self._selects

    def _chain(self, chain: Chain, given: tuple[str, ...]) -> _Value | None:
        root, steps = chain
        value = None
        if isinstance(root, Identifier) and isinstance(steps[0], Arguments):
            steps = [Member(*root), *steps]  # A function is as a method of nothing.
        else:
            value = self.value(root, given)
        for before, step, after in zip([None, *steps], steps, [*steps[1:], None], strict=False):
            if isinstance(step, Member) and isinstance(after, Arguments):
                receiver = root if before is None else OTHER_LITERAL
                value = self._call(value, receiver, step, after, given)
            elif isinstance(step, Member):
                if _is_property(value, step.text):
                    self.found.name("property", *step, spelling="member")
                value = _member_value(value, step.text)
            elif isinstance(step, Subscript):
                value = self._subscript(value, step.inner, given)
            elif not isinstance(before, Member):
                value = self.value(Items(step.items), given)
        return value

    def _subscript(self, owner: _Value | None, index: Expression, given: tuple[str, ...]) -> _Value | None:
        if not isinstance(index, StringLiteral):
            self.value(index, given)
            return owner
        key = _string(self._text, index)
        if _is_property(owner, decode(key.text)):
            self.found.use("property", key)
        return _member_value(owner, decode(key.text))

    def _call(
        self, owner: _Value | None, receiver: Expression, function: Member, call: Arguments, given: tuple[str, ...]
    ) -> _Value | None:
        name, arguments = function.text, call.items
        if name in _NAME_A_FILE and arguments and isinstance(arguments[0], StringLiteral):
            self._name_a_file(function, arguments[0], call)
            arguments = arguments[1:]
        given += _LIST_FUNCTIONS.get(name, ())
        values = [self.value(argument, given) for argument in arguments]
        if name == "hasTag":
            self._compare("tag", "nested", Items(arguments))
        elif name == "hasProperty":
            for key in strings_among(Items(arguments)):
                self.found.use("property", _string(self._text, key))
        elif name in _TESTS and values:
            self._compare(owner, _TESTS[name], Items(arguments))
            if not isinstance(receiver, StringLiteral):  # As in `["a", "b"].contains(file.folder)`.
                self._compare(values[0], "whole", receiver)
        elif name in ("file", "asFile"):
            return "file"
        elif name == "list" and values:
            return values[0]
        return None

    def _name_a_file(self, function: Member, argument: StringLiteral, call: Arguments) -> None:
        if link := _file_argument(self.found, function.text, _string(self._text, argument)):
            link.start = function.end - len(function.text)
            link.end = call.end if len(call.items) == 1 else argument.end
            if link.form == "folder" and self._selects:
                link.role = "selects below"

    def _infix(self, infix: Infix, given: tuple[str, ...]) -> None:
        values = [self.value(operand, given) for operand in infix.operands]
        for index, is_equal in infix.equalities():
            self._compare(values[index], "whole", infix.operands[index + 1], holds=is_equal)
            self._compare(values[index + 1], "whole", infix.operands[index], holds=is_equal)

    def _compare(self, value: _Value | None, extent: Extent, other: Expression, *, holds: bool = True) -> None:
        if value not in _SUBJECTS:
            return
        if value == "tag" and extent == "part":
            extent = "nested"
        for literal in strings_among(other):
            text, role = _string(self._text, literal), role_of(self._selects == holds)
            self.found.comparison(_SUBJECTS[value], extent, text, any_case=extent != "whole", role=role)


def _is_property(owner: _Value | None, key: str) -> bool:
    return owner == "note" or (owner == "this" and key not in _ROOTS)


def _member_value(owner: _Value | None, key: str) -> _Value | None:
    if owner == "file":
        return _OF_A_FILE.get(key)
    if owner == "this" and key in _ROOTS:
        return _ROOTS[key]
    if owner in ("this", "note") and key.lower() == "tags":
        return "tag"
    return None
