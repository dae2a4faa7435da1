"""Ask for a decision, a session block or a pattern in the New note form."""

from vaulttui.common.errors import VaultError
from vaulttui.common.translation import tr
from vaulttui.profiles.tolvi import documents
from vaulttui.profiles.tolvi.sync import Sync, SyncRefused
from vaulttui.requests.note_form import BODY, FormField, NoteForm, Values, choice_field
from vaulttui.requests.request import Request


class TolviForm(NoteForm):
    def fields(self, values: Values) -> list[FormField]:
        """List the New note form's fields: the document's type, title, slug and status."""
        return [
            choice_field("type", "type", list(documents.FOLDERS)),
            FormField("title", tr("title")),
            FormField("slug", "slug", hint=tr("made from the title")),
            choice_field("status", "status", list(documents.STATUSES)),
        ]

    def request(self, values: Values) -> Request:
        """Build the `Sync` request from the form's values. A blank body asks for the type's skeleton."""
        body = values[BODY] if values[BODY].strip() else None
        return Sync(values["type"], values["title"], body, values["slug"], values["status"])

    def faults(self, refusal: VaultError, values: Values) -> dict[str, str]:
        """Map each form field at fault to the reason why the document was refused."""
        if isinstance(refusal, SyncRefused):
            return {fault.field: str(fault) for fault in refusal.faults}
        return super().faults(refusal, values)
