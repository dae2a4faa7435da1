"""`move-batch`, which is also `move --batch`."""

from collections.abc import Iterator
from typing import Annotated

import msgspec

from vaulttui.common.errors import Invalid
from vaulttui.common.paths import ancestors, fold, is_under
from vaulttui.common.text import encode
from vaulttui.common.translation import tr
from vaulttui.edit.draft import Draft
from vaulttui.edit.moves.move import goal_path, moved_path
from vaulttui.refactorings._moves import MoveOptions
from vaulttui.requests.fields import FormContext, Input
from vaulttui.requests.offers import Offer
from vaulttui.requests.request import titled

_Pairs = tuple[tuple[str, str], ...]


class PairsAsJson(Input, frozen=True):
    comes_from_a_file = True

    def parsed(self, text: str) -> object:
        try:
            return msgspec.json.decode(encode(text), type=_Pairs)
        except (msgspec.DecodeError, ValueError, RecursionError) as error:
            hint = tr('Give a JSON list such as [["a.md", "b.md"]].')
            raise Invalid(tr("The list of moves cannot be read: {cause}.", cause=error), hint) from error


class MoveBatch(MoveOptions, tag="move-batch", frozen=True):
    """Make many moves at once, swaps and chains included.

    They are a JSON list of [old, new] paths. The command reads it from FILE, or for - from standard input.
    """

    pairs: Annotated[_Pairs, PairsAsJson("Each move's old path and its new one.", metavar="FILE")]

    examples = ("moves.json --preview",)

    def title(self) -> str:
        return tr("Move {what}", what=titled(*(old for old, _ in self.pairs)))

    def stage(self, draft: Draft) -> None:
        pairs = []
        for typed, new in self.pairs:
            if draft.resolver.spelled_like(typed + ".md"):
                typed = "/" + typed
            old, is_folder = moved_path(draft, typed)
            pairs.append((old, goal_path(draft, old, new, is_folder)))
        self.move(draft, _with_recased_folders(draft, pairs))

    @classmethod
    def forms(cls, form: FormContext) -> Iterator[Offer]:
        """None: the list comes from a script."""
        return iter(())


def _with_recased_folders(draft: Draft, pairs: list[tuple[str, str]]) -> list[tuple[str, str]]:
    """Git lists a folder that changes only its letter case file by file. It can only move as a folder."""
    goals, recased = dict(pairs), {}
    for old, new in pairs:
        for folder, goal in zip(*([*ancestors(path)][::-1] for path in (old, new)), strict=False):
            if folder != goal and fold(folder) == fold(goal):
                recased[folder] = goal
                break
    for folder, goal in recased.items():
        if all(goals.get(path) == goal + path[len(folder) :] for path in draft.paths(folder)):
            pairs = [*(pair for pair in pairs if not is_under(pair[0], folder)), (folder, goal)]
    return pairs
