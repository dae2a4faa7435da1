"""The messages that the source marks for translation, and the English that it does not."""

import ast
import re
from functools import cache
from pathlib import Path
from string import Formatter

import vaulttui

SOURCE = Path(vaulttui.__file__).parent

_MARKS = ("tr", "phrase")
_SMALL_WORDS = "a an and are as at be by cannot for from has in is it its must no not of or so the to was with"
# Two words of which the first has a capital, a small word beside another or a value, a sentence's end, or a label.
_PROSE = re.compile(
    r"\b[A-Z][a-z]+[:,]? ([a-z]{2}|\{\})"
    rf"|(?<!\S)({_SMALL_WORDS.replace(' ', '|')}) [\w{{`]|[\w}}] ({_SMALL_WORDS.replace(' ', '|')})(?!\S)"
    r"|(^[A-Z]| [a-z])[a-z]{2,}[.?!…]$|[ (][a-z]{3,}: \{\}"
)
_WORD = re.compile(r"(?<![\w.-])[A-Za-z]{3,}(?![\w/-])")
# What these are given is shown, so a single word counts too. The errors' classes are added to them.
_SHOWING = re.compile(
    r"warn|print_(result|remark|warning|error)|confirm|Remark|LeftAlone|UsageError|notify|show_notice"
)


@cache
def source_trees():
    files = sorted(SOURCE.rglob("*.py"))
    return {file.relative_to(SOURCE).as_posix(): ast.parse(file.read_text("utf-8")) for file in files}


def fields(text):
    return {field for _, field, _, _ in Formatter().parse(text) if field}


def _name(node):
    return getattr(node, "id", "") or getattr(node, "attr", "")


def marking_calls(tree):
    return [node for node in ast.walk(tree) if isinstance(node, ast.Call) and _name(node.func) in _MARKS]


def marked_phrases():
    calls = [call for tree in source_trees().values() for call in marking_calls(tree)]
    return {call.args[0].value for call in calls if isinstance(call.args[0], ast.Constant)}


@cache
def _classes_under(root):
    names = {root}
    classes = [node for tree in source_trees().values() for node in ast.walk(tree) if isinstance(node, ast.ClassDef)]
    while more := {each.name for each in classes if names.intersection(map(_name, each.bases))} - names:
        names |= more
    return names


@cache
def _names_of_kinds():
    """The strings that a `Literal` lists, as "left out", which the code tells apart and never shows."""
    nodes = [node for tree in source_trees().values() for node in ast.walk(tree)]
    lists = [node.slice for node in nodes if isinstance(node, ast.Subscript) and _name(node.value) == "Literal"]
    return {node.value for each in lists for node in ast.walk(each) if isinstance(node, ast.Constant)}


def _text(node):
    """A string, with `{}` for each value of an f-string."""
    if isinstance(node, ast.JoinedStr):
        return "".join(_text(part) or "{}" for part in node.values)
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        return node.value
    return ""


def _is_for_programmers_or_help(node):
    """Docstrings, assertions and patterns; and what only `--help`, the reference and MCP show."""
    if isinstance(node, ast.Expr):
        return isinstance(node.value, ast.Constant)
    if isinstance(node, ast.keyword):
        return node.arg in ("help", "metavar", "description")
    if isinstance(node, ast.Assign):
        return _name(node.targets[0]) in ("examples", "example_vault")
    if isinstance(node, ast.Call):
        return ast.unparse(node.func).startswith(("re.", "NotImplementedError"))
    return isinstance(node, ast.Assert)


def _children(node, is_shown):
    """Each child that may hold a message, and whether its value is sure to be shown."""
    if isinstance(node, ast.Call):
        name, arguments = _name(node.func), node.args
        if (name in _MARKS and isinstance(arguments[0], ast.Constant)) or name in _classes_under("Input"):
            arguments = arguments[1:]  # A marked message, or a field's help.
        shows = bool(_SHOWING.fullmatch(name)) or name in _classes_under("VaultError")
        shows |= ast.unparse(node.func).endswith("warnings.append") or (is_shown and name == "one_line")
        shown = arguments[:1] if name == "show_notice" else arguments  # Its second is the severity.
        return [(each, shows and each in shown) for each in (node.func, *arguments, *node.keywords)]
    if isinstance(node, ast.FunctionDef) and node.name in ("title", "sentence"):
        return [(each, isinstance(each, ast.Return)) for each in node.body]
    if isinstance(node, ast.IfExp):
        return [(node.test, False), (node.body, is_shown), (node.orelse, is_shown)]
    if isinstance(node, ast.JoinedStr):
        return [(each.value, is_shown) for each in node.values if isinstance(each, ast.FormattedValue)]
    is_shown = is_shown and isinstance(node, ast.Return | ast.BinOp | ast.BoolOp)
    return [(each, is_shown) for each in ast.iter_child_nodes(node)]


def _owner(node, outer):
    if isinstance(node, ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef):
        return f"{outer}.{node.name}".lstrip(".")
    if not outer and isinstance(node, ast.Assign | ast.AnnAssign):
        return re.match(r"\w+", ast.unparse(node))[0]
    return outer


def unmarked_english(node, owner="", is_shown=False):
    """Each such string, with the name of the function, method or constant that holds it."""
    if _is_for_programmers_or_help(node):
        return
    owner = _owner(node, owner)
    text = _text(node)
    if (is_shown and _WORD.search(text)) or (_PROSE.search(text) and text not in _names_of_kinds()):
        yield owner, text
    for child, is_child_shown in _children(node, is_shown):
        yield from unmarked_english(child, owner, is_child_shown)
