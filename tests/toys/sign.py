"""`sign`."""

from typing import Annotated

from vaulttui.edit.draft import Draft
from vaulttui.requests.fields import ExistingFile, Flag, Input
from vaulttui.requests.refactoring import Refactoring
from vaulttui.syntax.lines import appended
from vaulttui.vault.lookup import find_note


class Sign(Refactoring, tag="sign", frozen=True):
    """Sign a note."""

    note: Annotated[str, ExistingFile("The note to sign.", is_subject=True)]
    name: Annotated[str, Input("Who signs it")]
    loudly: Annotated[bool, Flag("Use capitals.")] = False

    examples = ("Kiln potter",)

    def title(self) -> str:
        return f"Sign {self.note}"

    def stage(self, draft: Draft) -> None:
        path, name = find_note(draft, self.note), self.name.upper() if self.loudly else self.name
        draft.revise(path, appended(draft.bytes_of(path), f"Signed, {name}\n".encode()), "text")
