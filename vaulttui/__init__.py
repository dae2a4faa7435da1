"""Keep a Markdown vault healthy. The names in `__all__` are the whole public API."""

__version__ = "0.1.0"

TYPE_CHECKING = False  # Importing `typing` would slow every command's start.
if TYPE_CHECKING:
    from vaulttui.common.errors import VaultError as VaultError
    from vaulttui.refactorings.move import Move as Move
    from vaulttui.workspace.workspace import Workspace as Workspace

_HOMES = {"Move": "refactorings.move", "VaultError": "common.errors", "Workspace": "workspace.workspace"}
__all__ = ["Move", "VaultError", "Workspace", "__version__"]


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'vaulttui' has no attribute {name!r}")
    from importlib import import_module

    return getattr(import_module(f"vaulttui.{_HOMES[name]}"), name)
