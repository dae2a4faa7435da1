"""Declare the refactoring `unlink`."""

from typing import Annotated

from vaulttui.requests.authoring import (
    Draft,
    EditFilter,
    Excluded,
    IncludeMentions,
    LinkTarget,
    Refactoring,
    Where,
    phrase,
    title_with_scope,
    tr,
    unlink,
)


class Unlink(Refactoring, tag="unlink", frozen=True):
    """Turn the links to TARGET into the text that they show."""

    target: Annotated[str, LinkTarget("The target, as the links spell it.", prompt=phrase("The links to what?"))]
    exclude: Excluded = ()
    include_mentions: IncludeMentions = False
    where: Where = None

    examples = ("Raku",)
    example_vault = {"Pot.md": "[[Raku]]"}
    label = phrase("Turn links into text…")

    def title(self) -> str:
        """Word the plan's title, as in "Turn the links to Raku into text", with the files if `where` limits it."""
        return title_with_scope(tr("Turn the links to {what} into text", what=self.target), self.where)

    def stage(self, draft: Draft) -> None:
        """Replace each link to the target, in the draft, by the text that it shows."""
        edit_filter = EditFilter.from_options(exclude=self.exclude, include_mentions=self.include_mentions)
        unlink(draft, self.target, self.where, edit_filter)
