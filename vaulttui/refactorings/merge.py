"""`merge`."""

from collections.abc import Collection
from itertools import chain, count
from typing import Annotated

from vaulttui.common.errors import CannotEdit, Invalid
from vaulttui.common.translation import phrase, tr
from vaulttui.edit.draft import Draft
from vaulttui.edit.edit_filter import EVERY_LINK, Reach
from vaulttui.edit.links.heading_links import links_into
from vaulttui.edit.links.targets import is_right_relative, respell, still_leads
from vaulttui.edit.moves.relink import LinkChange, give_way
from vaulttui.edit.properties.merge import united_properties
from vaulttui.edit.sections.anchors import rename_block
from vaulttui.edit.sections.nest import Nesting
from vaulttui.requests.fields import ExistingFile, Flag, KeepSettings, KeepWords
from vaulttui.requests.refactoring import Refactoring
from vaulttui.requests.request import Turn, titled
from vaulttui.storage.warnings import HarmedLink
from vaulttui.syntax.document import Document, Reference
from vaulttui.syntax.lines import appended, line_end_of, with_line_ends
from vaulttui.syntax.markdown.anchors import Anchors, heading_key, is_drawing
from vaulttui.syntax.markdown.body import swallows_what_follows
from vaulttui.syntax.markdown.labels import Labels
from vaulttui.syntax.rewrite.display_text import DisplayRewriter
from vaulttui.syntax.spans import spliced
from vaulttui.syntax.yaml.errors import worded_cause
from vaulttui.syntax.yaml.frontmatter import body_start
from vaulttui.syntax.yaml.quotes import with_quotes
from vaulttui.vault.index.resolver import Resolution
from vaulttui.vault.lookup import find_note, refuse_offloaded
from vaulttui.vault.model import is_readable

_MARKER_KEYS = ("kanban-plugin", "excalidraw-plugin")


class Merge(Refactoring, tag="merge", frozen=True):
    """Append FROM to INTO, unite their properties, redirect the links, and remove FROM."""

    source: Annotated[
        str, ExistingFile("The note that goes.", phrase("Merge which note?"), "FROM", is_subject=True, notes_only=True)
    ]
    into: Annotated[str, ExistingFile("The note that stays.", phrase("Merge it into which note?"), notes_only=True)]
    keep_settings: KeepSettings = False
    heading: Annotated[bool, Flag(phrase("Put its text under a heading of its name, and send its links there."))] = (
        False
    )
    keep_words: KeepWords = None

    examples = ("'Glaze notes' Glazes", "Shino Glazes --heading")
    label = phrase("Merge into…")
    verb = "merge"
    turn = Turn.REMOVE

    def title(self) -> str:
        return tr("Merge {what} into {other}", what=titled(self.source), other=titled(self.into))

    def stage(self, draft: Draft) -> None:
        source, into = (find_note(draft, draft.whereabouts(name)) for name in (self.source, self.into))
        if source == into:
            raise Invalid(tr("{source} cannot be merged into itself.", source=source), tr("Name two notes."))
        for path in (source, into):
            _refuse_unfit(draft, path)
        draft.essential.update(map(draft.origin, (source, into)))
        _part_block_ids(draft, source, into)
        nesting = Nesting(draft, source, into) if self.heading else None
        to_its_heading = nesting.subpath_change if nesting else None
        if not nesting:
            _warn_of_shared_headings(draft, source, into)
        _warn_of_plugins_and_fences(draft, source, into)
        data = draft.bytes_of(source)
        leading = [(link, draft.resolver.resolve(link, source)) for link in draft.document(source).references]
        reach = Reach(keeps_settings=self.keep_settings, keeps_words=bool(self.keep_words))
        give_way(draft, {source: into}, reach, to_its_heading)
        moving = _as_if_in(draft, data, leading, source, into, to_its_heading, keeps_words=reach.keeps_words)
        moving = _with_own_labels(moving, draft.bytes_of(into))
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

        draft.revise(into, united_properties(draft.bytes_of(into), moving, warn_of_clash), "property")
        draft.revise(into, _with_body(draft.bytes_of(into), moving[body_start(moving) :]), "text")


def _refuse_unfit(draft: Draft, path: str) -> None:
    refuse_offloaded(draft, path)
    draft.refuse_outside(draft.origin(path), phrase("Only the vault's own notes can be merged."))
    document = draft.document(path)
    if not is_readable(document):
        raise CannotEdit(tr("{path} cannot be read as a note.", path=path))
    if error := document.yaml_error:
        raise CannotEdit(
            tr(
                "{path}: its frontmatter does not parse (line {line}: {cause}).",
                path=path,
                line=error[0],
                cause=worded_cause(error[1]),
            ),
            tr("Mend it first."),
        )
    if document.misplaced_block:
        raise CannotEdit(tr("{path}: its properties are misplaced (V14).", path=path), tr("Mend that first."))


def _free_suffix(name: str, taken: Collection[str]) -> str:
    return next(f"-{number}" for number in count(2) if f"{name}-{number}" not in taken)


def _part_block_ids(draft: Draft, source: str, into: str) -> None:
    ours, theirs = ({block.id.lower(): block.id for block in draft.document(path).blocks} for path in (source, into))
    for key in sorted(ours.keys() & theirs.keys()):
        new = ours[key] + _free_suffix(key, ours.keys() | theirs.keys())
        rename_block(draft, source, f"^{key}", new, EVERY_LINK)


def _with_own_labels(moving: bytes, staying: bytes) -> bytes:
    """A footnote or a link label that the other note defines or uses otherwise gains a number."""
    ours, theirs = Labels(moving), Labels(staying)
    taken = {*theirs.defined, *theirs.used, *ours.defined, *ours.used}
    suffixes = {}
    for key, label in ours.defined.items():
        other = theirs.defined.get(key)
        means_the_same = other and label.meaning and other.meaning == label.meaning
        if (other or key in theirs.used) and not means_the_same:
            suffixes[key] = _free_suffix(key, taken).encode()
    return ours.with_suffixes(suffixes)


def _warn_of_shared_headings(draft: Draft, source: str, into: str) -> None:
    ours, theirs = draft.document(source), draft.document(into)
    own_keys = {heading_key(heading.text) for heading in theirs.headings}
    for heading in ours.headings:
        if heading_key(heading.text) in own_keys:
            draft.warn(
                tr(
                    "Both notes have a heading {text!r}. A link to either will lead to the one from {into}.",
                    text=heading.text,
                    into=into,
                )
            )
    before, after = Anchors(ours), Anchors(Document(headings=theirs.headings + ours.headings))
    for referrer, links in links_into(draft, [source]):
        for link, _ in links:
            was, now = (side.heading_of(link) for side in (before, after))
            if link.kind != "mention" and was is not None and now not in (None, len(theirs.headings) + was):
                written = f"{link.target}#{link.subpath}"
                draft.warn(
                    HarmedLink(
                        draft.origin(referrer),
                        link.line,
                        link.column,
                        written,
                        tr("another heading of {into}", into=into),
                    )
                )


def _warn_of_plugins_and_fences(draft: Draft, source: str, into: str) -> None:
    ours, theirs = draft.document(source), draft.document(into)
    if is_drawing(theirs):
        draft.warn(
            tr("{into} is a drawing, so its plugin may hide or drop the text of {source}.", into=into, source=source)
        )
    elif swallows_what_follows(draft.bytes_of(into)):
        draft.warn(
            tr(
                "{into} ends in an open code fence or comment, and the text of {source} would land inside it.",
                into=into,
                source=source,
            )
        )
    for key in _MARKER_KEYS:
        if key in ours.properties and key not in theirs.properties:
            draft.warn(
                tr(
                    "{source} brings the key {key}, so that plugin will open {into} as its own.",
                    source=source,
                    key=key,
                    into=into,
                )
            )


def _as_if_in(
    draft: Draft,
    data: bytes,
    leading: list[tuple[Reference, Resolution]],
    source: str,
    into: str,
    to_its_heading: LinkChange | None,
    *,
    keeps_words: bool,
) -> bytes:
    """The note's bytes, with each link spelled so that it leads from `into` to where it led."""
    resolver, rewriter, changes = draft.resolver, DisplayRewriter(data), []
    for link, (old, fitted) in leading:
        if old is None or link.kind == "mention":
            continue
        new, splices = into if old == source else old, []
        if link.target and not still_leads(resolver, link, (source, (old, fitted)), (into, new)):
            if target := respell(resolver, link, into, old, new, relative=is_right_relative(link, source, old)):
                splices += rewriter.target(link, target, old)
            else:
                now = resolver.resolve(link, into)[0]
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
    own_body = data[body_start(data) :]
    if not body.strip() or body == own_body:
        return data
    line_end = line_end_of(data if b"\n" in data else body)
    return appended(data, with_line_ends(body.lstrip(b"\r\n"), line_end), blank_line=bool(own_body.strip()))
