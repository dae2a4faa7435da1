"""Keep a renamed note's old name as an alias."""

from vaulttui.common.paths import fold, is_hidden, stem_of
from vaulttui.edit.draft import Draft
from vaulttui.syntax.file_kinds import is_note
from vaulttui.syntax.yaml.edit.properties import extend_property
from vaulttui.syntax.yaml.values import aliases_of, key_of


def add_old_name_as_alias(draft: Draft, old: str, new: str) -> None:
    """Add a moved note's old name to its aliases, unless it keeps that name or has that alias."""
    if not is_note(new) or is_hidden(new) or fold(stem_of(old)) == fold(stem_of(new)):
        return
    with draft.attempt(new):
        properties = draft.document(new).properties
        if fold(stem_of(old)) not in map(fold, aliases_of(properties)):
            revised = extend_property(draft.bytes_of(new), key_of(properties, "aliases"), [stem_of(old)])
            draft.revise(new, revised, "property", keeps_links=True)
