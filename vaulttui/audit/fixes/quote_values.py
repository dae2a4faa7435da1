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
        """Word the plan's title: "Quote the invalid values in" and the notes."""
        return tr("Quote the invalid values in {what}", what=describe_files(*self.paths))

    def stage(self, draft: Draft) -> None:
        """Put quotes around the values that make each note's frontmatter invalid YAML, in the draft."""
        revise_properties(draft, notes_in(draft, select_notes(draft, self.paths)), _quote_values)


def _quote_values(data: bytes) -> bytes:
    """Give a note's bytes with quotes around the values that break its YAML. Raise if quotes cannot mend it."""
    repaired = quote_invalid_values(data)
    if repaired is None:
        editable_properties(data)  # Says what is wrong, unless nothing is.
    return repaired or data
