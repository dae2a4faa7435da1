"""Write a note that the vault's schema accepts, with its companion, its log line and its index bullet."""

from collections.abc import Mapping
from pathlib import Path

import msgspec

from vaulttui.common.errors import Invalid
from vaulttui.common.text import nearest
from vaulttui.common.translation import tr
from vaulttui.edit.draft import Draft
from vaulttui.profiles.schema.fields import NoteFields
from vaulttui.profiles.schema.files import NoteFiles
from vaulttui.profiles.schema.model import Violation, quote_value
from vaulttui.vault.model import Model


class WriteNote(NoteFields, tag="write-note", frozen=True):
    def title(self) -> str:
        """Word the request for the history and for review, by the note's type and slug."""
        return tr("Write the {type} {slug}", type=self.target_type, slug=self.slug)

    def stage(self, draft: Draft) -> None:
        """Write the note and the files that go with it to the draft, or raise `NoteRefused` with every violation."""
        files = NoteFiles(self, draft)
        if files.violations:
            raise NoteRefused(files.violations)
        files.stage()
        draft.preview_report["status"] = "preview"

    @staticmethod
    def from_fields(fields: Mapping[str, object], root: Path) -> "WriteNote":
        """Make a request from JSON fields. If any is unknown or ill-typed, refuse it with all its other faults."""
        shapes = {field.name: field.type for field in msgspec.structs.fields(WriteNote) if field.name != "today"}
        given: dict[str, object] = {}
        faults = []
        for name, value in fields.items():
            if name == "vault_path" or (name in shapes and value is None):
                continue
            if name not in shapes:
                message = tr("{name} is not a field of a request.", name=quote_value(name))
                faults.append(
                    Violation(name, "unknown_field", value, list(shapes), message + nearest(name, list(shapes)))
                )
                continue
            try:
                given[name] = msgspec.convert(value, shapes[name])
            except msgspec.ValidationError as error:
                faults.append(
                    Violation(
                        name, "shape", value, [], tr("{name} has the wrong JSON type: {cause}.", name=name, cause=error)
                    )
                )
        request = msgspec.structs.replace(WriteNote(), **given)
        if faults:
            named = {fault.field for fault in faults}
            raise NoteRefused(faults + [other for other in violations(request, root) if other.field not in named])
        return request


class NoteRefused(Invalid):
    def __init__(self, violations: list[Violation]) -> None:
        super().__init__(" ".join(violation.message for violation in violations))
        self.violations = violations
        if all(violation.rule == "exists" for violation in violations):
            self.kind, self.exit_code = "exists", 3


def violations(request: WriteNote, root: Path) -> list[Violation]:
    """List all that is wrong with a request. It scans nothing, so a form can ask at every key."""
    return NoteFiles(request, Draft(root, lambda: Model(root))).violations
