"""The New note form, by the vault's profile."""

from vaulttui.common.errors import VaultError
from vaulttui.requests.note_form import BODY, FormField, Values, note_form
from vaulttui.requests.request import Request
from vaulttui.workspace.reader import live_vault
from vaulttui.workspace.workspace import Workspace

__all__ = ["BODY", "FormField"]


def form_fields(workspace: Workspace, values: Values) -> list[FormField]:
    return note_form(live_vault(workspace).model.profile).fields(values)


def form_request(workspace: Workspace, values: Values) -> Request:
    trimmed = {name: value.strip() for name, value in values.items()}
    return note_form(live_vault(workspace).model.profile).request(trimmed | {BODY: values.get(BODY, "")})


def form_faults(workspace: Workspace, values: Values) -> dict[str, str]:
    """What is wrong, by field."""
    try:
        workspace.plan(form_request(workspace, values), refresh=False)
    except VaultError as refusal:
        return note_form(live_vault(workspace).model.profile).faults(refusal, values)
    return {}
