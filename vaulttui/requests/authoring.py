"""Offer all that a refactoring needs in one import. `authoring.pyi` lists the names.

Each name loads when it is first imported, so a command loads only the operations that its refactoring uses.
"""

from functools import cache
from importlib import import_module


@cache
def _exported_modules() -> dict[str, str]:
    """Map each exported name to its module, from the stub that type checkers read."""
    with open(__file__ + "i", encoding="utf-8") as stub:
        imports = [line.split() for line in stub if line.startswith("from ")]
    return {name: module for _, module, _, name, *_ in imports}


def __getattr__(name: str) -> object:
    if name not in _exported_modules():
        raise AttributeError(name)
    return getattr(import_module(_exported_modules()[name]), name)


def __dir__() -> list[str]:
    return sorted(_exported_modules())
