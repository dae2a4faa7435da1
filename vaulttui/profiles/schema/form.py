"""Build the New note form from the fields that the schema gives the chosen type."""

from vaulttui.common.errors import VaultError
from vaulttui.common.translation import tr
from vaulttui.profiles.schema.model import Field, Schema
from vaulttui.profiles.schema.profile import SchemaProfile
from vaulttui.profiles.schema.write import NoteRefused, WriteNote
from vaulttui.requests.note_form import BODY, FormField, NoteForm, Values, choice_field, tags_field, typed_tags
from vaulttui.requests.request import Request
from vaulttui.syntax.yaml.edit.source_values import typed_value

_EXTRA = "extra:"
_OWN_FIELDS = ("type", "domain", "tags", "created", "modified")
_FORM_NAMES = {"target_type": "type", "target_domain": "domain", "target_folder": "folder", "artifact_body": BODY}


class SchemaForm(NoteForm):
    @property
    def _schema(self) -> Schema:
        """Return the vault's schema, which is always readable when this form is used."""
        assert isinstance(self.profile, SchemaProfile) and self.profile.schema
        return self.profile.schema

    def fields(self, values: Values) -> list[FormField]:
        """List the New note form's fields: those of every note, and the schema's own for the chosen type."""
        schema = self._schema
        kind = choice_field("type", "type", schema.types, "note")
        own = schema.fields_for(values.get("type") or kind.default)
        return [
            kind,
            choice_field("domain", "domain", schema.domains),
            FormField("slug", "slug", hint=tr("lower case, with hyphens")),
            tags_field(),
            FormField("folder", tr("folder"), hint=tr("the type's own, if it has one")),
            *(_extra_field(field) for field in own if field.name not in _OWN_FIELDS),
            FormField("index_section", tr("index heading"), hint=tr("lists it in index.md")),
        ]

    def request(self, values: Values) -> Request:
        """Build the `WriteNote` request from the form's values. It is logged as `ingest`."""
        is_indexed = bool(values["index_section"])
        return WriteNote(
            artifact_body=values[BODY],
            target_type=values["type"],
            target_domain=values["domain"],
            slug=values["slug"],
            target_folder=values["folder"],
            tags=typed_tags(values),
            frontmatter_extra=self._extra_properties(values),
            log_op="ingest",
            log_details=values["slug"] or "-",
            index_entry=is_indexed,
            index_section=values["index_section"],
            index_entry_text=f"[[{values['slug']}]]" if is_indexed else "",
        )

    def _extra_properties(self, values: Values) -> dict[str, object]:
        """Collect the values of the schema's own fields as properties. A text that starts with `[` is read as YAML."""
        properties: dict[str, object] = {}
        for field in self._schema.fields_for(values["type"]):
            text = values.get(_EXTRA + field.name)
            if text and text.startswith("["):
                properties[field.name] = typed_value(text)
            elif text or (text == "" and field.required and field.may_be_empty):
                properties[field.name] = text
        return properties

    def faults(self, refusal: VaultError, values: Values) -> dict[str, str]:
        """Map each form field to the message of the schema violation that concerns it."""
        if not isinstance(refusal, NoteRefused):
            return super().faults(refusal, values)
        faults = {}
        for violation in refusal.violations:
            name = _FORM_NAMES.get(violation.field, violation.field)
            message = violation.message.replace(violation.field, name, 1)  # In the form's own word for the field.
            if name in values:
                faults[name] = message
            else:
                faults[_EXTRA + name] = message
        return faults


def _extra_field(field: Field) -> FormField:
    """Make the form field for a field of the schema: a menu if it has choices, and otherwise a text box."""
    name = _EXTRA + field.name
    if field.choices and field.required:
        return choice_field(name, field.name, field.choices, "active")
    if field.choices:
        return choice_field(name, field.name, ["", *field.choices], "active")
    if field.required:
        return FormField(name, field.name, hint=tr("required"))
    return FormField(name, field.name)
