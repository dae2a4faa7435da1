"""Move sections of a note into notes of their own, so that every link leads to the same text afterwards."""

import re
from collections.abc import Sequence
from typing import Literal

import msgspec

from vaulttui.common.errors import CannotEdit
from vaulttui.common.paths import portable
from vaulttui.common.text import encode, some_of
from vaulttui.common.translation import phrase, tr
from vaulttui.edit.draft import Draft, Rewrite
from vaulttui.edit.edit_filter import EditFilter
from vaulttui.edit.links.heading_links import follow_headings
from vaulttui.edit.links.new_links import styled_target
from vaulttui.edit.links.rewrite import rewrite_references
from vaulttui.edit.links.targets import is_valid_relative_path, new_link, resolves_by_definition, respell
from vaulttui.edit.moves.link_updates import LinkRetargeter
from vaulttui.edit.special_files import is_symlink_to_note
from vaulttui.edit.unread_files import warn_of_unread
from vaulttui.storage.warnings import HarmedLink
from vaulttui.syntax.document import URL_FORMS, Document, Reference
from vaulttui.syntax.lines import line_start, next_line_start
from vaulttui.syntax.markdown.anchors import Anchors, is_drawing
from vaulttui.syntax.markdown.link_text import plain_words
from vaulttui.syntax.markdown.outline import Section
from vaulttui.syntax.parser import parse
from vaulttui.syntax.rewrite.rewriter import Rewriter
from vaulttui.syntax.sections.split import REST, SectionSplit, sections_of
from vaulttui.syntax.spans import Splice, span_at, spliced
from vaulttui.vault.index.resolver import Resolution, name_keys
from vaulttui.vault.lookup import refuse_offloaded
from vaulttui.vault.model import is_readable

Leave = Literal["link", "embed", "nothing"]

_LONGEST_NAME = 200  # Bytes, which leaves room for a number and the extension.
# How Dataview, Tasks and Bases name the note that holds the query.
_THIS_NOTE = re.compile(rb"\bthis\.\w|\bdv\.current\(|\bquery\.file\.|\[\[#?\]\]")


def extractable_sections(draft: Draft, path: str) -> list[Section]:
    """List a note's sections. Raise if it is a drawing, cannot be read, or is outside the vault."""
    refuse_offloaded(draft, path)
    draft.refuse_outside(draft.origin(path), phrase("Only the vault's own notes can be reshaped."))
    document = draft.document(path)
    if not is_readable(document) or is_drawing(document):
        raise CannotEdit(tr("{path} is a drawing, or cannot be read as a note, so it has no sections.", path=path))
    return sections_of(draft.bytes_of(path))


def note_name_from_heading(title: str) -> str:
    """Make a note's name from a heading. It is empty if the heading has no words."""
    words = plain_words(title).replace("/", " ")
    words = encode(words)[:_LONGEST_NAME].decode("utf-8", "ignore")
    name = portable(words)
    return "" if name == "_" else name


def extract_sections(
    draft: Draft, source: str, goals: Sequence[tuple[Section, str]], leave: Leave, edit_filter: EditFilter
) -> None:
    """Move each section to its new note. `goals` is in the note's order, and its paths must be free."""
    sections, paths = [section for section, _ in goals], [path for _, path in goals]
    data = draft.bytes_of(source)
    carving = SectionSplit(data, sections)
    numbers = {section.start: number for number, section in enumerate(sections_of(data))}
    texts = {path: carving.text_of(part) for part, path in enumerate(paths)}
    links = _ExtractionLinks(draft, source, carving, texts)
    draft.required_files.update([draft.origin(source), *paths])
    for path, text in texts.items():
        draft.write(path, text)
    links.update(edit_filter)
    follow_headings(draft)  # While the note still has them all, one for one.
    now = sections_of(draft.bytes_of(source))
    _cut(draft, source, [now[numbers[section.start]] for section in sections], paths, leave)
    _warn_of_plugins(draft, source, paths)
    warn_of_unread(draft)


def _cut(draft: Draft, source: str, sections: list[Section], paths: list[str], leave: Leave) -> None:
    """Take the sections out of the note, and leave a link, an embed or nothing in their place."""
    data, stand_ins = draft.bytes_of(source), []
    for path in paths:
        link = new_link(draft.resolver, draft.model.conventions.obsidian, source, path)
        stand_ins.append(encode({"link": link, "embed": f"!{link}", "nothing": ""}[leave]))
    headings, rewrites = {section.start for section in sections}, []
    for start, end, text in SectionSplit(data, sections).cuts(stand_ins):
        # The preview quotes the first line, and the diff has the rest.
        first = line_start(data, end - len(data[start:end].lstrip()))
        last = min(end, next_line_start(data, first))
        form = "section" if start in headings else "definition"
        around = [Splice(left, right, b"") for left, right in ((start, first), (last, end)) if left < right]
        rewrites.append(Rewrite(form, first, last, [Splice(first, last, text)], around))
    draft.edit(source, rewrites)


def _warn_of_plugins(draft: Draft, source: str, paths: list[str]) -> None:
    """Warn if the note is a Kanban board, or a query that moves refers to its own note."""
    if "kanban-plugin" in draft.document(source).properties:
        draft.warn(tr("{path} is a Kanban board, which loses those lanes and any settings in them.", path=source))
    for path in paths:
        text = draft.bytes_of(path)
        if b"`" in text and _THIS_NOTE.search(text):
            draft.warn(tr("A query in {path} names its own note, which was {other}.", path=path, other=source))


class _ExtractionLinks:
    """Update the links that an extraction affects. Make it before the new notes exist, to learn where each leads."""

    def __init__(self, draft: Draft, source: str, carving: SectionSplit, texts: dict[str, bytes]) -> None:
        self._draft, self._source = draft, source
        self._staying = carving.spans_that_stay()
        self._paths = dict(enumerate(texts)) | {REST: source}
        documents = {path: parse(path, text) for path, text in texts.items()}
        self._resolved_links = self._affected() | {
            path: [(link, draft.resolver.resolve(link, source)) for link in document.references]
            for path, document in documents.items()
        }
        whole = draft.document(source)
        documents[source] = parse(source, spliced(draft.bytes_of(source), carving.cuts([b""] * len(texts))))
        self._before, self._anchors = Anchors(whole), {path: Anchors(each) for path, each in documents.items()}
        self._heading_places = self._places_of_headings(whole, carving)
        self._block_places = {
            f"^{block.id.lower()}": self._paths[carving.part_at(block.start)] for block in reversed(whole.blocks)
        }

    def _affected(self) -> dict[str, list[tuple[Reference, Resolution]]]:
        """Find the links into the note, and those that a new note's name could capture."""
        draft, resolver, source = self._draft, self._draft.resolver, self._source
        keys = {key for path in self._paths.values() for key in resolver.keys_of(path)}
        resolved_links = {}
        for path in sorted({source, *draft.naming(keys)}):
            if is_symlink_to_note(draft, draft.origin(path)):
                continue
            with draft.attempt(path):
                links = draft.document(path).references
                if path == source:
                    links = [link for link in links if span_at(self._staying, link.start) >= 0]
                else:
                    links = [link for link in links if not keys.isdisjoint(name_keys(link))]
                resolved_links[path] = [(link, resolver.resolve(link, path)) for link in links]
        return resolved_links

    def _places_of_headings(self, whole: Document, carving: SectionSplit) -> list[tuple[str, int]]:
        """List each heading's note after the extraction, and its index there."""
        counts, places = dict.fromkeys(self._paths, 0), []
        for heading in whole.headings:
            part = carving.part_at(heading.start)
            places.append((self._paths[part], counts[part]))
            counts[part] += 1
        return places

    def update(self, edit_filter: EditFilter) -> None:
        """Rewrite the links, once the new notes exist, and warn of broken ones that now lead to a new note."""
        draft = self._draft
        new_notes = set(self._paths.values()) - {self._source}
        mended = []
        for here, links in self._resolved_links.items():
            was_in = self._source if here in new_notes else here
            retargeter = LinkRetargeter(draft, {}, {}, places={was_in: here})
            with draft.attempt(here):
                rewriter = Rewriter(draft.bytes_of(here))
                changes = [
                    (link, splices)
                    for link, before in links
                    if (splices := self._change(rewriter, retargeter, link, before, (was_in, here)))
                ]
                if changes:
                    rewrite_references(draft, here, changes, edit_filter, keeps_links=False)
            broken = (link for link, (old, _) in links if old is None and link.kind != "mention")
            mended += [f"{here}:{link.line}" for link in broken if draft.resolver.resolve(link, here).path]
        if mended:
            message = tr(
                "{count:,} broken link will lead to a new note: {names}"
                "|{count:,} broken links will lead to a new note: {names}",
                count=len(mended),
                names=some_of(mended),
            )
            draft.warn(message)

    def _change(
        self,
        rewriter: Rewriter,
        retargeter: LinkRetargeter,
        link: Reference,
        before: Resolution,
        places: tuple[str, str],
    ) -> list[Splice]:
        """Give the splices that keep one link leading to the same text. `places` is its old note and its new one."""
        (was_in, here), old = places, before.path
        new, parts = old, None
        if old == self._source and link.subpath:
            new, parts = self._new_place(link)
        if new is None and old is not None:
            return []
        if not link.target:
            target = self._target_from_within(link, here, new)
        elif new == old or new is None:
            target = retargeter.new_target(was_in, link, before)
        elif resolves_by_definition(self._draft.model.resolver, link, was_in):
            target = None
        else:
            relative = is_valid_relative_path(link, was_in, self._source)
            target = respell(self._draft.resolver, link, here, old, new, relative=relative)
            if target is None:
                self._draft.warn(HarmedLink(self._draft.origin(was_in), link.line, link.column, link.target))
                return []
        splices = rewriter.target(link, target, old) if target else []
        if parts and parts != list(filter(str.strip, link.subpath.split("#"))):
            splices += rewriter.subpath(link, parts)
        return splices

    def _new_place(self, link: Reference) -> tuple[str | None, list[str] | None]:
        """Find the note that now has the link's heading or block and, for a heading, its subpath there."""
        index, slugs = self._before.heading_of(link), link.form in URL_FORMS
        if index is not None:
            path, index = self._heading_places[index]
            return path, self._anchors[path].subpath_to(index, link)
        if not self._before.has(link.subpath, slugs=slugs):
            return self._source, None
        likely = [self._block_places.get(link.subpath.lower(), self._source), self._source, *self._anchors]
        return next((path for path in likely if self._anchors[path].has(link.subpath, slugs=slugs)), None), None

    def _target_from_within(self, link: Reference, here: str, new: str | None) -> str | None:
        """Spell the target that a link within a note, as `[[#Heading]]`, needs once its heading is in another note.

        Return None if it needs none.
        """
        if new is None or new == here or not link.subpath:
            return None
        if link.form in URL_FORMS:
            return styled_target(self._draft.resolver, "markdown", "relative", here, new)
        like = msgspec.structs.replace(link, target="name")
        return respell(self._draft.resolver, like, here, None, new, relative=False)
