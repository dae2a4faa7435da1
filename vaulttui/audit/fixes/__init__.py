"""Fix findings. Each module here has a request that only a rule asks for, and `offers` has the offers that rules share.

A rule writes `fixes.NAME` for any name in `__init__.pyi`. Its module loads on first use, so that an audit that fixes
nothing does not load the planner. Proposals and staged fixes store these requests by their tags, which never change.
"""

from functools import cache
from importlib import import_module
from pathlib import Path


@cache
def _module_by_name() -> dict[str, str]:
    stub = Path(__file__).with_suffix(".pyi").read_text("utf-8")
    imports = (line.split() for line in stub.splitlines() if line.startswith("from "))
    return {name: module for _, module, _, name, *_ in imports}


def __getattr__(name: str) -> object:
    if name not in _module_by_name():
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_module_by_name()[name]), name)
