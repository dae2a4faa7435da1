"""`set-property`."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Annotated, Self

import msgspec

from vaulttui.common.errors import CannotEdit, Invalid
from vaulttui.common.translation import phrase, tr
from vaulttui.edit.draft import Draft
from vaulttui.edit.properties.bulk import check_key, revise_properties
from vaulttui.refactorings.remove_property import RemoveProperty
from vaulttui.requests.fields import ExistingKey, Flag, FormContext, NotesAndFolders, YamlValue
from vaulttui.requests.file_choice import Where, chosen_notes, titled_choice
from vaulttui.requests.offers import Offer
from vaulttui.requests.refactoring import Refactoring
from vaulttui.requests.request import Request
from vaulttui.syntax.yaml.items import add_item, drop_item
from vaulttui.syntax.yaml.properties import set_property
from vaulttui.syntax.yaml.source_values import spelled_value
from vaulttui.syntax.yaml.splice import has_spelling
from vaulttui.syntax.yaml.values import is_blank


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
    label = phrase("Set a property…")
    verb = "property"
    menu_rank = -1
    variants = {"remove": RemoveProperty}

    def title(self) -> str:
        what = titled_choice(self.paths, self.where)
        if self.add:
            return tr("Add an item to the property {key} in {what}", key=self.key, what=what)
        if self.drop:
            return tr("Drop an item from the property {key} in {what}", key=self.key, what=what)
        return tr("Set the property {key} in {what}", key=self.key, what=what)

    def stage(self, draft: Draft) -> None:
        check_key(self.key)
        value = spelled_value(self.text) if self.text else self.value
        try:
            set_property(b"", self.key, value)
        except CannotEdit as error:
            raise Invalid(error.message, tr("Give another value.")) from error
        edit = self._edit(value)
        notes = chosen_notes(draft, self.paths, self.where)
        revise_properties(draft, notes, lambda data: edit(data, self.key, value))

    def _edit(self, value: object) -> Callable[[bytes, str, object], bytes]:
        if self.add and self.drop:
            raise Invalid(tr("--add and --drop cannot go together."), tr("Give one or the other."))
        if not self.add and not self.drop:
            return set_property
        if is_blank(value) or isinstance(value, list | dict):
            raise Invalid(tr("--add and --drop take one item."), tr("Put it in quotes if it is text."))
        return add_item if self.add else drop_item

    @classmethod
    def from_texts(cls, texts: Mapping[str, Sequence[str]], options: Mapping[str, object]) -> Self:
        (text,) = texts["value"]
        if has_spelling(spelled_value(text)):
            options = {**options, "text": text.strip()}
        return super().from_texts(texts, options)

    @classmethod
    def forms(cls, form: FormContext) -> Iterator[Offer]:
        for offer in super().forms(form):
            yield offer
            yield _with_flag(offer, "add", tr("Add an item to a list property…"))
            yield _with_flag(offer, "drop", tr("Drop an item from a list property…"))


def _with_flag(offer: Offer, flag: str, label: str) -> Offer:
    def request(*answers: str) -> Request:
        return msgspec.structs.replace(offer.request(*answers), **{flag: True})

    return msgspec.structs.replace(offer, label=label, request=request)
