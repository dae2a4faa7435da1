"""Declare the refactoring `add-tag`."""

from typing import Annotated

from vaulttui.requests.authoring import (
    Draft,
    ExistingTag,
    NotesAndFolders,
    Refactoring,
    Where,
    add_tag,
    bare_tag,
    describe_choice,
    phrase,
    tr,
)


class AddTag(Refactoring, tag="add-tag", frozen=True):
    """Add a tag to the `tags` property of some notes, unless they have it already."""

    tag: Annotated[str, ExistingTag("The tag, with or without its #.", or_new=True)]
    paths: NotesAndFolders = ()
    where: Where = None

    examples = ("keep Kiln", "archive --where 'in:Clippings modified:<2025'")
    example_vault = {"Kiln.md": ""}
    label = phrase("Add a tag…")
    verb = "tag"

    def title(self) -> str:
        """Word the plan's title, as in "Add the tag #keep to Kiln"."""
        return tr("Add the tag #{tag} to {what}", tag=bare_tag(self.tag), what=describe_choice(self.paths, self.where))

    def stage(self, draft: Draft) -> None:
        """Add the tag, in the draft, to the `tags` property of each chosen note that lacks it."""
        add_tag(draft, self.tag, self.paths, self.where)
