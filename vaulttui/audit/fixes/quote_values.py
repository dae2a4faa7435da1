"""Repair frontmatter that is invalid only for want of quotes."""

from vaulttui.common.translation import tr
from vaulttui.edit.draft import Draft
from vaulttui.edit.properties.bulk import revise_properties
from vaulttui.requests.request import Request, describe_files
from vaulttui.syntax.yaml.edit.properties import editable_properties
from vaulttui.syntax.yaml.edit.repair import quote_invalid_values
from vaulttui.vault.lookup import notes_in, select_notes


class QuoteValues(Request, tag="quote-values", frozen=True):
    paths: tuple[str, ...]

    def title(self) -> str:
        return tr("Quote the invalid values in {what}", what=describe_files(*self.paths))

    def stage(self, draft: Draft) -> None:
        revise_properties(draft, notes_in(draft, select_notes(draft, self.paths)), _quote_values)


def _quote_values(data: bytes) -> bytes:
    repaired = quote_invalid_values(data)
    if repaired is None:
        editable_properties(data)  # Says what is wrong, unless nothing is.
    return repaired or data
