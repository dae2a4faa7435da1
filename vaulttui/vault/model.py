"""The live model of a vault. It takes the paths that may have changed, and says what did."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, KeysView
from io import FileIO
from pathlib import Path

import msgspec

from vaulttui.common.errors import VaultError
from vaulttui.common.paths import ancestors, fold, folder_of, is_hidden, is_under
from vaulttui.syntax.document import Document, Reference
from vaulttui.syntax.file_kinds import HIDDEN_SOURCES, MAX_FILE_BYTES, is_base, is_note
from vaulttui.syntax.markdown.anchors import Anchors, is_drawing
from vaulttui.syntax.yaml.values import aliases_of
from vaulttui.vault.index.link_graph import SOFT, LinkGraph
from vaulttui.vault.index.resolver import Resolution, Resolver, folder_key
from vaulttui.vault.index.search_index import Catalogue
from vaulttui.vault.index.text_cache import Texts
from vaulttui.vault.own_change import OwnChange
from vaulttui.vault.profile.conventions import Conventions
from vaulttui.vault.profile.profile import Profile
from vaulttui.vault.scan.cache import load_cache, save_cache
from vaulttui.vault.scan.disk_case import DiskSpellings
from vaulttui.vault.scan.listing import OFFLOADED, Listing, Stamp, is_settled, look_at, offloaded_path, scan
from vaulttui.vault.scan.loader import Entry, Job, Progress, read_entries

_NO_DOCUMENT = Document()


class Delta(msgspec.Struct):
    changed: dict[str, Entry | None] = {}  # Each file that came, went or has new bytes, with its entry before.
    own: set[str] = set()  # Those of them that this program wrote. Other programs changed the rest.
    relinked: set[str] = set()  # Sources whose references may lead elsewhere, or to other headings.
    backlinked: set[str] = set()  # Targets that gained or lost a referrer.
    renames: dict[str, str] = {}
    names_changed: bool = False  # A file or an alias came or went.
    conventions: bool = False
    error: VaultError | None = None  # The settings cannot be read now, so the last good ones hold.

    def __bool__(self) -> bool:
        return bool(self.changed or self.conventions)


class Freshness(msgspec.Struct):
    """How the notes compared with the cache when the model was loaded."""

    clean: int = 0
    dirty: int = 0
    untracked: int = 0


class Model:
    def __init__(self, root: Path, profile: str | None = None) -> None:
        self.root = root
        self._profile = profile
        self.conventions = Conventions(root, profile)
        self._files: dict[str, Entry] = {}
        self.closed_folders: dict[str, str] = {}
        self.renames: dict[str, str] = {}  # Made by other programs while it ran: old path to new.
        self.foreseen: dict[str, Entry] = {}  # For the next look at the whole vault: bytes that are parsed already.
        self.freshness = Freshness()
        self.note_count = 0
        self.resolver = self._new_resolver()
        self.graph = LinkGraph(self.resolver)
        self._children: defaultdict[str, set[str]] | None = None  # By folder: its files and folders.
        self._anchors: dict[str, Anchors] = {}
        self.texts: Texts | None = None  # Only once it is prepared for changes.
        self._catalogue: Catalogue | None = None
        self._unread: set[str] = set()
        self._scanned_ns = 0
        self._cache_is_behind = False

    @property
    def profile(self) -> Profile:
        return self.conventions.profile

    @property
    def catalogue(self) -> Catalogue:
        if self._catalogue is None:
            self._catalogue = Catalogue(self._files)
        return self._catalogue

    def _new_resolver(self) -> Resolver:
        return Resolver(slug_of=self.profile.slug_of if self.profile.has_slugs else None, vault=self.root.name)

    def has(self, path: str) -> bool:
        return path in self._files

    def paths(self) -> KeysView[str]:
        """Give the path of every file, in no order. The settings files that name others are among them."""
        return self._files.keys()

    def entry(self, path: str) -> Entry | None:
        """Give what is known of one file: its stamp, its digest and its document. An entry is never changed."""
        return self._files.get(path)

    def stamps(self) -> dict[str, Stamp]:
        return {path: entry.stamp for path, entry in self._files.items()}

    def digests(self) -> dict[str, bytes]:
        """Give the digest of each file whose bytes were read."""
        return {path: entry.digest for path, entry in self._files.items() if entry.digest}

    def entries_now(self) -> dict[str, Entry]:
        """Copy the entries of this moment, to compare with after a write."""
        return dict(self._files)

    def paths_with_queries(self) -> list[str]:
        return [path for path, entry in self._files.items() if entry.document and entry.document.has_queries]

    def paths_with_uses(self) -> list[str]:
        """List the files whose queries or settings use a tag, a property or a compared text."""
        return [path for path, entry in self._files.items() if entry.document and entry.document.uses]

    def document(self, path: str) -> Document:
        entry = self._files.get(path)
        return (entry and entry.document) or _NO_DOCUMENT

    def content_of(self, path: str) -> bytes:
        """A file's bytes as they are now, for showing. Empty if it cannot be read; the audit says why."""
        entry = self._files.get(path)
        if entry and entry.stamp == OFFLOADED:  # Reading it would download it.
            return b""
        try:
            with FileIO(f"{self.root}/{path}") as file:
                if entry and entry.size > MAX_FILE_BYTES:
                    return file.read(MAX_FILE_BYTES)
                return file.readall()
        except OSError:
            return b""

    def text_of(self, path: str) -> bytes:
        """As `content_of`, for a search of many files."""
        if self.texts and (entry := self._files.get(path)):
            return self.texts.of(path, entry.digest)
        return self.content_of(path)

    def disk_has(self, path: str) -> bool:
        """For what the model does not list: an empty folder, or a hidden file."""
        return os.path.exists(f"{self.root}/{path}")

    def links(self, source: str) -> Iterator[tuple[Reference, Resolution]]:
        return zip(self.document(source).references, self.graph.resolutions.get(source, ()), strict=True)

    def backlinks(self, path: str) -> list[str]:
        """The other files with a link or a soft reference to this one."""
        return sorted(source for source, strength in self.graph.incoming.get(path, {}).items() if strength >= SOFT)

    def anchors(self, path: str) -> Anchors:
        if path not in self._anchors:
            self._anchors[path] = Anchors(self.document(path))
        return self._anchors[path]

    def unread(self, *, or_malformed: bool = False) -> list[str]:
        """The files and folders whose links are not known."""
        files = (path for path in self._unread if or_malformed or self.document(path).problem != "malformed")
        return sorted([*files, *(f"{folder}/" for folder in self.closed_folders)])

    def offloaded(self) -> list[str]:
        """The notes whose bytes are only in a cloud."""
        return sorted(path for path in self._unread if self.document(path).problem == "offloaded")

    def under(self, folder: str) -> Iterator[str]:
        if not folder:
            yield from self._files
            return
        children, waiting = self._index_folders(), [folder]
        while waiting:
            for child in children.get(waiting.pop(), ()):
                if child in self._files:
                    yield child
                if child in children:
                    waiting.append(child)

    def prepare_for_changes(self) -> None:
        """Make the indexes that a one-off audit does without, so that the first change need not."""
        self._index_folders()
        self.graph.index_names()
        self.texts = self.texts or Texts(self.content_of)

    def _index_folders(self) -> dict[str, set[str]]:
        if self._children is None:
            self._children = defaultdict(set)
            for path in self._files:
                _add_to_folders(self._children, path)
        return self._children

    def load(
        self, *, use_cache: bool = True, progress: Progress | None = None, listing: Listing | None = None
    ) -> Delta:
        """The first reading: an update in which every path is new, helped by the cache."""
        cached_ns, cached = load_cache(self.root) if use_cache else (0, {})
        delta = self._take_all(listing or scan(self.root), cached, cached_ns, progress)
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
        if self._cache_is_behind:
            save_cache(self.root, self._scanned_ns, self._files)
            self._cache_is_behind = False

    def _take_all(self, listing: Listing, known: dict[str, Entry], known_ns: int, progress: Progress | None) -> Delta:
        delta = self._take(listing, set(self._files), known, known_ns, progress)
        delta.conventions = self.closed_folders != listing.closed_folders
        self.closed_folders, self._scanned_ns = listing.closed_folders, listing.taken_ns
        return delta

    def update(self, paths: Iterable[str], own: OwnChange | None = None) -> Delta:
        """Look again at these files and folders, whether or not they still exist. `own` is what was just written."""
        paths = {offloaded_path(path) or path for path in paths}
        if "" in paths:
            known, self.foreseen = self._files | self.foreseen, {}
            delta = self._take_all(scan(self.root), known, self._scanned_ns, None)
        else:
            delta = self._look_at(paths)
        if own:
            delta.own = own.explained(delta.changed, self._files)
        self._notice_renames(delta, own.moves if own else {})
        try:
            delta.conventions |= any(map(self.conventions.may_depend_on, paths)) and self._reread_conventions()
        except VaultError as error:
            delta.error = error
        return delta

    def _look_at(self, paths: set[str]) -> Delta:
        hidden = list(filter(is_hidden, paths))
        paths.update(file for file in HIDDEN_SOURCES for folder in hidden if is_under(file, folder))
        spellings = DiskSpellings(self.root)
        paths.update(filter(None, [self._respelled_part(path, spellings) for path in paths]))
        paths.update([spellings.of(path) for path in paths])
        listing, scope = Listing(), set[str]()
        for path in paths:
            scope.update(self.under(path), {path} & self._files.keys())
            if spellings.of(path) == path and not self._is_behind_a_symlink(path):
                look_at(self.root, path, listing)
        delta = self._take(listing, scope, self._files, self._scanned_ns, None)
        closed = {
            folder: why
            for folder, why in self.closed_folders.items()
            if not any(folder == path or is_under(folder, path) for path in paths)
        } | listing.closed_folders
        delta.conventions = closed != self.closed_folders
        self.closed_folders = closed
        return delta

    def _respelled_part(self, path: str, spellings: DiskSpellings) -> str | None:
        """The highest part of this path that the model holds in a spelling which the disk no longer has."""
        known = self.resolver.spelled_like(path) or path
        for part in reversed([known, *ancestors(known)]):
            if spellings.of(part) != part:
                return part
        return None

    def _is_behind_a_symlink(self, path: str) -> bool:
        folder = os.path.join(self.root, folder_of(path))
        return os.path.normcase(os.path.realpath(folder)) != os.path.normcase(os.path.normpath(folder))

    def _reread_conventions(self) -> bool:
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

    def _take(
        self, listing: Listing, scope: set[str], known: dict[str, Entry], known_ns: int, progress: Progress | None
    ) -> Delta:
        """Make the model match `listing`. The files of `scope` that it lacks have gone."""
        entries: dict[str, Entry | None] = dict.fromkeys(scope - listing.files.keys())
        jobs: list[Job] = []
        for path, stamp in listing.files.items():
            entry = known.get(path)
            if entry and entry.stamp == stamp and (not entry.document or entry.digest) and is_settled(stamp, known_ns):
                entries[path] = entry
            else:
                jobs.append((path, stamp, entry.digest if entry else b""))
        for path, entry in read_entries(self.root, jobs, progress).items():
            if entry and entry.digest and not entry.document:
                entry.document = known[path].document
            entries[path] = entry
        self._cache_is_behind |= bool(jobs)
        return self._commit(entries)

    def _commit(self, entries: dict[str, Entry | None]) -> Delta:
        delta = Delta()
        was_empty = not self._files
        come_or_gone = []
        for path, entry in entries.items():
            before = self._files.get(path)
            if entry:
                self._files[path] = entry
            if not before or not entry:
                if before or entry:
                    if entry:
                        self._enter(path)
                    else:
                        self._leave(path)
                    come_or_gone.append(path)
                    delta.changed[path] = before
            elif before.document is not entry.document and (entry.digest or before.document != entry.document):
                delta.changed[path] = before
                self._anchors.pop(path, None)
                delta.names_changed |= _aliases(before) != _aliases(entry)
                if _anchor_names(before) != _anchor_names(entry):
                    delta.relinked.update(self.graph.incoming.get(path, ()))
        naming: set[str] = set()  # The other files whose links could mean one that came or went.
        if come_or_gone and not was_empty:
            naming = self.graph.naming(key for path in come_or_gone for key in self.resolver.keys_of(path))
            naming |= self.graph.naming(map(folder_key, come_or_gone))
            self._cache_is_behind = delta.names_changed = True
        if not self.texts and 2 * len(delta.changed) > len(self._files):  # A command that ends never asks for it again.
            self.graph.drop_name_index()
        # In the order in which they were read, which is their order in memory, and much faster than a set's.
        for path in (*delta.changed, *naming.difference(delta.changed)):
            document = self.document(path)
            delta.backlinked.update(self.graph.link(path, document.references))
            if document.problem or self._unread:
                if _hides_links(path, document):
                    self._unread.add(path)
                else:
                    self._unread.discard(path)
        delta.relinked.update(delta.changed, naming)
        if self._catalogue:
            self._catalogue.follow(delta.changed)
        return delta

    def _enter(self, path: str) -> None:
        self.resolver.add(path)
        self.note_count += is_note(path)
        if self._children is not None:
            _add_to_folders(self._children, path)

    def _leave(self, path: str) -> None:
        del self._files[path]
        if self.texts:
            self.texts.forget(path)
        self._anchors.pop(path, None)
        self.resolver.remove(path)
        self.note_count -= is_note(path)
        if self._children is not None and path not in self._children:
            self._children[folder_of(path)].discard(path)

    def _notice_renames(self, delta: Delta, own_moves: dict[str, str]) -> None:
        """Pair the files that went with those that came, and remember the renames that other programs made."""
        paths = [path for path, before in delta.changed.items() if not before or path not in self._files]

        def identity(entry: Entry) -> object:
            size, modified, _, inode = entry.stamp
            if entry.digest and size:
                return entry.digest
            return size, modified, inode

        for path in own_moves.keys() & paths:
            if path not in self._files and (new := own_moves[path]) in self._files:
                self.renames.pop(new, None)
                delta.renames[path] = new
        own = {*own_moves, *own_moves.values()}
        paths = [path for path in paths if path not in own]
        gone = {identity(before): path for path in paths if (before := delta.changed[path])}
        for path in paths:
            if (entry := self._files.get(path)) and (old := gone.get(identity(entry))) and fold(old) != fold(path):
                self.renames.pop(path, None)
                self.renames[old] = delta.renames[old] = path


def _add_to_folders(children: defaultdict[str, set[str]], path: str) -> None:
    while path and path not in (siblings := children[folder := folder_of(path)]):
        siblings.add(path)
        path = folder


def _hides_links(path: str, document: Document) -> bool:
    if document.problem == "malformed" and is_base(path):  # Its formulas are read all the same.
        return False
    return document.problem not in (None, "not_utf8")


def _aliases(entry: Entry) -> list[str]:
    return aliases_of((entry.document or _NO_DOCUMENT).properties)


def _anchor_names(entry: Entry) -> object:
    document = entry.document or _NO_DOCUMENT
    headings = [(heading.level, heading.text) for heading in document.headings]
    return headings, [block.id for block in document.blocks], document.html_ids, document.problem, is_drawing(document)


def is_readable(document: Document) -> bool:
    return document.problem in (None, "not_utf8")
