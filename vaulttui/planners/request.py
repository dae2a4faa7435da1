"""A request: what someone asks for, as plain data that can be stored and planned again."""

from typing import ClassVar

import msgspec

from vaulttui.changes.plan import Plan
from vaulttui.language import tr
from vaulttui.planners.draft import Draft


def titled(*paths: str) -> str:
    """How a title names one file, or several."""
    return (
        paths[0].removeprefix("/") or "/" if len(paths) == 1 else tr("{count:,} file|{count:,} files", count=len(paths))
    )


class Request(msgspec.Struct, tag_field="op", frozen=True, omit_defaults=True):
    is_structural: ClassVar[bool] = False  # Whether it moves or deletes files.

    def title(self) -> str:
        """What it does, in a few words, for review and history."""
        raise NotImplementedError

    def stage(self, draft: Draft) -> None:
        """Make the change in the draft."""
        raise NotImplementedError

    def plan(self, draft: Draft) -> Plan:
        self.stage(draft)
        return draft.plan(self.title())
