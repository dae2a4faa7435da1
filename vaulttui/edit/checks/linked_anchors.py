"""Choose the notes that a plan must parse again, to see what becomes of their headings and blocks."""

from collections.abc import Callable

from vaulttui.edit.draft import Draft
from vaulttui.syntax.document import URL_FORMS

MANY_FILES = 1000


def anchors_matter_in(draft: Draft) -> Callable[[str], bool]:
    """Return a test of whether a note's anchors need checking.

    All do, unless the plan is so large that it pays to find first the notes whose headings or blocks have links.
    """
    if draft.has_model and sum(1 for _ in draft.touched()) > MANY_FILES:
        return lambda origin: origin in draft.compute_once(_with_links_into_them)
    return lambda origin: True


def _with_links_into_them(draft: Draft) -> set[str]:
    """Find the notes that have a working link to one of their headings or blocks."""
    model, found = draft.model, set()
    for source in model.graph.resolutions:
        for link, (target, _) in model.links(source):
            is_open = link.subpath and target not in found
            if is_open and target and model.anchors(target).has(link.subpath, slugs=link.form in URL_FORMS):
                found.add(target)
    return found
