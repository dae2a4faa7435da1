"""The messages that the source marks for translation."""

import ast
from pathlib import Path

import vaulttui


def marked_phrases():
    found = {}
    for file in sorted(Path(vaulttui.__file__).parent.rglob("*.py")):
        for node in ast.walk(ast.parse(file.read_text("utf-8"))):
            is_marked = isinstance(node, ast.Call) and getattr(node.func, "id", "") in ("tr", "phrase")
            if is_marked and isinstance(node.args[0], ast.Constant):
                found.setdefault(node.args[0].value, file)
    return found
