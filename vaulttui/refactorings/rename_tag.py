"""Declare the refactoring `rename-tag`."""

from typing import Annotated

from vaulttui.requests.authoring import (
    Draft,
    ExistingTag,
    Flag,
    KeepSettings,
    NewSpelling,
    Refactoring,
    Tag,
    Where,
    bare_tag,
    phrase,
    title_with_scope,
    tr,
)


class RenameTag(Refactoring, tag="rename-tag", frozen=True):
    """Rename a tag and those nested under it, in properties, text, queries and settings."""

    old: Annotated[str, ExistingTag("The tag, with or without its #.", prompt=phrase("Which tag?"))]
    new: Annotated[str, NewSpelling("Its new name. If that tag exists, the two become one.")]
    exact: Annotated[bool, Flag(phrase("Leave the tags that are nested under it."))] = False
    keep_settings: KeepSettings = False
    where: Where = None
    examples = ("glazes glaze",)
    example_vault = {"Kiln.md": "#glazes #glazes/ash"}
    label = phrase("Rename a tag…")

    def title(self) -> str:
        """Word the plan's title, as in "Rename the tag #glazes to #glaze", with the files if `where` limits it."""
        title = tr("Rename the tag #{what} to #{other}", what=bare_tag(self.old), other=bare_tag(self.new))
        return title_with_scope(title, self.where)

    def stage(self, draft: Draft) -> None:
        """Rename the tag in the draft's notes and, unless `where` limits it, in queries and settings."""
        draft.rename_uses(Tag(self.old, self.exact), Tag(self.new), self.where, keep_settings=self.keep_settings)
