"""Fix findings. Each module here has a request that only a rule asks for, and `offers` has the offers that rules share.

A rule writes `fixes.NAME` for any name in `__init__.pyi`. Its module loads on first use, so that an audit that fixes
nothing does not load the planner. Proposals and staged fixes store these requests by their tags, which never change.
"""

from vaulttui.common.lazy_exports import LazyExports

_exports = LazyExports(__file__)
__getattr__, __dir__ = _exports.load, _exports.names
