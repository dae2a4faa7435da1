"""Declare the refactoring `set-property`."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Annotated, Literal, Self

import msgspec

from vaulttui.refactorings.remove_property import RemoveProperty
from vaulttui.requests.authoring import (
    Draft,
    ExistingKey,
    Flag,
    FormContext,
    Invalid,
    NotesAndFolders,
    Offer,
    Refactoring,
    Request,
    Where,
    YamlValue,
    describe_choice,
    has_spelling,
    phrase,
    set_property_in,
    spelled_value,
    tr,
)


class SetProperty(Refactoring, tag="set-property", frozen=True):
    """Set a property of some notes. On the command line, VALUE is YAML."""

    key: Annotated[str, ExistingKey("The property's key.", or_new=True)]
    value: Annotated[object, YamlValue("Its value.", prompt=phrase("Its value, as YAML"))]
    paths: NotesAndFolders = ()
    text: str = ""  # The value as it was typed, where writing `value` would spell it otherwise.
    where: Where = None
    add: Annotated[bool, Flag(phrase("Add the value to the property's list. A lone value becomes a list."))] = False
    drop: Annotated[bool, Flag(phrase("Take the value out of the property's list."))] = False
    examples = ("cone 6 Kiln 'Glaze tests'", "--remove draft Kiln", "--add kilns anagama --where tag:wood")
    example_vault = {"Kiln.md": "", "Glaze tests.md": "---\ncone: 4\n---\n"}
    label = phrase("Set a property…")
    verb = "property"
    menu_rank = -1
    variants = {"remove": RemoveProperty}

    def title(self) -> str:
        """Word the plan's title, which says whether the property is set or gains or loses an item, and where."""
        what = describe_choice(self.paths, self.where)
        if self.add:
            return tr("Add an item to the property {key} in {what}", key=self.key, what=what)
        if self.drop:
            return tr("Drop an item from the property {key} in {what}", key=self.key, what=what)
        return tr("Set the property {key} in {what}", key=self.key, what=what)

    def stage(self, draft: Draft) -> None:
        """Set the property in the chosen notes of the draft, or add the value to its list, or drop it from there."""
        value = spelled_value(self.text) if self.text else self.value
        set_property_in(draft, self.key, value, self.paths, self.where, self._action())

    def _action(self) -> Literal["set", "add", "drop"]:
        """Turn the `add` and `drop` flags into the name of the edit. Raise `Invalid` if both are on."""
        if self.add and self.drop:
            raise Invalid(tr("--add and --drop cannot go together."), tr("Give one or the other."))
        if self.add:
            return "add"
        return "drop" if self.drop else "set"

    @classmethod
    def from_texts(cls, texts: Mapping[str, Sequence[str]], options: Mapping[str, object]) -> Self:
        """Build the request from typed arguments, and keep the value's text if parsing would respell it, as `007`."""
        (text,) = texts["value"]
        if has_spelling(spelled_value(text)):
            options = {**options, "text": text.strip()}
        return super().from_texts(texts, options)

    @classmethod
    def forms(cls, form: FormContext) -> Iterator[Offer]:
        """Offer to set the property, to add an item to it and to drop one."""
        for offer in super().forms(form):
            yield offer
            yield _with_flag(offer, "add", tr("Add an item to a list property…"))
            yield _with_flag(offer, "drop", tr("Drop an item from a list property…"))


def _with_flag(offer: Offer, flag: str, label: str) -> Offer:
    """Copy an offer, with another label and one flag of its request switched on."""

    def request(*answers: str) -> Request:
        return msgspec.structs.replace(offer.request(*answers), **{flag: True})

    return msgspec.structs.replace(offer, label=label, request=request)
