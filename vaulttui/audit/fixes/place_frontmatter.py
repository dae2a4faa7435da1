"""Repair frontmatter that is misplaced, so that Obsidian takes it for text."""

from vaulttui.common.errors import CannotEdit
from vaulttui.common.translation import tr
from vaulttui.edit.draft import Draft
from vaulttui.edit.properties.bulk import revise_properties
from vaulttui.requests.request import Request, describe_files
from vaulttui.syntax.yaml.frontmatter import locate
from vaulttui.syntax.yaml.misplaced import repair_misplaced_frontmatter
from vaulttui.vault.lookup import notes_in, select_notes


class PlaceFrontmatter(Request, tag="place-frontmatter", frozen=True):
    paths: tuple[str, ...]

    def title(self) -> str:
        """Word the plan's title: "Put the properties in place in" and the notes."""
        return tr("Put the properties in place in {what}", what=describe_files(*self.paths))

    def stage(self, draft: Draft) -> None:
        """Repair each note's misplaced frontmatter in the draft, so that Obsidian reads it as properties."""
        revise_properties(draft, notes_in(draft, select_notes(draft, self.paths)), _move_block_to_top)


def _move_block_to_top(data: bytes) -> bytes:
    """Give a note's bytes with its misplaced frontmatter repaired, or unchanged if it is in place.

    Raise `CannotEdit` if the result would not be valid properties.
    """
    if locate(data):
        return data
    mended = repair_misplaced_frontmatter(data)
    if mended is None:
        raise CannotEdit(tr("What stands there would not be valid properties."), tr("Edit it by hand."))
    return mended
