"""Define what a screen hands to Review."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

import msgspec

from vaulttui import Choices, FindingId, Request
from vaulttui.tui.state.session import Session

if TYPE_CHECKING:
    from vaulttui import Proposal


class ReviewItem(msgspec.Struct):
    """Hold a request to review, with where it came from and what happens once it is written."""

    request: Request
    proposal: "Proposal | None" = None
    is_staged: bool = False  # It is all the staged fixes.
    choices: Choices = Choices()
    origin: str | None = None  # The screen to go back to.
    returns: bool = False  # Whether to go back as soon as it is written, without stopping at the result.
    opens_note: bool = False  # Whether to show the note that it creates.
    covers: Sequence[FindingId] | None = None  # For a fix: the findings that it settles.
    on_settled: Callable[[bool], None] | None = None  # Called once it is written, or with True, staged.

    @property
    def includes_mentions(self) -> bool:
        """Tell whether the request also rewrites mentions in code and comments. False if it has no such option."""
        return getattr(self.request, "include_mentions", False)

    @property
    def can_be_staged(self) -> bool:
        """Tell whether the item can be set aside with the staged fixes. Only a fix can, with no edit left out."""
        return self.covers is not None and self.choices == Choices()

    def stage(self, session: Session) -> None:
        """Add the request to the staged fixes, instead of writing it."""
        session.staging.add(self.request, self.covers or ())
        if self.on_settled:
            self.on_settled(True)
