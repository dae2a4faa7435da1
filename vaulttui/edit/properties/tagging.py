"""Add a tag to some notes, or remove it from them."""

from collections.abc import Sequence

from vaulttui.common.errors import Invalid
from vaulttui.common.paths import fold
from vaulttui.common.translation import tr
from vaulttui.edit.draft import Draft, FileChoice
from vaulttui.edit.file_choice import chosen_files, chosen_notes, refuse_both
from vaulttui.edit.properties.bulk import revise_properties, warn_of_unparsed_uses
from vaulttui.edit.properties.tags import REMOVED, bare_tag, checked_tag, retag
from vaulttui.edit.unread_files import warn_of_unread_among
from vaulttui.syntax.yaml.edit.properties import extend_property
from vaulttui.vault.index.vocabulary import tags_in


def add_tag(draft: Draft, typed: str, paths: Sequence[str], where: FileChoice) -> None:
    """Add a tag to the `tags` property of each chosen note that lacks it."""
    tag = checked_tag(typed)
    lacking = (path for path in chosen_notes(draft, paths, where) if not _has_tag(draft, path, tag))
    revise_properties(draft, lacking, lambda data: extend_property(data, "tags", [tag]))


def remove_tag(draft: Draft, typed: str, paths: Sequence[str], where: FileChoice) -> None:
    """Take a tag out of the chosen files, but not the tags nested under it. A search may select canvases too."""
    tag = bare_tag(typed)
    if not tag:
        raise Invalid(tr("{text} cannot be a tag.", text=repr(typed)))
    refuse_both(paths, where)
    files = chosen_notes(draft, paths, None) if where is None else chosen_files(draft, where)
    tagged = [path for path in files if _has_tag(draft, path, tag)]
    for path in tagged:
        with draft.attempt(path):
            retag(draft, path, lambda name: REMOVED if fold(name) == fold(tag) else None)
    if not tagged:
        draft.warn(tr("None of these files has the tag #{tag}.", tag=tag))
    warn_of_unparsed_uses(draft, tag, files)
    warn_of_unread_among(draft, files)


def _has_tag(draft: Draft, path: str, tag: str) -> bool:
    """Tell whether the file has this very tag, in any letter case, in its properties or its text."""
    return fold(tag) in map(fold, tags_in(draft.cached_document(path)))
