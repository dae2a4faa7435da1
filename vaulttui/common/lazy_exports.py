"""Let a module export names that load on first use, listed once, in the stub that type checkers read."""

from importlib import import_module


class LazyExports:
    """Serve the names of a module's `.pyi` stub, which has one `from MODULE import NAME as NAME` to a line."""

    def __init__(self, module_file: str) -> None:
        self._stub = module_file + "i"
        self._modules: dict[str, str] = {}

    def names(self) -> list[str]:
        """List the names that the stub exports, sorted, without importing them."""
        return sorted(self._modules_by_name())

    def load(self, name: str) -> object:
        """Import the module that defines a name, and give its value. It serves as a module's `__getattr__`."""
        module = self._modules_by_name().get(name)
        if module is None:
            raise AttributeError(name)
        return getattr(import_module(module), name)

    def _modules_by_name(self) -> dict[str, str]:
        """Map each exported name to the module that defines it. The stub is read on the first call."""
        if not self._modules:
            with open(self._stub, encoding="utf-8") as stub:
                imports = [line.split() for line in stub if line.startswith("from ")]
            self._modules = {name: module for _, module, _, name, *_ in imports}
        return self._modules
