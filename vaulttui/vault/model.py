"""Keep the model of a vault current: take the paths that may have changed, and say what did."""

from collections.abc import Iterable
from pathlib import Path

import msgspec

from vaulttui.common.errors import VaultError
from vaulttui.common.paths import is_under
from vaulttui.syntax.document import Document
from vaulttui.syntax.file_kinds import is_base, is_note
from vaulttui.syntax.markdown.anchors import is_drawing
from vaulttui.syntax.yaml.values import aliases_of
from vaulttui.vault.contents import Contents
from vaulttui.vault.index.link_graph import LinkGraph
from vaulttui.vault.index.resolver import folder_key
from vaulttui.vault.own_change import OwnChange
from vaulttui.vault.profile.conventions import Conventions
from vaulttui.vault.scan.cache import load_cache, save_cache
from vaulttui.vault.scan.listing import Listing, offloaded_path, scan
from vaulttui.vault.scan.loader import Entry, Progress, current_entries
from vaulttui.vault.scan.renames import find_renames
from vaulttui.vault.scan.rescan import rescan

_NO_DOCUMENT = Document()


class Delta(msgspec.Struct):
    """Say what one update of the model changed. It is false if nothing did."""

    changed: dict[str, Entry | None] = {}  # Each file that came, went or has new bytes, with its entry before.
    own: set[str] = set()  # Those of them that this program wrote. Other programs changed the rest.
    relinked: set[str] = set()  # Sources whose references may lead elsewhere, or to other headings.
    backlinked: set[str] = set()  # Targets that gained or lost a referrer.
    renames: dict[str, str] = {}
    names_changed: bool = False  # A file or an alias came or went.
    conventions: bool = False  # The settings, the profile or the closed folders differ, so any finding may.
    error: VaultError | None = None  # The settings cannot be read now, so the last good ones hold.

    def __bool__(self) -> bool:
        return bool(self.changed or self.conventions)


class Freshness(msgspec.Struct):
    """Count how the notes compared with the cache when the model was loaded: the same, changed, or new."""

    clean: int = 0
    dirty: int = 0
    untracked: int = 0


class Model(Contents):
    """Keep a vault's contents current: `load` reads them all, and `update` looks again at some paths."""

    def __init__(self, root: Path, profile: str | None = None) -> None:
        super().__init__(root, profile)
        self._profile = profile
        self.renames: dict[str, str] = {}  # Made by other programs while it ran: old path to new.
        self.parsed_ahead: dict[str, Entry] = {}  # For the next look at the whole vault: bytes that are parsed already.
        self.freshness = Freshness()
        self._scanned_ns = 0
        self._cache_is_behind = False

    def load(
        self, *, use_cache: bool = True, progress: Progress | None = None, listing: Listing | None = None
    ) -> Delta:
        """Read the whole vault for the first time, taking from the cache each file that has not changed."""
        cached_ns, cached = load_cache(self.root) if use_cache else (0, {})
        delta = self._match_whole_listing(listing or scan(self.root), cached, cached_ns, progress)
        self._cache_is_behind |= len(cached) != len(self._files)
        for path, entry in self._files.items():
            if is_note(path):
                known = cached.get(path)
                if known is None:
                    self.freshness.untracked += 1
                elif known.digest == entry.digest and (entry.digest or known.stamp == entry.stamp):
                    self.freshness.clean += 1
                else:
                    self.freshness.dirty += 1
        return delta

    def save(self) -> None:
        """Write the cache, if it differs from the model."""
        if self._cache_is_behind:
            save_cache(self.root, self._scanned_ns, self._files)
            self._cache_is_behind = False

    def _match_whole_listing(
        self, listing: Listing, known: dict[str, Entry], known_ns: int, progress: Progress | None
    ) -> Delta:
        """Make the model match a listing of the whole vault."""
        delta = self._match_listing(listing, set(self._files), known, known_ns, progress)
        delta.conventions = self.closed_folders != listing.closed_folders
        self.closed_folders, self._scanned_ns = listing.closed_folders, listing.taken_ns
        return delta

    def update(self, paths: Iterable[str], own: OwnChange | None = None) -> Delta:
        """Look again at these files and folders, whether or not they still exist. `own` is what was just written."""
        paths = {offloaded_path(path) or path for path in paths}
        if "" in paths:
            known, self.parsed_ahead = self._files | self.parsed_ahead, {}
            delta = self._match_whole_listing(scan(self.root), known, self._scanned_ns, None)
        else:
            delta = self._update_paths(paths)
        if own:
            delta.own = own.accounts_for(delta.changed, self._files)
        self._record_renames(delta, own.moves if own else {})
        try:
            delta.conventions |= any(map(self.conventions.may_depend_on, paths)) and self._reread_conventions()
        except VaultError as error:
            delta.error = error
        return delta

    def _update_paths(self, changed: set[str]) -> Delta:
        """Make the model match the disk at these files and folders."""
        listing, paths = rescan(self.root, changed, self.resolver.find_ignoring_case)
        scope = self._files.keys() & paths
        for path in paths:
            scope.update(self.under(path))
        delta = self._match_listing(listing, scope, self._files, self._scanned_ns, None)
        closed = {
            folder: why
            for folder, why in self.closed_folders.items()
            if not any(folder == path or is_under(folder, path) for path in paths)
        } | listing.closed_folders
        delta.conventions = closed != self.closed_folders
        self.closed_folders = closed
        return delta

    def _reread_conventions(self) -> bool:
        """Read the settings and the profile again if they have changed, and tell whether they had."""
        if self.conventions.are_current():
            return False
        before, self.conventions = self.profile, Conventions(self.root, self._profile)
        if before.slug_of != self.profile.slug_of:
            self.resolver = self._new_resolver()
            self.graph = LinkGraph(self.resolver)
            for path in self._files:
                self.resolver.add(path)
            for path in self._files:
                self.graph.link(path, self.document(path).references)
        return True

    def _match_listing(
        self, listing: Listing, scope: set[str], known: dict[str, Entry], known_ns: int, progress: Progress | None
    ) -> Delta:
        """Read the new and changed files of `listing` into the model, and remove those of `scope` that it lacks.

        `known` has the entries from the time `known_ns`, which are reused for unchanged files.
        """
        entries, were_read = current_entries(self.root, listing, known, known_ns, progress)
        self._cache_is_behind |= were_read
        entries = dict.fromkeys(scope - listing.files.keys()) | entries
        return self._commit(entries)

    def _commit(self, entries: dict[str, Entry | None]) -> Delta:
        """Store these entries, in which None is a file that has gone, and bring every index up to date."""
        delta = Delta()
        was_empty = not self._files
        come_or_gone = []
        for path, entry in entries.items():
            before = self._files.get(path)
            if entry:
                self._files[path] = entry
            if before and entry:
                if before.document is not entry.document and (entry.digest or before.document != entry.document):
                    self._record_edit(path, before, entry, delta)
            elif before or entry:
                if entry:
                    self._add_file(path)
                else:
                    self._remove_file(path)
                come_or_gone.append(path)
                delta.changed[path] = before
        naming: set[str] = set()  # The other files whose links could mean one that came or went.
        if come_or_gone and not was_empty:
            naming = self.graph.naming(key for path in come_or_gone for key in self.resolver.keys_of(path))
            naming |= self.graph.naming(map(folder_key, come_or_gone))
            self._cache_is_behind = delta.names_changed = True
        self._relink(naming, delta)
        if self._catalogue:
            self._catalogue.update(delta.changed)
        return delta

    def _record_edit(self, path: str, before: Entry, after: Entry, delta: Delta) -> None:
        """Enter a file's new bytes in the delta, and its referrers too if its headings or blocks differ."""
        delta.changed[path] = before
        self._anchors.pop(path, None)
        delta.names_changed |= _aliases(before) != _aliases(after)
        if _anchor_names(before) != _anchor_names(after):
            delta.relinked.update(self.graph.incoming.get(path, ()))

    def _relink(self, other_sources: set[str], delta: Delta) -> None:
        """Resolve again the links of the delta's changed files, and those of `other_sources`."""
        if not self.texts and 2 * len(delta.changed) > len(self._files):  # A one-off command never needs it again.
            self.graph.drop_name_index()
        # In the order in which they were read, which is their order in memory, and much faster than a set's.
        for path in (*delta.changed, *other_sources.difference(delta.changed)):
            document = self.document(path)
            delta.backlinked.update(self.graph.link(path, document.references))
            if document.problem or self._unread:
                if _hides_links(path, document):
                    self._unread.add(path)
                else:
                    self._unread.discard(path)
        delta.relinked.update(delta.changed, other_sources)

    def _add_file(self, path: str) -> None:
        """Enter a new file in the link resolver, the count of notes and the index by folder."""
        self.resolver.add(path)
        self.note_count += is_note(path)
        if self._folder_tree:
            self._folder_tree.add(path)

    def _remove_file(self, path: str) -> None:
        """Drop a deleted file's entry, and take it out of the caches, the link resolver and the index by folder."""
        del self._files[path]
        if self.texts:
            self.texts.forget(path)
        self._anchors.pop(path, None)
        self.resolver.remove(path)
        self.note_count -= is_note(path)
        if self._folder_tree:
            self._folder_tree.remove(path)

    def _record_renames(self, delta: Delta, own_moves: dict[str, str]) -> None:
        """Pair the files that went with those that came, and remember the renames that other programs made."""
        paths = [path for path, before in delta.changed.items() if not before or path not in self._files]
        for path in own_moves.keys() & paths:
            if path not in self._files and (new := own_moves[path]) in self._files:
                self.renames.pop(new, None)
                delta.renames[path] = new
        own = {*own_moves, *own_moves.values()}
        paths = [path for path in paths if path not in own]
        gone = {path: before for path in paths if (before := delta.changed[path])}
        come = {path: self._files[path] for path in paths if path in self._files}
        for old, new in find_renames(gone, come):
            self.renames.pop(new, None)
            self.renames[old] = delta.renames[old] = new


def _hides_links(path: str, document: Document) -> bool:
    """Tell whether a file's problem keeps its links from being known."""
    if document.problem == "malformed" and is_base(path):  # Its formulas are read all the same.
        return False
    return document.problem not in (None, "not_utf8")


def _aliases(entry: Entry) -> list[str]:
    """List the aliases in a file's properties. An attachment has none."""
    return aliases_of((entry.document or _NO_DOCUMENT).properties)


def _anchor_names(entry: Entry) -> object:
    """Give all that a link to a heading or block of this file depends on, for comparing."""
    document = entry.document or _NO_DOCUMENT
    headings = [(heading.level, heading.text) for heading in document.headings]
    return headings, [block.id for block in document.blocks], document.html_ids, document.problem, is_drawing(document)


def is_readable(document: Document) -> bool:
    """Tell whether a file's text was read and parsed. Bytes that are not UTF-8 do not prevent that."""
    return document.problem in (None, "not_utf8")
