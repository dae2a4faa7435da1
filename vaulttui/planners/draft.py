"""The vault as it would be after the steps so far. Planners change a draft, in memory, and it becomes the plan."""

import os
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import msgspec

from vaulttui.changes.plan import Change, Edit, Plan
from vaulttui.errors import CannotEdit, VaultError
from vaulttui.syntax.document import is_parsed, parse
from vaulttui.syntax.facts import Document
from vaulttui.syntax.spans import Lines, Shift, Splice, changed_lines, spliced
from vaulttui.text import decode
from vaulttui.vault.model import Model
from vaulttui.vault.names import is_hidden, is_under
from vaulttui.vault.reading import digest_of
from vaulttui.vault.resolver import Resolver, name_keys

_LONGEST_QUOTE = 2000  # Bytes of an edit that a preview quotes; the diff has all.


class Choices(msgspec.Struct, frozen=True, omit_defaults=True):
    """What a reviewer left out."""

    skipped_files: frozenset[str] = frozenset()
    skipped_edits: frozenset[str] = frozenset()


class Rewrite(NamedTuple):
    """The splices that change one reference, tag or line, which spans `start` to `end`."""

    form: str
    start: int
    end: int
    splices: Sequence[Splice]


class _File(msgspec.Struct):
    origin: str | None  # Its path on disk. None if the plan creates it.
    data: bytes | None = None  # None until it is written.
    links_only: bool = True
    document: Document | None = None
    shifts: list[Shift] = []  # How each change so far has moved its bytes.


class Draft:
    def __init__(self, root: Path, model: Callable[[], Model], choices: Choices | None = None) -> None:
        self.root = root
        self.report: dict[str, object] = {}
        self.keep_mtime = False
        self.keeps_links = False
        self.new_folders: list[str] = []
        self.old_folders: list[str] = []
        self.essential: set[str] = set()  # Files whose change cannot be left out without losing text.
        self._load_model = model
        self._choices = choices or Choices()
        self._files: dict[str, _File] = {}  # The touched files, by their present paths.
        self._vacated: set[str] = set()
        self._moved: dict[str, str] = {}
        self._deleted: list[str] = []
        self._originals: dict[str, bytes | None] = {}
        self._resolver: Resolver | None = None
        self._unindexed: set[str] = set()
        self._naming: defaultdict[str, set[str]] = defaultdict(set)
        self._edit_counts: defaultdict[str, int] = defaultdict(int)
        self._edits: list[Edit] = []
        self._left_out: list[Edit] = []
        self._mentions: list[Edit] = []
        self._warnings: dict[str, None] = {}
        self._reworded: set[str] = set()
        self._failures: list[tuple[str, VaultError]] = []

    # Reading

    @property
    def model(self) -> Model:
        """The vault before the plan. Asking for it may cost a scan."""
        return self._load_model()

    def original(self, path: str) -> bytes | None:
        if path not in self._originals:
            full = os.path.join(self.root, path)
            if not os.path.isfile(full):
                return None
            try:
                with open(full, "rb", buffering=0) as file:
                    self._originals[path] = file.readall()
            except OSError as error:
                raise CannotEdit(f"{path} cannot be read: {error.strerror}.") from error
        return self._originals[path]

    def origin(self, path: str) -> str:
        """The path by which a plan names this file."""
        return (path in self._files and self._files[path].origin) or path

    def exists(self, path: str) -> bool:
        return path in self._files or (path not in self._vacated and os.path.isfile(os.path.join(self.root, path)))

    def whereabouts(self, origin: str) -> str:
        """Where the steps so far have put the file that the disk has at `origin`."""
        return self._moved.get(origin, origin)

    def trace(self, path: str, offset: int) -> tuple[int, int]:
        """The first and last offset at which a byte of the file on disk can be now."""
        first = last = offset
        for shift in self._files[path].shifts if path in self._files else ():
            first, last = shift.span(first)[0], shift.span(last)[1]
        return first, last

    def is_vacated(self, path: str) -> bool:
        return path in self._vacated and path not in self._files

    def read(self, path: str) -> bytes | None:
        file = self._files.get(path)
        if file and file.data is not None:
            return file.data
        return None if self.is_vacated(path) else self.original(self.origin(path))

    def bytes_of(self, path: str) -> bytes:
        data = self.read(path)
        if data is None:
            raise CannotEdit(f"{path} does not exist.")
        return data

    def glance(self, path: str) -> Document:
        """A file's facts with no reading of the disk: good for choosing files, not for cutting at spans."""
        file = self._files.get(path)
        if file and file.data is not None:
            return self.document(path)
        return self.model.document(self.origin(path))

    def document(self, path: str) -> Document:
        """The facts of exactly the bytes that `read` gives."""
        file = self._files.get(path)
        if file and file.data is not None:
            if file.document is None:
                file.document = parse(path, file.data) if is_parsed(path) else Document()
            return file.document
        entry = self.model.files.get(self.origin(path))
        if not is_parsed(path) or (entry and not entry.digest):
            return (entry and entry.document) or Document()
        data = self.read(path) or b""
        return entry.document if entry and entry.document and entry.digest == digest_of(data) else parse(path, data)

    def paths(self, folder: str = "") -> list[str]:
        """The visible files, in path order."""
        touched = {path for path in self._files if is_under(path, folder)}
        return sorted(path for path in set(self.model.under(folder)) - self._vacated | touched if not is_hidden(path))

    @property
    def resolver(self) -> Resolver:
        if self._resolver is None:
            self._resolver = Resolver(over=self.model.resolver)
            for path in self._vacated:
                self._resolver.remove(path)
            for path in self._files:
                self._resolver.add(path)
        return self._resolver

    def resolve_name(self, target: str, source: str) -> str | None:
        return self.resolver.find(target, source)[0]

    def naming(self, keys: Iterable[str]) -> list[str]:
        """The files that may have a reference with one of these name keys, in path order."""
        keys = set(keys)
        while self._unindexed:
            if (path := self._unindexed.pop()) in self._files:
                for reference in self.glance(path).references:
                    for key in name_keys(reference):
                        self._naming[key].add(path)
        touched = {path for key in keys for path in self._naming.get(key, ()) if path in self._files}
        return sorted(self.model.graph.naming(keys) - self._vacated | touched)

    # Changing

    def _put(self, path: str, data: bytes, splices: Sequence[Splice], *, links_only: bool) -> None:
        file = self._files.get(path)
        if file is None:
            file = self._files[path] = _File(path if self.exists(path) else None)
            if self._resolver:
                self._resolver.add(path)
        file.data, file.document = data, None
        file.links_only &= links_only
        file.shifts.append(Shift(splices))
        self._unindexed.add(path)

    def write(self, path: str, data: bytes) -> None:
        """Create a file, or replace all of it."""
        self._put(path, data, [Splice(0, sys.maxsize, data)], links_only=False)
        self._reworded.add(self.origin(path))

    def revise(self, path: str, data: bytes, form: str, *, keeps_links: bool = False) -> None:
        """Give a file new bytes as one located edit, which a reviewer may leave out."""
        before = self.bytes_of(path)
        if data != before:
            splice = changed_lines(before, data)
            self.edit(path, [Rewrite(form, splice.start, splice.end, [splice])], keeps_links=keeps_links)

    def edit(
        self,
        path: str,
        rewrites: Iterable[Rewrite],
        *,
        links_only: bool = False,
        keeps_links: bool = False,
        excluded: bool = False,
    ) -> None:
        """Change spans of a file. `keeps_links` says that each of its links is meant to lead where it did."""
        data, origin = self.bytes_of(path), self.origin(path)
        is_optional = origin not in self.essential
        excluded |= is_optional and origin in self._choices.skipped_files
        taken, left_out = [], []
        splices: list[Splice] = []
        for rewrite, edit in self._located(path, data, rewrites):
            self._edit_counts[origin] += 1
            edit = msgspec.structs.replace(edit, id=f"{self._edit_counts[origin]}:{origin}" if is_optional else "")
            if excluded or edit.id in self._choices.skipped_edits:
                left_out.append(edit)
            else:
                taken.append(edit)
                splices += rewrite.splices
        if splices:
            self._put(path, spliced(data, splices), splices, links_only=links_only)
        if left_out or (splices and not keeps_links):
            self._reworded.add(origin)
        self._edits += taken
        self._left_out += left_out

    def leave_mentions(self, path: str, rewrites: Iterable[Rewrite]) -> None:
        self._mentions += [edit for _, edit in self._located(path, self.bytes_of(path), rewrites)]

    def _located(self, path: str, data: bytes, rewrites: Iterable[Rewrite]) -> Iterator[tuple[Rewrite, Edit]]:
        lines, origin = Lines(data), self.origin(path)
        for rewrite in sorted(rewrites, key=lambda rewrite: rewrite.start):
            start, end = rewrite.start, rewrite.end
            inside = [Splice(a - start, b - start, text) for a, b, text in rewrite.splices if start <= a <= b <= end]
            before = data[start:end]
            after = spliced(before, inside)
            if before != after:
                quotes = (decode(text[:_LONGEST_QUOTE]).rstrip("\r\n") for text in (before, after))
                yield rewrite, Edit(origin, *lines.place(start), rewrite.form, *quotes)

    def _take(self, path: str) -> _File:
        file = self._files.pop(path, None) or _File(path)
        self._vacated.add(path)
        if self._resolver:
            self._resolver.remove(path)
        return file

    def delete(self, path: str) -> None:
        if self.origin(path) in self._choices.skipped_files and path not in self.essential:
            return
        if origin := self._take(path).origin:
            self._deleted.append(origin)

    def move(self, pairs: Sequence[tuple[str, str]]) -> None:
        """Move files, all at once, and no link with them."""
        for new, file in [(new, self._take(old)) for old, new in pairs]:
            self._files[new], file.document = file, None
            self._unindexed.add(new)
            if file.origin:
                self._moved[file.origin] = new
            if self._resolver:
                self._resolver.add(new)

    def warn(self, text: str) -> None:
        self._warnings[text] = None

    @contextmanager
    def attempt(self, path: str) -> Iterator[None]:
        """One file's part of a bulk change. If it cannot be done, the plan names the file and goes on without it."""
        try:
            yield
        except VaultError as error:
            self._failures.append((path, error))

    # The result

    def _changes(self) -> Iterator[Change]:
        unclaimed = set(self._deleted)
        for path, file in self._files.items():
            origin = file.origin
            if origin is None and path in unclaimed:  # Deleted and written again is a rewrite.
                unclaimed.remove(origin := path)
            before = self.original(origin) if origin and file.data is not None else None
            name = origin or path
            if file.data != before and (name in self.essential or name not in self._choices.skipped_files):
                yield Change(name, before, file.data, file.links_only)
        for origin in unclaimed:
            yield Change(origin, self.original(origin), None)

    def plan(self, title: str) -> Plan:
        changes = sorted(self._changes(), key=lambda change: change.path)
        moves = sorted((file.origin, path) for path, file in self._files.items() if file.origin and file.origin != path)
        reasons = [str(error) if path in error.message else f"{path}: {error}" for path, error in self._failures]
        if self._failures and not (changes or moves or self._left_out):
            raise type(self._failures[0][1])("\n".join(reasons))
        if self._failures:
            self.report["leftAlone"] = [{"path": path, "reason": str(error)} for path, error in self._failures]

        def in_order(edits: list[Edit]) -> list[Edit]:
            return sorted(edits, key=lambda edit: (edit.path, edit.line, edit.column))

        return Plan(
            title=title,
            changes=changes,
            moves=moves,
            new_folders=self.new_folders,
            old_folders=self.old_folders,
            keep_mtime=self.keep_mtime,
            edits=in_order(self._edits),
            left_out=in_order(self._left_out),
            mentions=in_order(self._mentions),
            warnings=[*(f"Left alone: {reason}" for reason in reasons), *self._warnings],
            keeps_links=self.keeps_links,
            reworded=sorted(self._reworded),
            report=self.report,
        )
