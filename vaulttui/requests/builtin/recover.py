"""Recover an interrupted operation."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from vaulttui.common.translation import phrase, tr
from vaulttui.requests.request import Request
from vaulttui.storage.plan import Recovery
from vaulttui.storage.seal import parse_digest
from vaulttui.storage.store import Store

if TYPE_CHECKING:  # Listing the history plans nothing.
    from vaulttui.edit.draft import Draft


class Recover(Request, tag="recover", frozen=True):
    """Roll an interrupted operation back or forward, or dismiss it."""

    recovery: Recovery
    runs_beside_a_journal = True

    def title(self) -> str:
        """Word the plan's title: "Recover" and the id of the interrupted operation."""
        return tr("Recover {id}", id=self.recovery.operation_id)

    def stage(self, draft: "Draft") -> None:
        """Load into the draft the plan that rolls the interrupted operation back or forward, or dismisses it."""
        draft.replay(Store(draft.root).recovery_plan(self.recovery))

    @staticmethod
    def parse_expectations(given: Mapping[str, str | None]) -> dict[str, str | None]:
        """Parse the hash that a user expects of each path, where `absent` and `null` mean no file."""
        expected: dict[str, str | None] = dict.fromkeys(given)
        for path, value in given.items():
            if value is not None and value.lower() not in ("absent", "null"):
                expected[path] = parse_digest(value, phrase("What is expected of {path} is not a SHA-256."), path=path)
        return expected
