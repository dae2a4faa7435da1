"""Declare the refactoring `remove-tag`."""

from typing import Annotated

from vaulttui.requests.authoring import (
    Draft,
    ExistingTag,
    NotesAndFolders,
    Refactoring,
    Where,
    bare_tag,
    describe_choice,
    phrase,
    remove_tag,
    tr,
)


class RemoveTag(Refactoring, tag="remove-tag", frozen=True):
    """Take a tag out of the properties and the text of some notes. The tags that are nested under it stay."""

    tag: Annotated[str, ExistingTag("The tag, with or without its #.")]
    paths: NotesAndFolders = ()
    where: Where = None

    examples = ("draft Kiln", "todo --where 'in:Archive'")
    example_vault = {"Kiln.md": "Slow #draft"}
    label = phrase("Remove a tag…")
    verb = "tag"

    def title(self) -> str:
        """Word the plan's title, as in "Remove the tag #draft from Kiln"."""
        what = describe_choice(self.paths, self.where)
        return tr("Remove the tag #{tag} from {what}", tag=bare_tag(self.tag), what=what)

    def stage(self, draft: Draft) -> None:
        """Remove the tag, in the draft, from the properties and text of the chosen files. Tags nested under it stay."""
        remove_tag(draft, self.tag, self.paths, self.where)
