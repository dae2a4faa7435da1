"""Declare the refactoring `sign`, as the author of a new one would."""

from typing import Annotated

from vaulttui.requests.authoring import Draft, ExistingFile, Flag, Input, Refactoring, appended, find_note


class Sign(Refactoring, tag="sign", frozen=True):
    """Sign a note."""

    note: Annotated[str, ExistingFile("The note to sign.", is_subject=True)]
    name: Annotated[str, Input("Who signs it")]
    loudly: Annotated[bool, Flag("Use capitals.")] = False

    examples = ("Kiln potter",)
    example_vault = {"Kiln.md": "Hot\n"}

    def title(self) -> str:
        return f"Sign {self.note}"

    def stage(self, draft: Draft) -> None:
        path, name = find_note(draft, self.note), self.name.upper() if self.loudly else self.name
        draft.revise(path, appended(draft.bytes_of(path), f"Signed, {name}\n".encode()), "text")
