"""Declare the refactoring `remove-property`, which is also `set-property --remove`."""

from typing import Annotated

from vaulttui.requests.authoring import (
    Draft,
    ExistingKey,
    NotesAndFolders,
    Refactoring,
    Where,
    describe_choice,
    phrase,
    remove_property_from,
    tr,
)


class RemoveProperty(Refactoring, tag="remove-property", frozen=True):
    """Drop a property from some notes."""

    key: Annotated[str, ExistingKey("The property's key.")]
    paths: NotesAndFolders = ()
    where: Where = None

    examples = ("draft Kiln",)
    example_vault = {"Kiln.md": "---\ndraft: true\ncone: 6\n---\n"}
    label = phrase("Remove a property…")
    verb = "property"

    def title(self) -> str:
        """Word the plan's title, as in "Remove the property draft from Kiln"."""
        return tr("Remove the property {key} from {what}", key=self.key, what=describe_choice(self.paths, self.where))

    def stage(self, draft: Draft) -> None:
        """Remove the property, in the draft, from the frontmatter of each chosen note that has it."""
        remove_property_from(draft, self.key, self.paths, self.where)
