"""Declare the refactoring `rename-value`."""

from typing import Annotated

from vaulttui.requests.authoring import (
    Draft,
    ExistingKey,
    ExistingValue,
    NewValue,
    Refactoring,
    Value,
    Where,
    phrase,
    title_with_scope,
    tr,
)


class RenameValue(Refactoring, tag="rename-value", frozen=True):
    """Rename one exact value of a property, where it stands alone or in a list. No list gets it twice."""

    key: Annotated[str, ExistingKey("The property's key.")]
    old: Annotated[str, ExistingValue("The value, in its exact letter case.")]
    new: Annotated[str, NewValue("What it becomes.")]
    where: Where = None

    examples = ("status Done done",)
    example_vault = {"Kiln.md": "---\nstatus: Done\n---\n"}
    label = phrase("Rename a value…")
    verb = "property"

    def title(self) -> str:
        """Word the plan's title, which names the property, its old and new value, and any limit by `where`."""
        title = tr('Rename the value "{what}" of {key} to "{other}"', key=self.key, what=self.old, other=self.new)
        return title_with_scope(title, self.where)

    def stage(self, draft: Draft) -> None:
        """Replace one value of a property in the draft's notes. Queries that have it get a warning and no edit."""
        draft.rename_uses(Value(self.key, self.old), Value(self.key, self.new), self.where)
