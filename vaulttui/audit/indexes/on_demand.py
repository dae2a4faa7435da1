"""Keep a helper that only a rule's fixes need, and that is too costly to make for an audit."""

from collections.abc import Callable, Collection, Iterable
from typing import Protocol, TypeVar, cast

from vaulttui.audit.context import AuditContext
from vaulttui.audit.indexes.index import Index
from vaulttui.vault.model import Delta, Model


class FollowsChanges(Protocol):
    def follow(self, changed: Iterable[str], /) -> None:
        """Take in the paths of the files that came, went or changed."""


Helper = TypeVar("Helper", bound=FollowsChanges)


class OnDemand(Index):
    """Make each helper when it is first asked for, and tell it of every change from then on."""

    def __init__(self, context: AuditContext, code: str) -> None:
        super().__init__(context, code)
        self._helpers: dict[object, FollowsChanges] = {}

    def get(self, kind: Callable[[Model], Helper]) -> Helper:
        """Give the one instance of the class `kind`, making it from the model on first use."""
        if kind not in self._helpers:
            self._helpers[kind] = kind(self.model)
        return cast(Helper, self._helpers[kind])

    def follow(self, delta: Delta) -> Collection[str]:
        """Pass the changed paths on to each object that `get` has made. No file needs checking again."""
        for helper in self._helpers.values():
            helper.follow(delta.changed)
        return ()  # No check reads it.
