"""Keep a Markdown vault healthy. `__init__.pyi` lists the API, and each name loads when it is first used."""

from importlib import import_module

from vaulttui.common.lazy_exports import LazyExports

__version__ = "0.1.0"

_exports = LazyExports(__file__)
__dir__ = _exports.names


def __getattr__(name: str) -> object:
    if name == "__all__":
        return _exports.names()
    if name in _exports.names():
        return _exports.load(name)
    if name[:1].isupper():  # A new refactoring is exported before the stub lists it.
        for kind in import_module("vaulttui.requests.refactoring").refactoring_types():
            if kind.__name__ == name:
                return kind
    raise AttributeError(f"module 'vaulttui' has no attribute {name!r}")
