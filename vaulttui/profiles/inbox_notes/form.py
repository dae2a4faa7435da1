"""Ask for a type and a status in the New note form."""

from vaulttui.requests.note_form import FormField, NoteForm, Values, choice_field


class InboxNotesForm(NoteForm):
    def fields(self, values: Values) -> list[FormField]:
        """List the New note form's fields: the name, a menu each for the type and the status, and the tags."""
        name, tags = super().fields(values)
        kind = choice_field("type", "type", self.profile.choices("type", {}), "note")
        status = choice_field("status", "status", self.profile.choices("status", {}), "draft")
        return [name, kind, status, tags]
