"""Define the New note form. A profile that asks for more has a `form` module, which extends `NoteForm`."""

from collections.abc import Mapping
from datetime import date

import msgspec

from vaulttui.common.errors import VaultError
from vaulttui.common.plugins import declared_in, module_names
from vaulttui.common.translation import tr
from vaulttui.requests.builtin.new_note import NewNote
from vaulttui.requests.request import Request
from vaulttui.vault.profile.profile import Profile

BODY = "body"
Values = Mapping[str, str]


class FormField(msgspec.Struct, frozen=True):
    """Describe one field of the form. With `choices` it is a menu, and otherwise a text box."""

    name: str
    label: str
    choices: list[str] = []
    hint: str = ""
    default: str = ""


def choice_field(name: str, label: str, choices: list[str], preferred: str = "") -> FormField:
    """Make a menu, which starts at `preferred` if that is one of the choices."""
    return FormField(name, label, choices, default=preferred if preferred in choices else choices[0])


def tags_field() -> FormField:
    """Make the text box for tags."""
    return FormField("tags", "tags", hint=tr("separated by commas"))


def typed_tags(values: Values) -> list[str]:
    """Split the text of the tags field into tags, without their `#`."""
    return [tag.removeprefix("#") for tag in values["tags"].replace(",", " ").split()]


class NoteForm:
    """Say what the New note form asks, and turn the answers into a request."""

    def __init__(self, profile: Profile) -> None:
        self.profile = profile

    def fields(self, values: Values) -> list[FormField]:
        """List the fields, except the body. They may depend on the note's type in `values`."""
        return [FormField("name", tr("name"), hint=tr("with a / it is a path from the root")), tags_field()]

    def request(self, values: Values) -> Request:
        """Make the request that creates the note. All of `values` but the body come trimmed."""
        given = {key: values[key] for key in ("type", "status") if key in values}
        return NewNote(values["name"], values[BODY], typed_tags(values), given, str(date.today()))

    def faults(self, refusal: VaultError, values: Values) -> dict[str, str]:
        """Map each field at fault to the reason why the request was refused."""
        return {"name": str(refusal)}


def note_form(profile: Profile) -> NoteForm:
    """Return the profile's own form, or the plain one if it has none or its files are unusable."""
    package = "profiles." + profile.name.replace("-", "_")
    if "form" not in module_names(package) or profile.unusable_files():
        return NoteForm(profile)
    (kind,) = declared_in(f"{package}.form", NoteForm)
    return kind(profile)
