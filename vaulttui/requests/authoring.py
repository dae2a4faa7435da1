"""Offer all that a refactoring needs in one import. `authoring.pyi` lists the names.

Each name loads when it is first imported, so a command loads only the operations that its refactoring uses.
"""

from vaulttui.common.lazy_exports import LazyExports

_exports = LazyExports(__file__)
__getattr__, __dir__ = _exports.load, _exports.names
