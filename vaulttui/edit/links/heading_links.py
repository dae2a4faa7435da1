"""Update the links to a note's headings when those change."""

import unicodedata
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping

from vaulttui.common.translation import tr
from vaulttui.edit.draft import Draft
from vaulttui.edit.edit_filter import EditFilter
from vaulttui.edit.links.rewrite import rewrite_references
from vaulttui.edit.queries.captures import follow_capture_headings
from vaulttui.storage.warnings import HarmedLink
from vaulttui.syntax.document import URL_FORMS, Document, Heading, Reference
from vaulttui.syntax.markdown.anchors import Anchors, github_slugs, heading_for_link
from vaulttui.syntax.rewrite.rewriter import Rewriter
from vaulttui.vault.index.resolver import name_keys

NewSubpath = Callable[[Reference], list[str] | None]
_MOST_ROUNDS = 8  # Following a link can change a heading that holds it, and so on.


class HeadingChange:
    """Map links from a note's old headings to its new ones. `after` holds them one for one."""

    def __init__(self, before: Document, after: list[Heading]) -> None:
        self._before, self._after = Anchors(before), Anchors(Document(headings=after))
        self._texts = {
            index: heading_for_link(new.text)
            for index, new in enumerate(after)
            if new.text != before.headings[index].text
        }
        self._headings, self._slugs = after, github_slugs(after)
        self.old_headings = before.headings

    def subpath(self, reference: Reference) -> list[str] | None:
        """Give what a link must have after its `#` now that the headings changed, split at `#`, or None if it stays."""
        written = reference.subpath
        if written.startswith("^"):
            return None
        if (slugged := self._slugged(reference)) is not None:
            return self._slug(slugged, written)
        chain = self._before.chain(written)
        if not chain or self._texts.keys().isdisjoint(chain):
            return None
        parts = zip(chain, filter(str.strip, written.split("#")), strict=True)
        return [self._texts.get(index, part) for index, part in parts]

    def _slugged(self, reference: Reference) -> int | None:
        """Find the index of the heading that a link names by GitHub slug (`#slow-firing`), or None if it does not."""
        written = reference.subpath
        chain = self._before.chain(written)
        slugged = None
        if reference.form in URL_FORMS:
            slugged = self._before.slug(written)
        if not chain or (written.islower() and chain == [slugged]):
            return slugged
        return None

    def wrong_heading(self, reference: Reference) -> Heading | None:
        """Find the wrong heading that the updated reference would lead to, since two now read the same."""
        if reference.subpath.startswith("^") or self._slugged(reference) is not None:
            return None
        before = self._before.chain(reference.subpath)
        after = self._after.chain("#".join(self.subpath(reference) or [reference.subpath]))
        if before and after and before[-1] != after[-1]:
            return self._headings[after[-1]]
        return None

    def _slug(self, index: int, written: str) -> list[str] | None:
        """Give the new `#` part for a link that named heading `index` by its GitHub slug, or None if it stays."""
        slug = self._slugs[index]
        if slug == unicodedata.normalize("NFC", written).lower():
            return None
        # A heading of emoji has no slug, and another heading's text may be this one's slug.
        is_usable = slug and self._after.chain(slug) in (None, [index])
        if is_usable or index not in self._texts:
            return [slug]
        return [self._texts[index]]


def links_to_anchors(draft: Draft, paths: Collection[str]) -> Iterator[tuple[str, list[tuple[Reference, str]]]]:
    """Yield each file that links to a heading or block of these notes, with its (link, target note) pairs."""
    resolver = draft.resolver
    keys = {key for path in paths for key in resolver.keys_of(path)}

    def may_lead_into_them(source: str) -> bool:
        return any(link.subpath and not keys.isdisjoint(name_keys(link)) for link in draft.links_named_in(source))

    for source in sorted({*paths, *filter(may_lead_into_them, draft.naming(keys))}):
        found = []
        with draft.attempt(source):
            for link in draft.document(source).references:
                if link.subpath and (target := resolver.resolve(link, source).path) and target in paths:
                    found.append((link, target))
        if found:
            yield source, found


def rewrite_subpaths(draft: Draft, renamed: Mapping[str, NewSubpath], edit_filter: EditFilter) -> None:
    """Rewrite the `#heading` or `#^block` part of the links to some notes.

    `renamed` maps each note to a function that gives a link's new parts, or None if it stays.
    """
    for source, links in links_to_anchors(draft, renamed):
        with draft.attempt(source):
            rewriter = Rewriter(draft.bytes_of(source))
            new_subpaths = ((link, renamed[target](link)) for link, target in links)
            if changes := [(link, rewriter.subpath(link, parts)) for link, parts in new_subpaths if parts]:
                rewrite_references(draft, source, changes, edit_filter, keeps_links=True)


def follow_headings(draft: Draft) -> None:
    """Update the links to every heading whose text has changed so far, whatever edit changed it."""
    log = draft.log
    for _ in range(_MOST_ROUNDS):
        waiting = log.heading_edits[len(log.followed_heading_edits) :]
        log.followed_heading_edits += waiting
        earliest = {each.origin: each for each in reversed(waiting)}
        by_filter: defaultdict[EditFilter, dict[str, HeadingChange]] = defaultdict(dict)
        for origin, before, edit_filter in earliest.values():
            path = draft.current_path(origin)
            headings = draft.document(path).headings
            if len(headings) == len(before.headings) and _texts(headings) != _texts(before.headings):
                by_filter[edit_filter][path] = HeadingChange(before, headings)
        for edit_filter, changes in by_filter.items():
            _warn_of_misdirected_links(draft, changes)
            rewrite_subpaths(draft, {path: change.subpath for path, change in changes.items()}, edit_filter)
            follow_capture_headings(draft, {path: change.old_headings for path, change in changes.items()}, edit_filter)


def _texts(headings: list[Heading]) -> list[str]:
    """List the text of each heading."""
    return [heading.text for heading in headings]


def _warn_of_misdirected_links(draft: Draft, changes: Mapping[str, HeadingChange]) -> None:
    """Warn of each link that will lead to another heading with the same text."""
    for source, links in links_to_anchors(draft, changes):
        for link, target in links:
            if link.kind != "mention" and (wrong_heading := changes[target].wrong_heading(link)):
                other = tr("another heading {text!r} of {target}", text=wrong_heading.text, target=target)
                draft.warn(
                    HarmedLink(draft.origin(source), link.line, link.column, f"{link.target}#{link.subpath}", other)
                )
