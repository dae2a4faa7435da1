"""Find the files, folders, tags and properties that a Dataview query names."""

from collections import ChainMap
from collections.abc import Sequence
from typing import Literal

from vaulttui.syntax.document import Extent, UseSubject
from vaulttui.syntax.queries.dataview.parser import parse_expression, parse_query, parse_source, unquote_string
from vaulttui.syntax.queries.dataview.tree import (
    Clause,
    CombinedSources,
    CsvSource,
    Flatten,
    GroupBy,
    Limit,
    LinkSource,
    NamedExpression,
    NegatedSource,
    PathSource,
    Sort,
    Source,
    TagSource,
    Where,
)
from vaulttui.syntax.queries.expressions import (
    BinaryOperations,
    Call,
    Chain,
    Expression,
    Identifier,
    Lambda,
    LinkLiteral,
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
from vaulttui.syntax.quoted_text import QuotedText

# What an expression gives, as far as can be told: something with members, or something that a string is compared with.
_ValueType = Literal[
    "row", "page", "task", "file", "frontmatter", "meta", "tags", "tag", "path", "folder", "name", "heading"
]
_Locals = ChainMap[str, _ValueType | None]  # The parameters of the lambdas around an expression.

_FILE_MEMBERS: dict[str, _ValueType] = {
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
_LINK_MEMBERS: dict[str, _ValueType] = {"path": "path", "subpath": "heading"}
_TASK_MEMBERS: dict[str, _ValueType] = {"path": "path", "tags": "tag", "children": "task", "subtasks": "task"}
# What Dataview itself gives each task. Its dates are not here, since inline fields of their names set them.
_TASK_FIELD_NAMES = (
    "annotated blockId checked children completed fullyCompleted header line lineCount link list outlinks parent "
    "path position real section status subtasks symbol tags task text visual"
)
_TASK_FIELDS = frozenset(_TASK_FIELD_NAMES.split())
_SUBJECTS: dict[_ValueType | None, UseSubject] = {
    "path": "path",
    "folder": "folder",
    "name": "name",
    "heading": "heading",
    "tags": "tag",
    "tag": "tag",
}
_TEXT_TESTS: dict[str, Extent] = {
    "contains": "part",
    "icontains": "part",
    "econtains": "part",  # Whole for a list's items, but not within a string.
    "containsword": "part",
    "startswith": "start",
    "endswith": "end",
}
_TYPE_PRESERVING_FUNCTIONS = (
    "filter",
    "sort",
    "reverse",
    "unique",
    "nonnull",
    "flat",
    "slice",
    "list",
    "default",
    "string",
)


def read_dataview(text: bytes) -> FoundNames:
    """Find what the query of a `dataview` fence names."""
    query = parse_query(text)
    finder = _NameFinder(text, lists_tasks=query.type == "task")
    if query.source:
        finder.visit_source(query.source)
    for clause in query.clauses:
        finder.visit_clause(clause)
    for column in query.columns:  # Last, since they may use the names that the clauses make.
        finder.visit(column.expression, ChainMap())
    return finder.found


def read_inline_dataview(text: bytes) -> FoundNames:
    """Find what an inline query names. The text is without its `=`."""
    finder = _NameFinder(text)
    finder.visit(parse_expression(text), ChainMap())
    return finder.found


def read_dataview_source(text: bytes) -> FoundNames:
    """Find what a source names, as a script gives it to `dv.pages`."""
    finder = _NameFinder(text)
    finder.visit_source(parse_source(text))
    return finder.found


class _NameFinder:
    """Walk a query's tree and record in `found` what it names. Visiting an expression returns its type, if known."""

    def __init__(self, text: bytes, *, lists_tasks: bool = False) -> None:
        self.found = FoundNames("dataview")
        self._text = text
        self._lists_tasks = lists_tasks
        self._clause_variables: dict[str, _ValueType | None] = {}  # Made by each `FLATTEN` and `GROUP BY` so far.
        self._is_in_where = False
        self._is_positive = True  # False under an odd number of negations.

    def _unquote(self, literal: StringLiteral) -> QuotedText:
        """Decode a string literal of the query, keeping the way back to its offsets."""
        return unquote_string(self._text, literal.start, literal.end)

    def _add_link(self, link: LinkLiteral) -> None:
        """Record a `[[link]]` of the query as a reference, without the `!` of an embed."""
        brackets_start = link.start + len("!") if link.is_embed else link.start
        self.found.add_link(QuotedText(self._text, brackets_start, link.end))

    def visit_source(self, source: Source, *, is_positive: bool = True) -> None:
        """Record the folders, files and tags that a `FROM` names. `is_positive` is false under a negation."""
        match source:
            case PathSource(path):
                self.found.add_path("source", self._unquote(path), selection_role(is_positive))
            case CsvSource(path):
                self.found.add_data_file(self._unquote(path))
            case LinkSource(link):
                self._add_link(link)
            case TagSource(start=start, end=end):
                tag = QuotedText(self._text, start, end)
                self.found.add_comparison("tag", "nested", tag, any_case=True, role=selection_role(is_positive))
            case NegatedSource(inner):
                self.visit_source(inner, is_positive=not is_positive)
            case CombinedSources(sources):
                for inner in sources:
                    self.visit_source(inner, is_positive=is_positive)

    def visit_clause(self, clause: Clause) -> None:
        """Record the files, tags and properties that a `WHERE`, `LIMIT`, `SORT`, `FLATTEN` or `GROUP BY` names."""
        match clause:
            case Where(condition):
                self._is_in_where = True
                self.visit(condition, ChainMap())
                self._is_in_where = False
            case Limit(amount):
                self.visit(amount, ChainMap())
            case Sort(keys):
                self._visit_each([key.expression for key in keys], ChainMap())
            case Flatten(field) | GroupBy(field):
                self._define_variable(field, is_group_key=isinstance(clause, GroupBy))

    def _define_variable(self, field: NamedExpression, *, is_group_key: bool) -> None:
        """Visit the expression of a `FLATTEN` or a `GROUP BY`, and remember the variables that the clause makes."""
        uses_before = len(self.found.uses)
        value_type = self.visit(field.expression, ChainMap())
        if is_group_key:
            self._clause_variables |= {"key": value_type, "rows": "row"}
        if field.alias:
            self._clause_variables[field.name] = value_type
        elif isinstance(field.expression, Identifier):
            for use in self.found.uses[uses_before:]:
                use.spelling = "grouping"

    def visit(self, expression: Expression, bound: _Locals) -> _ValueType | None:
        """Record the files, tags and properties that an expression names, and return its type if that is known.

        `bound` holds the parameters of the lambdas around it.
        """
        match expression:
            case Identifier():
                return self._visit_variable(expression, bound)
            case Chain():
                return self._visit_chain(expression, bound)
            case BinaryOperations():
                self._visit_operations(expression, bound)
            case LinkLiteral():
                self._add_link(expression)
                return "page"
            case UnaryOperation("!", operand):
                self._is_positive = not self._is_positive
                self.visit(operand, bound)
                self._is_positive = not self._is_positive
            case ListLiteral(items):
                self._visit_each(items, bound)
            case ObjectLiteral(entries):
                self._visit_each([entry.value for entry in entries], bound)
            case Lambda():
                self._visit_lambda(expression, bound, None)
        return None

    def _visit_each(self, expressions: Sequence[Expression], bound: _Locals) -> None:
        """Record the files, tags and properties that each of the expressions names."""
        for expression in expressions:
            self.visit(expression, bound)

    def _visit_lambda(self, function: Lambda, bound: _Locals, parameter_type: _ValueType | None) -> None:
        """Record what a lambda's body names, taking its parameters for variables of this type."""
        parameters = {parameter.text: parameter_type for parameter in function.parameters}
        self.visit(function.body, bound.new_child(parameters))

    def _visit_variable(self, name: Identifier, bound: _Locals) -> _ValueType | None:
        """Record a bare name as a property, unless Dataview, a clause or a lambda defines it. Return its type."""
        if name.text in bound:
            return bound[name.text]
        if name.text == "this":
            return "page"
        if name.text == "row":
            return "row"
        if self._is_property("row", name.text):
            self.found.add_bare_use("property", name.text, name.start, name.end, spelling="bare", any_case=True)
        return self._member_type("row", name.text)

    def _is_property(self, owner: _ValueType | None, key: str) -> bool:
        """Tell whether this member is a note's own property, and not one that Dataview or a clause supplies."""
        if owner == "frontmatter":
            return True
        if key == "file" or (owner == "row" and key in self._clause_variables):
            return False
        if self._is_task(owner):
            return key not in _TASK_FIELDS
        return owner in ("row", "page")

    def _is_task(self, owner: _ValueType | None) -> bool:
        """Tell whether a value of this type is a task, as each row of a `TASK` query is."""
        return owner == "task" or (owner == "row" and self._lists_tasks)

    def _member_type(self, owner: _ValueType | None, key: str) -> _ValueType | None:
        """Infer the type of `owner.key`."""
        if owner == "row" and key in self._clause_variables:
            return self._clause_variables[key]
        if owner == "file":
            return _FILE_MEMBERS.get(key)
        if owner == "meta":
            return _LINK_MEMBERS.get(key)
        if key == "file":
            return "file"
        if self._is_task(owner):
            return _TASK_MEMBERS.get(key)
        return "tag" if key == "tags" else None

    def _visit_chain(self, chain: Chain, bound: _Locals) -> _ValueType | None:
        """Record the properties and files that a chain such as `this.glaze[0]` names, and return its type."""
        first_step, *later_steps = steps = list(chain.steps)
        if isinstance(chain.root, Identifier) and isinstance(first_step, Call):
            value_type = self._visit_call(chain.root.text, first_step.arguments, bound)
            steps = later_steps
        else:
            value_type = self.visit(chain.root, bound)
        for step in steps:
            match step:
                case Member(key, start, end):
                    if self._is_property(value_type, key):
                        has_alias = value_type != "frontmatter"
                        self.found.add_bare_use("property", key, start, end, spelling="member", any_case=has_alias)
                    value_type = self._member_type(value_type, key)
                case Subscript(StringLiteral() as literal):
                    value_type = self._visit_quoted_member(value_type, literal)
                case Subscript(index):  # An item of a list of pages is a page.
                    self.visit(index, bound)
                case Call(arguments):
                    self._visit_each(arguments, bound)
                    value_type = None
        return value_type

    def _visit_quoted_member(self, owner: _ValueType | None, key: StringLiteral) -> _ValueType | None:
        """Record the key of `owner["key"]` if it is a note's property, and return that member's type."""
        if self._is_property(owner, key.value):
            self.found.add_use("property", self._unquote(key), any_case=owner != "frontmatter")
        return self._member_type(owner, key.value)

    def _visit_call(self, function: str, arguments: Sequence[Expression], bound: _Locals) -> _ValueType | None:
        """Record what a call's arguments name, as in `link("Kiln")` or `contains(tags, "x")`. Return its type."""
        if not arguments:
            return None
        first, *others = arguments
        first_type = self.visit(first, bound)
        last_type = None
        for argument in others:
            if isinstance(argument, Lambda):  # It is given the items of the first argument.
                self._visit_lambda(argument, bound, first_type)
            else:
                last_type = self.visit(argument, bound)
        match function, others:
            case "link", _:
                if isinstance(first, StringLiteral):
                    self.found.add_link(self._unquote(first))
                return "page"
            case "meta", _:
                return "meta"
            case "extract", keys:
                for key in keys:
                    if isinstance(key, StringLiteral):
                        self._visit_quoted_member(first_type, key)
            case _, [sought] if function in _TEXT_TESTS:
                extent = "whole" if function == "econtains" and first_type in ("tag", "tags") else _TEXT_TESTS[function]
                self._add_comparisons(first_type, extent, sought, any_case=function in ("icontains", "containsword"))
                if not isinstance(first, StringLiteral):  # As in `contains(["a", "b"], file.folder)`.
                    self._add_comparisons(last_type, "whole", first)
        return first_type if function in _TYPE_PRESERVING_FUNCTIONS else None

    def _visit_operations(self, operations: BinaryOperations, bound: _Locals) -> None:
        """Record what the operands name, and each string that is compared with a path, name, heading or tag."""
        for part in operands_and_tests(operations):
            if isinstance(part, EqualityTest):
                left_type, right_type = self.visit(part.left, bound), self.visit(part.right, bound)
                self._add_comparisons(left_type, "whole", part.right, must_match=part.is_equal)
                self._add_comparisons(right_type, "whole", part.left, must_match=part.is_equal)
            else:
                self.visit(part, bound)

    def _add_comparisons(
        self,
        value_type: _ValueType | None,
        extent: Extent,
        other: Expression,
        *,
        any_case: bool = False,
        must_match: bool = True,
    ) -> None:
        """Record the strings of `other`, if what they are compared with is a path, a name, a heading or a tag."""
        if value_type not in _SUBJECTS:
            return
        if value_type == "tags" and extent == "whole":
            extent = "nested"
        role = selection_role(self._is_in_where and must_match == self._is_positive)
        for literal in string_literals_in(other):
            self.found.add_comparison(
                _SUBJECTS[value_type], extent, self._unquote(literal), any_case=any_case, role=role
            )
