"""Bringing the links in an operation's old texts up to date with the files that were renamed or deleted since.

The text that it found then comes back with working links. The text that it left differs from the present one only by
real edits, so a rename causes no clash.
"""

from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import NamedTuple

import msgspec

from vaulttui.common.errors import CannotEdit, SettingsError
from vaulttui.common.paths import is_hidden, name_of
from vaulttui.common.translation import tr
from vaulttui.edit.draft import Draft
from vaulttui.edit.links.targets import is_right_relative, respell, still_leads
from vaulttui.syntax.document import Reference
from vaulttui.syntax.file_kinds import is_parsed
from vaulttui.syntax.parser import parse
from vaulttui.syntax.rewrite.references import Rewriter
from vaulttui.syntax.spans import Spans, spliced
from vaulttui.syntax.yaml.quotes import with_quotes
from vaulttui.undo.changed_files import ChangedFile
from vaulttui.undo.merge.by_word import word_splices
from vaulttui.undo.reversal import Reversal
from vaulttui.vault.index.resolver import Resolver


class _View(NamedTuple):
    """A file's path and the vault's files, at one time."""

    path: str
    resolver: Resolver

    def target_of(self, link: Reference) -> str | None:
        return self.resolver.resolve(link, self.path)[0]


def with_current_links(draft: Draft, reversal: Reversal) -> list[ChangedFile]:
    """Give the operation's files, with each link in their images leading to where its file is now."""
    if not any(file.before and is_parsed(file.old or "") for file in reversal.files):
        return reversal.files
    try:
        places = _places_since(draft, reversal)
        if not places:
            return reversal.files
        return list(map(_OldLinks(draft, reversal, places).updated, reversal.files))
    except SettingsError:  # The undo may be what mends them. Its check says that no link was looked at.
        return reversal.files


def _places_since(draft: Draft, reversal: Reversal) -> dict[str, str | None]:
    """Map the path of each file that has left it since the operation to its present one, or to None."""
    places = reversal.places_since()
    for path, digest in reversal.hints.former_targets.items():
        place = places.get(path, path)
        if place and not draft.disk.is_file(place):
            places[path] = draft.remembered(_FileFinder).find(place, digest, reversal.started_ns)
    return {path: place for path, place in places.items() if path != place and not is_hidden(path)}


class _FileFinder:
    """Finds a file that another program has moved, by its bytes or else by its name."""

    def __init__(self, draft: Draft) -> None:
        self._files = draft.model.entries_now()
        self._by_digest: dict[str, list[str]] = {}
        self._by_name: dict[str, list[str]] = {}
        for path, entry in self._files.items():
            self._by_name.setdefault(name_of(path), []).append(path)
            if entry.digest and not (entry.document and entry.document.is_empty):
                self._by_digest.setdefault(entry.digest.hex(), []).append(path)

    def find(self, last_seen: str, digest: str, since_ns: int) -> str | None:
        same_bytes, same_name = self._by_digest.get(digest, []), self._by_name.get(name_of(last_seen), [])
        for fitting in (same_bytes, [] if digest else same_name):
            if len(fitting) > 1 or not digest:
                fitting = [path for path in fitting if max(self._files[path].stamp[1:3]) >= since_ns]
            if len(fitting) == 1:
                return fitting[0]
        return None


class _OldLinks:
    def __init__(self, draft: Draft, reversal: Reversal, places: Mapping[str, str | None]) -> None:
        self._draft, self._reversal, self._places = draft, reversal, places
        files = reversal.files
        self._came = [file.new for file in files if file.new and file.old != file.new]
        self._went = [file.old for file in files if file.old and file.old != file.new]
        # The links to the files that the undo moves are respelled with that move.
        moved = (file for file in files if file.old and file.new and file.old != file.new)
        self._moved = {path for file in moved for path in (file.old, file.new)}
        self._now = draft.model.resolver
        self._after_operation = _resolver(self._now, without=filter(None, places.values()), adding=places)
        self._before_operation = _resolver(self._after_operation, without=self._came, adding=self._went)

    @cached_property
    def _after_undo(self) -> Resolver:
        leaving = (self._places.get(path, path) for path in self._came)
        coming = (self._reversal.goal(file) for file in self._reversal.files if file.old != file.new)
        return _resolver(self._now, without=filter(None, leaving), adding=filter(None, coming))

    def updated(self, file: ChangedFile) -> ChangedFile:
        place, goal = self._reversal.place(file), self._reversal.goal(file)
        path = place or goal
        if file.is_moved_unread or path is None or not is_parsed(path) or self._reversal.skips(file):
            return file
        present = _links(self._draft.original_document(place).references) if place else []
        before, after, left = file.before, file.after, set()
        try:
            if after and file.new and place:
                # A link that nobody has updated since stays as it is, in both texts.
                left = _spellings(present) & _spellings(parse(path, after).references)
                then, now = _View(file.new, self._after_operation), _View(place, self._now)
                after = self._respelled(after, then, now, present, left)
            if before and file.old and goal:
                then, now = _View(file.old, self._before_operation), _View(goal, self._after_undo)
                before = self._respelled(before, then, now, present, left)
                before = self._without_dead_links(before, after, then, place or goal, left)
        except CannotEdit:
            self._draft.warn(tr("{path}: its old links could not be brought up to date.", path=path))
            return file
        return msgspec.structs.replace(file, before=before, after=after)

    def _respelled(
        self, text: bytes, then: _View, now: _View, present: list[Reference], left: set[tuple[str, str]]
    ) -> bytes:
        rewriter, changes = Rewriter(text), []
        in_use: dict[tuple[str, str | None], list[str]] = {}
        for link in present:
            in_use.setdefault((link.form, now.target_of(link)), []).append(link.target)
        for link in _links(parse(then.path, text).references):
            resolution = then.resolver.resolve(link, then.path)
            old, _ = resolution
            if old is None or old in self._moved or (link.target, link.subpath) in left:
                continue
            new = self._places.get(old, old)
            if new is None or still_leads(now.resolver, link, (then.path, resolution), (now.path, new)):
                continue
            target = respell(now.resolver, link, now.path, old, new, relative=is_right_relative(link, then.path, old))
            spellings = in_use.get((link.form, new))
            if spellings and target not in spellings:  # Another program has updated it, in its own way.
                target = spellings[0]
            if target:
                changes.append((link, rewriter.target(link, target, old)))
        return spliced(text, (each for _, own, shared in with_quotes(text, changes) for each in (*own, *shared)))

    def _without_dead_links(
        self, before: bytes, after: bytes | None, then: _View, path: str, left: set[tuple[str, str]]
    ) -> bytes:
        """Keep each working link in place of the one to a deleted file that it replaced. Name all such links."""
        dead = []
        for link in _links(parse(then.path, before).references):
            old = then.target_of(link)
            is_gone = old and self._places.get(old, old) is None and old not in self._moved
            if is_gone and (link.target, link.subpath) not in left and not self._now.resolve(link, path)[0]:
                dead.append((link, old))
        if not dead:
            return before
        working = {link.target for link in parse(path, after or b"").references if self._now.resolve(link, path)[0]}
        differences, kept = list(word_splices(before, after or b"")), []
        for link, old in dead:
            span = Spans([(link.start, link.end + 1)])
            splices = [each for each in differences if span.overlap(each.start, each.end)]
            is_within = all(link.start <= each.start and each.end <= link.end for each in splices)
            inside = [each._replace(start=each.start - link.start, end=each.end - link.start) for each in splices]
            replacement = parse("_.md", spliced(before[link.start : link.end], inside)).references if is_within else []
            place = f"{path}:{link.line}"
            if replacement and replacement[0].target in working:
                kept += splices
                self._draft.warn(tr("{place} keeps its link, since {path} is no longer there.", place=place, path=old))
            else:
                self._draft.warn(
                    tr("{place} gets back a link to {path}, which is no longer there.", place=place, path=old)
                )
        return spliced(before, kept)


def _resolver(below: Resolver, *, without: Iterable[str], adding: Iterable[str]) -> Resolver:
    resolver = Resolver(over=below)
    for path in without:
        resolver.remove(path)
    for path in adding:
        if not is_hidden(path):
            resolver.add(path)
    return resolver


def _links(references: list[Reference]) -> list[Reference]:
    return [link for link in references if link.kind != "mention" and link.target]


def _spellings(links: list[Reference]) -> set[tuple[str, str]]:
    return {(link.target, link.subpath) for link in links}
