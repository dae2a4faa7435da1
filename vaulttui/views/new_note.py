"""The New note form, by the vault's profile."""

from vaulttui.common.errors import VaultError
from vaulttui.requests.note_form import BODY, FormField, Values, note_form
from vaulttui.requests.request import Request
from vaulttui.workspace.workspace import Workspace

__all__ = ["BODY", "FormField"]


def form_fields(workspace: Workspace, values: Values) -> list[FormField]:
    return note_form(workspace.model.profile).fields(values)


def form_request(workspace: Workspace, values: Values) -> Request:
    trimmed = {name: value.strip() for name, value in values.items()}
    return note_form(workspace.model.profile).request(trimmed | {BODY: values.get(BODY, "")})


def form_faults(workspace: Workspace, values: Values) -> dict[str, str]:
    """What is wrong, by field."""
    try:
        workspace.plan(form_request(workspace, values), live=True)
    except VaultError as refusal:
        return note_form(workspace.model.profile).faults(refusal, values)
    return {}
