"""Declare the refactoring `rename-property`."""

from typing import Annotated

from vaulttui.requests.authoring import (
    Draft,
    ExistingKey,
    KeepSettings,
    NewSpelling,
    Property,
    Refactoring,
    Where,
    phrase,
    title_with_scope,
    tr,
)


class RenameProperty(Refactoring, tag="rename-property", frozen=True):
    """Rename a property in every note, query and setting. A note that has both is named and left alone."""

    old: Annotated[str, ExistingKey("The property's key.")]
    new: Annotated[str, NewSpelling("Its new key.")]
    keep_settings: KeepSettings = False
    where: Where = None
    examples = ("sourceUrl source_url",)
    example_vault = {"Kiln.md": "---\nsourceUrl: here\n---\n"}
    label = phrase("Rename a property…")

    def title(self) -> str:
        """Word the plan's title, as in "Rename the property url to source", with the files if `where` limits it."""
        title = tr("Rename the property {what} to {other}", what=self.old, other=self.new)
        return title_with_scope(title, self.where)

    def stage(self, draft: Draft) -> None:
        """Rename the property in the draft's notes and, unless `where` limits it, in queries and settings."""
        draft.rename_uses(Property(self.old), Property(self.new), self.where, keep_settings=self.keep_settings)
