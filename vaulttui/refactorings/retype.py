"""Declare the refactoring `retype`."""

from typing import Annotated, get_args

from vaulttui.requests.authoring import (
    Draft,
    ExistingKey,
    KeepSettings,
    OneOfWords,
    PropertyType,
    Refactoring,
    Where,
    phrase,
    retype_property,
    title_with_scope,
    tr,
)


class Retype(Refactoring, tag="retype", frozen=True):
    """Give a property another type. Values with one clear reading are converted, and the rest are named.

    In an Obsidian vault it also sets the type in types.json, unless --where limits it to some notes.
    """

    key: Annotated[str, ExistingKey("The property's key.")]
    type: Annotated[
        PropertyType,
        OneOfWords("Its type.", phrase("Which type?"), "text|list|number|checkbox|date", words=get_args(PropertyType)),
    ]
    keep_settings: KeepSettings = False
    where: Where = None

    examples = ("cone number",)
    example_vault = {"Kiln.md": "---\ncone: '6'\n---\n"}
    label = phrase("Change a property's type…")
    verb = "property"

    def title(self) -> str:
        """Word the plan's title, as in "Give the property cone the type number", with any limit by `where`."""
        return title_with_scope(tr("Give the property {key} the type {type}", key=self.key, type=self.type), self.where)

    def stage(self, draft: Draft) -> None:
        """Convert the property's values to the new type in the draft, and declare that type in Obsidian's types.json.

        With `where` or `keep_settings`, types.json stays as it is.
        """
        retype_property(draft, self.key, self.type, self.where, keep_settings=self.keep_settings)
