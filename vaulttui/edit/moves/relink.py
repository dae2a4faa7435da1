"""Point links elsewhere, or turn them into text. No file moves."""

import posixpath
from collections.abc import Callable, Mapping
from itertools import starmap

from vaulttui.common.errors import CannotEdit
from vaulttui.common.paths import fold, folder_of, is_media, join, name_of, stem_of, without_md
from vaulttui.common.translation import tr
from vaulttui.edit.draft import Draft
from vaulttui.edit.edit_filter import NO_FILTER, EditFilter
from vaulttui.edit.links.find_links import Links, links_to
from vaulttui.edit.links.rewrite import rewrite_references, rewriter_for
from vaulttui.edit.links.targets import is_valid_relative_path, respell
from vaulttui.edit.moves.move import old_name
from vaulttui.edit.queries.comparisons import follow_comparisons
from vaulttui.edit.queries.renames import PathRenaming
from vaulttui.syntax.document import URL_FORMS, WIKI_FORMS, Reference
from vaulttui.syntax.rewrite.display_text import DisplayRewriter, address_of
from vaulttui.syntax.spans import Splice
from vaulttui.vault.lookup import find_folder

LinkChange = Callable[[DisplayRewriter, str, Reference], list[Splice]]


def change_links(draft: Draft, links: Links, change: LinkChange, edit_filter: EditFilter = NO_FILTER) -> None:
    """Apply one change to each of the links. A file in which that fails is named and left alone."""
    for source, references in links.items():
        with draft.attempt(source):
            rewriter = rewriter_for(draft, source)
            changes = [(link, splices) for link in references if (splices := change(rewriter, source, link))]
            rewrite_references(draft, source, changes, edit_filter, keeps_links=False)


def change_to_target(draft: Draft, path: str, *, led_to: str | None = None, keep_query: bool = True) -> LinkChange:
    """Return a function that gives the splices to point a link at `path`.

    `led_to` is the file that the links led to, for when it has just been deleted and they no longer resolve.
    """

    def change(rewriter: DisplayRewriter, source: str, link: Reference) -> list[Splice]:
        old = led_to or draft.resolver.resolve(link, source).path
        if old:
            relative = is_valid_relative_path(link, source, old)
        else:
            relative = _seems_relative(draft, link, source)
        target = respell(draft.resolver, link, source, old, path, relative=relative)
        if target is None:
            raise CannotEdit(
                tr("{source}:{line}: no link of this kind can spell {path}.", source=source, line=link.line, path=path)
            )
        return rewriter.target(link, target, old, keep_query=keep_query)

    return change


def repair_to_target(draft: Draft, path: str, *, keep_text: bool) -> LinkChange:
    """Return a function that points a faulty link at `path`, with display text to hide any folders that it gains.

    With `keep_text`, a link that called the file by another name goes on showing that name.
    """
    # Obsidian cannot follow `pic.png?raw=true`.
    point = change_to_target(draft, path, keep_query=not draft.model.conventions.obsidian.is_present)

    def change(rewriter: DisplayRewriter, source: str, link: Reference) -> list[Splice]:
        splices = point(rewriter, source, link)
        before, after = address_of(link), rewriter.address_after(link, splices)
        has_its_name = _bare_name(before.target) == _bare_name(path)
        if keep_text and not has_its_name:
            return rewriter.showing(link, splices, before._replace(target=name_of(before.target)))
        if after.target.count("/") <= before.target.count("/"):
            return splices
        if fold(without_md(name_of(before.target))) == fold(without_md(name_of(path))):
            return rewriter.keeping_words(link, splices)
        return rewriter.showing(link, splices, after._replace(target=name_of(after.target)))

    return change


def _bare_name(path: str) -> str:
    """Reduce a path to a name for comparing: case-folded, with no folders, and no `.md` or media extension."""
    without_extension, _ = posixpath.splitext(name_of(path))
    return fold(without_extension if is_media(path) else stem_of(path))


def change_by_position(chosen: Mapping[tuple[str, int], LinkChange]) -> LinkChange:
    """Combine functions that each change one link into one, which picks by the link's file and start offset."""
    return lambda rewriter, source, link: chosen[source, link.start](rewriter, source, link)


def _seems_relative(draft: Draft, link: Reference, source: str) -> bool:
    """Tell whether a broken Markdown path is relative, as GitHub takes it, and not plainly from the root."""
    first, slash, _ = link.target.partition("/")
    if link.form not in URL_FORMS or not (first and slash):
        return False
    return not find_folder(draft, first) or bool(find_folder(draft, join(folder_of(source), first)))


def change_to_text(draft: Draft) -> LinkChange:
    """Return a function that gives the splices to turn a link into the text that it shows."""

    def change(rewriter: DisplayRewriter, source: str, link: Reference) -> list[Splice]:
        if link.form in (*WIKI_FORMS, "markdown", "image"):
            return rewriter.plain_text(link)
        if link.kind != "mention":
            draft.warn(
                tr(
                    "{source}:{line}: this reference ({form}) has no text to leave, and stays.",
                    source=source,
                    line=link.line,
                    form=link.form,
                )
            )
        return []

    return change


def delete_and_redirect(
    draft: Draft, kept: Mapping[str, str], edit_filter: EditFilter = NO_FILTER, also: LinkChange | None = None
) -> None:
    """Delete each file that is a key, and send its links to the file that it maps to. `also` changes more of each."""
    links = {source: found for source, found in links_to(draft, list(kept)).items() if source not in kept}
    changes = {gone: change_to_target(draft, path, led_to=gone) for gone, path in kept.items()}
    chosen = {
        (source, link.start): changes[draft.resolver.resolve(link, source).path or ""]
        for source in links
        for link in links[source]
    }
    for gone, path in kept.items():
        draft.delete(gone, successor=path)  # First, so that the other's name is not ambiguous.

    def change(rewriter: DisplayRewriter, source: str, link: Reference) -> list[Splice]:
        splices = chosen[source, link.start](rewriter, source, link)
        return splices + also(rewriter, source, link) if also else splices

    change_links(draft, links, change, edit_filter)
    follow_comparisons(draft, PathRenaming(draft, kept, {}), edit_filter)
    draft.log.old_names += starmap(old_name, kept.items())
