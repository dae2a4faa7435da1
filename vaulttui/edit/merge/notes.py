"""Append one note to another, so that every link leads to the same text afterwards."""

from collections.abc import Collection
from itertools import chain, count

from vaulttui.common.errors import Invalid
from vaulttui.common.translation import tr
from vaulttui.edit.draft import Draft
from vaulttui.edit.edit_filter import NO_FILTER, EditFilter
from vaulttui.edit.links.targets import is_valid_relative_path, needs_no_respelling, respell
from vaulttui.edit.merge.checks import refuse_unmergeable, warn_of_plugins_and_fences, warn_of_shared_headings
from vaulttui.edit.moves.relink import LinkChange, delete_and_redirect
from vaulttui.edit.properties.merge import unite_properties
from vaulttui.edit.sections.anchors import rename_block
from vaulttui.edit.sections.nest import Nesting
from vaulttui.storage.warnings import HarmedLink
from vaulttui.syntax.document import Reference
from vaulttui.syntax.lines import appended, line_end_of, with_line_ends
from vaulttui.syntax.markdown.labels import Labels
from vaulttui.syntax.rewrite.display_text import DisplayRewriter
from vaulttui.syntax.spans import spliced
from vaulttui.syntax.yaml.edit.quotes import with_quotes
from vaulttui.syntax.yaml.frontmatter import body_start
from vaulttui.vault.index.resolver import Resolution
from vaulttui.vault.lookup import find_note


def merge_notes(
    draft: Draft, typed_source: str, typed_into: str, edit_filter: EditFilter, *, insert_top_heading: bool = False
) -> None:
    """Append one note to another, unite their properties, redirect its links, and delete it.

    With `insert_top_heading`, its text goes under a heading of its name, and its links lead there.
    """
    source, into = (find_note(draft, draft.current_path(name)) for name in (typed_source, typed_into))
    if source == into:
        raise Invalid(tr("{source} cannot be merged into itself.", source=source), tr("Name two notes."))
    for path in (source, into):
        refuse_unmergeable(draft, path)
    draft.required_files.update(map(draft.origin, (source, into)))
    _rename_clashing_block_ids(draft, source, into)
    nesting = Nesting(draft, source, into) if insert_top_heading else None
    to_its_heading = nesting.subpath_change if nesting else None
    if not nesting:
        warn_of_shared_headings(draft, source, into)
    warn_of_plugins_and_fences(draft, source, into)
    data = draft.bytes_of(source)
    resolved_links = [(link, draft.resolver.resolve(link, source)) for link in draft.document(source).references]
    delete_and_redirect(draft, {source: into}, edit_filter, to_its_heading)
    moving = _with_links_respelled(
        draft, data, resolved_links, source, into, to_its_heading, keeps_words=edit_filter.keeps_words
    )
    moving = _with_unique_labels(moving, draft.bytes_of(into))
    if nesting:
        moving = nesting.nested(moving)

    def warn_of_clash(key: str, kept: str, lost: str) -> None:
        draft.warn(
            tr(
                "{key} clashes: {into} keeps {kept}, and {source} had {lost}.",
                key=key,
                into=into,
                kept=kept,
                source=source,
                lost=lost,
            )
        )

    draft.revise(into, unite_properties(draft.bytes_of(into), moving, warn_of_clash), "property")
    draft.revise(into, _with_body(draft.bytes_of(into), moving[body_start(moving) :]), "text")


def _free_suffix(name: str, taken: Collection[str]) -> str:
    """Give the first of `-2`, `-3` and so on that makes the name free."""
    return next(f"-{number}" for number in count(2) if f"{name}-{number}" not in taken)


def _rename_clashing_block_ids(draft: Draft, source: str, into: str) -> None:
    """Add a number to each block id of `source` that `into` has too. Its links follow."""
    ours, theirs = ({block.id.lower(): block.id for block in draft.document(path).blocks} for path in (source, into))
    for key in sorted(ours.keys() & theirs.keys()):
        new = ours[key] + _free_suffix(key, ours.keys() | theirs.keys())
        rename_block(draft, source, f"^{key}", new, NO_FILTER)


def _with_unique_labels(moving: bytes, staying: bytes) -> bytes:
    """Return `moving` with a number added to each footnote or link label that would clash with one in `staying`."""
    ours, theirs = Labels(moving), Labels(staying)
    taken = {*theirs.defined, *theirs.used, *ours.defined, *ours.used}
    suffixes = {}
    for key, label in ours.defined.items():
        other = theirs.defined.get(key)
        means_the_same = other and label.meaning and other.meaning == label.meaning
        if (other or key in theirs.used) and not means_the_same:
            suffixes[key] = _free_suffix(key, taken).encode()
    return ours.with_suffixes(suffixes)


def _with_links_respelled(
    draft: Draft,
    data: bytes,
    resolved_links: list[tuple[Reference, Resolution]],
    source: str,
    into: str,
    to_its_heading: LinkChange | None,
    *,
    keeps_words: bool,
) -> bytes:
    """Return the note's bytes, with each link spelled so that it leads from `into` to where it led."""
    resolver, rewriter, changes = draft.resolver, DisplayRewriter(data), []
    for link, resolution in resolved_links:
        old = resolution.path
        if old is None or link.kind == "mention":
            continue
        new = into if old == source else old
        splices = []
        if link.target and not needs_no_respelling(resolver, link, (source, resolution), (into, new)):
            if target := respell(resolver, link, into, old, new, relative=is_valid_relative_path(link, source, old)):
                splices += rewriter.target(link, target, old)
            else:
                now = resolver.resolve(link, into).path
                draft.warn(HarmedLink(draft.origin(source), link.line, link.column, link.target, now))
        if to_its_heading and old == source:
            splices += to_its_heading(rewriter, source, link)
        if splices:
            changes.append((link, splices))
    if keeps_words:
        changes = [(link, rewriter.keeping_words(link, splices)) for link, splices in changes]
    quoted = with_quotes(data, changes)
    shared = {link.scalar: splices for link, _, splices in quoted}
    return spliced(data, chain(*(own for _, own, _ in quoted), *shared.values()))


def _with_body(data: bytes, body: bytes) -> bytes:
    """Append a body to a note, in the note's own line ends, unless it is empty or the same."""
    own_body = data[body_start(data) :]
    if not body.strip() or body == own_body:
        return data
    line_end = line_end_of(data if b"\n" in data else body)
    return appended(data, with_line_ends(body.lstrip(b"\r\n"), line_end), blank_line=bool(own_body.strip()))
