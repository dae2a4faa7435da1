"""Declare the refactoring `move-batch`, which is also `move --batch`."""

from collections.abc import Iterator
from typing import Annotated

from vaulttui.requests.authoring import (
    Draft,
    FormContext,
    MoveOptions,
    Offer,
    PairsAsJson,
    describe_files,
    resolve_moves,
    tr,
)


class MoveBatch(MoveOptions, tag="move-batch", frozen=True):
    """Make many moves at once, swaps and chains included.

    They are a JSON list of [old, new] paths. The command reads it from FILE, or for - from standard input.
    """

    pairs: Annotated[tuple[tuple[str, str], ...], PairsAsJson("Each move's old path and its new one.", metavar="FILE")]

    examples = ("moves.json --preview",)
    example_vault = {"Kiln.md": "", "Pot.md": "[[Kiln]]", "moves.json": '[["Kiln.md", "Oven.md"]]'}

    def title(self) -> str:
        """Word the plan's title, as in "Move 12 files"."""
        return tr("Move {what}", what=describe_files(*(old for old, _ in self.pairs)))

    def stage(self, draft: Draft) -> None:
        """Stage all the listed moves at once, so that swaps and chains work, and update the links."""
        self.move(draft, resolve_moves(draft, self.pairs))

    @classmethod
    def forms(cls, form: FormContext) -> Iterator[Offer]:
        """Offer no form, since the list comes from a script."""
        return iter(())
