"""The requests and offers that the rules' fixes are made of.

A rule writes `fixes.NAME`. Those names load when one is first used, since an audit that fixes nothing would otherwise
load the whole of the planning code.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from vaulttui.audit.fixes.toolbox import *  # noqa: F403
else:

    def __getattr__(name: str) -> object:
        return getattr(import_module("vaulttui.audit.fixes.toolbox"), name)
