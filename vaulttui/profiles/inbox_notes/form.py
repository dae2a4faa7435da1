"""Ask for a type and a status in the New note form."""

from vaulttui.requests.note_form import FormField, NoteForm, Values, choice_field


class InboxNotesForm(NoteForm):
    def fields(self, values: Values) -> list[FormField]:
        name, tags = super().fields(values)
        kind = choice_field("type", "type", self.profile.choices("type", {}), "note")
        status = choice_field("status", "status", self.profile.choices("status", {}), "draft")
        return [name, kind, status, tags]
