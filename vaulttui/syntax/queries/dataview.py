"""What a Dataview query names."""

from collections import ChainMap
from typing import Literal

from vaulttui.common.text import decode
from vaulttui.syntax.document import Extent, UseSubject
from vaulttui.syntax.queries.dataview_grammar import Clause, DataviewParser, SourceTerm
from vaulttui.syntax.queries.expressions import (
    Arguments,
    Chain,
    Expression,
    Identifier,
    Infix,
    Items,
    Lambda,
    LinkLiteral,
    Member,
    Negation,
    StringLiteral,
    Subscript,
    strings_among,
)
from vaulttui.syntax.queries.references import Reading, role_of
from vaulttui.syntax.quoted_text import Wrapped

# What an expression gives, as far as can be told: something with members, or something that a string is compared with.
_Value = Literal[
    "row", "page", "task", "file", "frontmatter", "meta", "tags", "tag", "path", "folder", "name", "heading"
]
_Locals = ChainMap[str, _Value | None]

_OF_A_FILE: dict[str, _Value] = {
    "path": "path",
    "folder": "folder",
    "name": "name",
    "tags": "tags",  # With the tags above each.
    "etags": "tag",
    "frontmatter": "frontmatter",
    "link": "page",
    "inlinks": "page",
    "outlinks": "page",
    "tasks": "task",
    "lists": "task",
}
_OF_A_LINK: dict[str, _Value] = {"path": "path", "subpath": "heading"}
_OF_A_TASK: dict[str, _Value] = {"path": "path", "tags": "tag", "children": "task", "subtasks": "task"}
# What Dataview itself gives each task. Its dates are not here, since inline fields of their names set them.
_TASK_FIELD_NAMES = (
    "annotated blockId checked children completed fullyCompleted header line lineCount link list outlinks parent "
    "path position real section status subtasks symbol tags task text visual"
)
_TASK_FIELDS = frozenset(_TASK_FIELD_NAMES.split())
_SUBJECTS: dict[_Value | None, UseSubject] = {
    "path": "path",
    "folder": "folder",
    "name": "name",
    "heading": "heading",
    "tags": "tag",
    "tag": "tag",
}
_TESTS: dict[str, Extent] = {
    "contains": "part",
    "icontains": "part",
    "econtains": "part",  # Whole for a list's items, but not within a string.
    "containsword": "part",
    "startswith": "start",
    "endswith": "end",
}
_KEEP_THEIR_VALUE = ("filter", "sort", "reverse", "unique", "nonnull", "flat", "slice", "list", "default", "string")


def read_dataview(text: bytes) -> Reading:
    query = DataviewParser(text).query()
    reader = _Reader(text, lists_tasks=query.lists_tasks)
    reader.sources(query.sources)
    for clause in query.clauses:
        reader.clause(clause)
    return reader.found


def read_inline_dataview(text: bytes) -> Reading:
    reader = _Reader(text)
    reader.value(DataviewParser(text).whole_expression(), ChainMap())
    return reader.found


def read_dataview_source(text: bytes) -> Reading:
    reader = _Reader(text)
    reader.sources(DataviewParser(text).whole_source())
    return reader.found


class _Reader:
    def __init__(self, text: bytes, *, lists_tasks: bool = False) -> None:
        self.found = Reading("dataview")
        self._text = text
        self._lists_tasks = lists_tasks
        self._made: dict[str, _Value | None] = {}  # By the clauses so far.
        self._is_in_where = False
        self._is_positive = True

    def _string(self, literal: StringLiteral | SourceTerm) -> Wrapped:
        return Wrapped(self._text, literal.start + 1, literal.end - 1, "phrase")

    def sources(self, terms: list[SourceTerm]) -> None:
        for term in terms:
            role = role_of(term.is_positive)
            if term.kind == "path":
                self.found.path("source", self._string(term), role)
            elif term.kind == "csv":
                self.found.data_file(self._string(term))
            elif term.kind == "link":
                self.found.link(Wrapped(self._text, term.start, term.end))
            else:
                tag = Wrapped(self._text, term.start, term.end)
                self.found.comparison("tag", "nested", tag, any_case=True, role=role)

    def clause(self, clause: Clause) -> None:
        self._is_in_where = clause.keyword == b"where"
        uses_before = len(self.found.uses)
        value = self.value(clause.expression, ChainMap())
        if clause.keyword not in (b"flatten", b"group"):
            return
        if clause.keyword == b"group":
            self._made |= {"key": value, "rows": "row"}
        if isinstance(clause.title, StringLiteral):
            self._made[decode(self._string(clause.title).text)] = value
        elif clause.title:
            self._made[clause.title.text] = value
        elif isinstance(clause.expression, Identifier):
            for use in self.found.uses[uses_before:]:
                use.spelling = "grouping"

    def value(self, expression: Expression, bound: _Locals) -> _Value | None:
        """Notes what the expression names. `bound` holds the parameters of the lambdas around it."""
        match expression:
            case Identifier():
                return self._variable(expression, bound)
            case Chain():
                return self._chain(expression, bound)
            case Infix():
                self._infix(expression, bound)
            case LinkLiteral(start, end):
                self.found.link(Wrapped(self._text, start, end))
                return "page"
            case Negation(operand):
                self._is_positive = not self._is_positive
                self.value(operand, bound)
                self._is_positive = not self._is_positive
            case Items(items):
                for item in items:
                    self.value(item, bound)
            case Lambda():
                self._lambda(expression, bound, None)
        return None

    def _lambda(self, function: Lambda, bound: _Locals, item: _Value | None) -> None:
        own = {parameter.text: item for parameter in function.parameters}
        self.value(function.body, bound.new_child(own))

    def _variable(self, name: Identifier, bound: _Locals) -> _Value | None:
        if name.text in bound:
            return bound[name.text]
        if name.text == "this":
            return "page"
        if name.text == "row":
            return "row"
        if self._is_property("row", name.text):
            self.found.name("property", name.text, name.start, name.end, spelling="bare", any_case=True)
        return self._member_value("row", name.text)

    def _is_property(self, owner: _Value | None, key: str) -> bool:
        if owner == "frontmatter":
            return True
        if key == "file" or (owner == "row" and key in self._made):
            return False
        if self._is_task(owner):
            return key not in _TASK_FIELDS
        return owner in ("row", "page")

    def _is_task(self, owner: _Value | None) -> bool:
        return owner == "task" or (owner == "row" and self._lists_tasks)

    def _member_value(self, owner: _Value | None, key: str) -> _Value | None:
        if owner == "row" and key in self._made:
            return self._made[key]
        if owner == "file":
            return _OF_A_FILE.get(key)
        if owner == "meta":
            return _OF_A_LINK.get(key)
        if key == "file":
            return "file"
        if self._is_task(owner):
            return _OF_A_TASK.get(key)
        return "tag" if key == "tags" else None

    def _chain(self, chain: Chain, bound: _Locals) -> _Value | None:
        root, steps = chain
        if isinstance(root, Identifier) and isinstance(steps[0], Arguments):
            value = self._call(root.text, steps[0].items, bound)
            steps = steps[1:]
        else:
            value = self.value(root, bound)
        for step in steps:
            match step:
                case Member(key, start, end):
                    if self._is_property(value, key):
                        has_alias = value != "frontmatter"
                        self.found.name("property", key, start, end, spelling="member", any_case=has_alias)
                    value = self._member_value(value, key)
                case Subscript(StringLiteral() as literal):
                    value = self._quoted_member(value, literal)
                case Subscript(index):  # An item of a list of pages is a page.
                    self.value(index, bound)
                case Arguments(items):
                    value = self.value(Items(items), bound)
        return value

    def _quoted_member(self, owner: _Value | None, literal: StringLiteral) -> _Value | None:
        string = self._string(literal)
        key = decode(string.text)
        if self._is_property(owner, key):
            self.found.use("property", string, any_case=owner != "frontmatter")
        return self._member_value(owner, key)

    def _call(self, function: str, arguments: list[Expression], bound: _Locals) -> _Value | None:
        values: list[_Value | None] = []
        for argument in arguments:
            if isinstance(argument, Lambda) and values:
                self._lambda(argument, bound, values[0])
                values.append(None)
            else:
                values.append(self.value(argument, bound))
        if not arguments:
            return None
        if function == "link":
            if isinstance(arguments[0], StringLiteral):
                self.found.link(self._string(arguments[0]))
            return "page"
        if function == "meta":
            return "meta"
        if function == "extract":
            for key in strings_among(Items(arguments[1:])):
                self._quoted_member(values[0], key)
        elif function in _TESTS and len(arguments) == 2:
            self._test(function, arguments, values)
        return values[0] if function in _KEEP_THEIR_VALUE else None

    def _test(self, function: str, arguments: list[Expression], values: list[_Value | None]) -> None:
        extent = _TESTS[function]
        if function == "econtains" and values[0] in ("tag", "tags"):
            extent = "whole"
        self._compare(values[0], extent, arguments[1], any_case=function in ("icontains", "containsword"))
        if not isinstance(arguments[0], StringLiteral):  # As in `contains(["a", "b"], file.folder)`.
            self._compare(values[1], "whole", arguments[0])

    def _infix(self, infix: Infix, bound: _Locals) -> None:
        values = [self.value(operand, bound) for operand in infix.operands]
        for index, is_equal in infix.equalities():
            self._compare(values[index], "whole", infix.operands[index + 1], holds=is_equal)
            self._compare(values[index + 1], "whole", infix.operands[index], holds=is_equal)

    def _compare(
        self, value: _Value | None, extent: Extent, other: Expression, *, any_case: bool = False, holds: bool = True
    ) -> None:
        if value not in _SUBJECTS:
            return
        if value == "tags" and extent == "whole":
            extent = "nested"
        role = role_of(self._is_in_where and holds == self._is_positive)
        for literal in strings_among(other):
            self.found.comparison(_SUBJECTS[value], extent, self._string(literal), any_case=any_case, role=role)
