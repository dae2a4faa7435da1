"""Renaming a heading or a block id, and every link to it."""

import re

from vaulttui.errors import Ambiguous, Exists, Invalid, NotFound
from vaulttui.planners.draft import Draft, Rewrite
from vaulttui.planners.following import Reach, rewrite_references, warn_of_unread
from vaulttui.planners.lookup import find_note, matching_files
from vaulttui.syntax.anchors import Anchors, github_slugs, heading_key, linkable
from vaulttui.syntax.facts import URL_FORMS, Document, Heading, Reference
from vaulttui.syntax.rewrite import Rewriter
from vaulttui.syntax.spans import Splice
from vaulttui.text import encode


def rename_anchor(draft: Draft, old: str, new: str, reach: Reach) -> None:
    note, _, old_anchor = old.partition("#")
    new_note, sign, new_anchor = new.partition("#")
    path = find_note(draft, note)
    if not sign:
        new_anchor = new
    elif new_note and path not in matching_files(draft, new_note):
        raise Invalid("A heading or block can be renamed only within its note.", f"Write {note}#{new_anchor}.")
    document = draft.document(path)
    renamer = (_BlockRenamer if old_anchor.startswith("^") else _HeadingRenamer)(path, document, old_anchor, new_anchor)
    draft.essential.add(draft.origin(path))
    draft.keeps_links = True
    for source in sorted({path, *draft.naming(draft.resolver.keys_of(path))}):
        with draft.attempt(source):
            _follow(draft, source, path, renamer, reach)
    # Links may have changed the note itself, so the anchor's place is looked up again.
    draft.edit(path, [renamer.rewrite(draft.bytes_of(path), draft.document(path))], keeps_links=True)
    warn_of_unread(draft)


def _follow(draft: Draft, source: str, path: str, renamer: "_BlockRenamer | _HeadingRenamer", reach: Reach) -> None:
    changes = []
    for reference in draft.document(source).references:
        leads_here = reference.subpath and draft.resolver.resolve(reference, source)[0] == path
        if leads_here and (parts := renamer.subpath(reference)):
            changes.append((reference, Rewriter(draft.bytes_of(source)).subpath(reference, parts)))
    if changes:
        rewrite_references(draft, source, changes, reach, keeps_links=True)


class _BlockRenamer:
    def __init__(self, path: str, document: Document, old: str, new: str) -> None:
        self._old, self._new = old[1:].lower(), new.removeprefix("^")
        ids = [block.id.lower() for block in document.blocks]
        if self._old not in ids:
            known = ", ".join(f"^{block.id}" for block in document.blocks[:10])
            raise NotFound(f"{path} has no block {old}.", f"It has {known or 'no block ids'}.")
        if not re.fullmatch("[A-Za-z0-9-]+", self._new):
            raise Invalid(f"{new!r} cannot be a block id.", "Use Latin letters, digits and hyphens.")
        if self._new.lower() != self._old and self._new.lower() in ids:
            raise Exists(f"{path} already has a block ^{self._new}.", "Choose another id.")
        self._index = ids.index(self._old)

    def subpath(self, reference: Reference) -> list[str] | None:
        return [f"^{self._new}"] if reference.subpath.lower() == f"^{self._old}" else None

    def rewrite(self, data: bytes, document: Document) -> Rewrite:
        block = document.blocks[self._index]
        return Rewrite("block", block.start, block.end, [Splice(block.start + 1, block.end, self._new.encode())])


class _HeadingRenamer:
    def __init__(self, path: str, document: Document, old: str, new: str) -> None:
        self._before = Anchors(document)
        self._index = _find_heading(path, document, self._before, old)
        parents, _, _ = old.rpartition("#")
        self._new = new = new.removeprefix(f"{parents}#" if parents else "").strip()
        if not heading_key(new) or not new.replace("\xa0", " ").replace("\u200d", "").isprintable():
            raise Invalid(f"No link could lead to a heading {new!r}.", "Give one line, with a letter or a digit.")
        self._headings = list(document.headings)
        renamed = self._headings[self._index]
        self._headings[self._index] = Heading(renamed.level, new, renamed.start, renamed.end)
        self._slugs = github_slugs(self._headings)
        others = (heading for index, heading in enumerate(self._headings) if index != self._index)
        if heading_key(new) != heading_key(renamed.text) and heading_key(new) in (heading_key(h.text) for h in others):
            raise Exists(f"{path} already has a heading {new!r}.", "Links could not tell the two apart.")

    def subpath(self, reference: Reference) -> list[str] | None:
        written = reference.subpath
        if written.startswith("^"):
            return None
        chain = self._before.chain(written)
        slugged = self._before.slug(written) if reference.form in URL_FORMS else None

        if slugged is not None and (not chain or (written.islower() and chain == [slugged])):
            return [self._slugs[slugged]] if self._slugs[slugged] != written.lower() else None
        if not chain or self._index not in chain:
            return None
        parts = filter(str.strip, written.split("#"))
        return [linkable(self._new) if index == self._index else part for index, part in zip(chain, parts, strict=True)]

    def rewrite(self, data: bytes, document: Document) -> Rewrite:
        heading = document.headings[self._index]
        line = data[heading.start : heading.end]
        if b"\n" in line.strip():
            start, end = 0, len(line.strip().rpartition(b"\n")[0].rstrip())
        else:
            text = re.match(rb"(?s)\s*#+[ \t]*(.*?)(?:[ \t]+#+)?\s*\Z", line)
            start, end = text.span(1) if text else (0, len(line))
        splice = Splice(heading.start + start, heading.start + end, encode(self._new))
        return Rewrite("heading", heading.start, heading.end, [splice])


def _find_heading(path: str, document: Document, anchors: Anchors, typed: str) -> int:
    same = [index for index, heading in enumerate(document.headings) if heading_key(heading.text) == heading_key(typed)]
    exact = [index for index in same if document.headings[index].text == typed]
    if len(same := exact or same) > 1:
        raise Ambiguous(f"{path} has {len(same)} headings {typed!r}.", "Put a parent first, as in Note#Parent#Heading.")
    if chain := same or anchors.chain(typed):
        return chain[-1]
    known = ", ".join(repr(heading.text) for heading in document.headings[:10])
    raise NotFound(f"{path} has no heading {typed!r}.", f"It has {known or 'no headings'}.")
