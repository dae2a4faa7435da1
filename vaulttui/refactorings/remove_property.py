"""`remove-property`, which is also `set-property --remove`."""

from typing import Annotated

from vaulttui.common.translation import phrase, tr
from vaulttui.edit.draft import Draft
from vaulttui.edit.properties.bulk import revise_properties
from vaulttui.requests.fields import ExistingKey, NotesAndFolders
from vaulttui.requests.file_choice import Where, chosen_notes, titled_choice
from vaulttui.requests.refactoring import Refactoring
from vaulttui.syntax.yaml.properties import remove_property


class RemoveProperty(Refactoring, tag="remove-property", frozen=True):
    """Drop a property from some notes."""

    key: Annotated[str, ExistingKey("The property's key.")]
    paths: NotesAndFolders = ()
    where: Where = None

    examples = ("draft Kiln",)
    label = phrase("Remove a property…")
    verb = "property"

    def title(self) -> str:
        return tr("Remove the property {key} from {what}", key=self.key, what=titled_choice(self.paths, self.where))

    def stage(self, draft: Draft) -> None:
        notes = chosen_notes(draft, self.paths, self.where)
        revise_properties(draft, notes, lambda data: remove_property(data, self.key))
