"""Find the refactorings, rules and profiles by their files, so that no list of them has to be kept."""

import os
from collections.abc import Iterator
from importlib import import_module
from typing import TypeVar

Base = TypeVar("Base")


def _folder(package: str) -> str:
    """Return the folder on disk of a package, given its dotted name below `vaulttui`."""
    return os.path.join(os.path.dirname(os.path.dirname(__file__)), *package.split("."))


def module_names(package: str) -> list[str]:
    """List the modules and packages in one of our packages, without importing them."""
    entries = os.listdir(_folder(package))
    names = (entry.removesuffix(".py") for entry in entries)
    return sorted(name for name in names if name.isidentifier() and not name.startswith("_"))


def modules_below(package: str) -> Iterator[str]:
    """Yield the dotted name of every module under one of our packages, at any depth."""
    for name in module_names(package):
        module = f"{package}.{name}"
        yield module
        if os.path.isdir(_folder(module)):
            yield from modules_below(module)


def declared_in(module_name: str, base: type[Base]) -> list[type[Base]]:
    """Import one of our modules, and list the subclasses of `base` that it defines."""
    module = import_module(f"vaulttui.{module_name}")
    classes = (value for value in vars(module).values() if isinstance(value, type))
    return [each for each in classes if issubclass(each, base) and each.__module__ == module.__name__]
