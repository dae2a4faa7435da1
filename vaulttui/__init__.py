"""Keep a Markdown vault healthy. `__init__.pyi` lists the API, and each name loads when it is first used."""

__version__ = "0.1.0"

_modules: dict[str, str] = {}


def _exported_modules() -> dict[str, str]:
    """Map each exported name to its module, from the stub that type checkers read."""
    if not _modules:
        with open(f"{__path__[0]}/__init__.pyi", encoding="utf-8") as stub:
            for line in stub:
                if line.startswith("from "):
                    _, module, _, name, *_ = line.split()
                    _modules[name] = module
    return _modules


def __getattr__(name: str) -> object:
    from importlib import import_module

    if name == "__all__":
        return sorted(_exported_modules())
    if name in _exported_modules():
        return getattr(import_module(_exported_modules()[name]), name)
    if name[:1].isupper():  # A new refactoring is exported before the stub lists it.
        for kind in import_module("vaulttui.requests.refactoring").refactoring_types():
            if kind.__name__ == name:
                return kind
    raise AttributeError(f"module 'vaulttui' has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted([*globals(), *_exported_modules()])
