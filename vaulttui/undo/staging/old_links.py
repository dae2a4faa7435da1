"""Update the links in a change's old texts for the files that were renamed or deleted since.

The text from before the change then comes back with working links. The text from after it differs from the present one
only by real edits, so a rename causes no clash.
"""

from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import NamedTuple

import msgspec

from vaulttui.common.errors import CannotEdit, SettingsError
from vaulttui.common.paths import is_hidden, name_of
from vaulttui.common.translation import tr
from vaulttui.edit.draft import Draft
from vaulttui.edit.links.targets import is_valid_relative_path, needs_no_respelling, respell
from vaulttui.syntax.document import Reference
from vaulttui.syntax.file_kinds import is_parsed
from vaulttui.syntax.parser import parse
from vaulttui.syntax.rewrite.rewriter import Rewriter
from vaulttui.syntax.spans import Spans, spliced
from vaulttui.syntax.yaml.edit.quotes import with_quotes
from vaulttui.undo.changed_files import ChangedFile
from vaulttui.undo.merge.by_word import word_splices
from vaulttui.undo.reversal import Reversal
from vaulttui.vault.index.resolver import Resolver


class _LinkContext(NamedTuple):
    """Hold what a link is resolved against at one time: the path of its own file, and the vault's files."""

    path: str
    resolver: Resolver

    def target_of(self, link: Reference) -> str | None:
        """Give the path of the file that a link leads to from this context's file, or None if it is broken."""
        return self.resolver.resolve(link, self.path).path


def with_current_links(draft: Draft, reversal: Reversal) -> list[ChangedFile]:
    """Give the files that an undo reverses, with the links in their stored texts following files moved since."""
    if not any(file.before and is_parsed(file.old or "") for file in reversal.files):
        return reversal.files
    try:
        places = _moves_since(draft, reversal)
        if not places:
            return reversal.files
        return list(map(_OldLinks(draft, reversal, places).updated, reversal.files))
    except SettingsError:  # The undo may be what mends them. Its check says that no link was looked at.
        return reversal.files


def _moves_since(draft: Draft, reversal: Reversal) -> dict[str, str | None]:
    """Map the path of each file that has left it since the change to its present one, or to None."""
    places = reversal.moves_since()
    for path, digest in reversal.hints.former_targets.items():
        place = places.get(path, path)
        if place and not draft.disk.is_file(place):
            places[path] = draft.compute_once(_LinkTargetSearch).find(place, digest, reversal.started_ns)
    return {path: place for path, place in places.items() if path != place and not is_hidden(path)}


class _LinkTargetSearch:
    """Find a linked file that another program has moved, by its bytes or else by its name."""

    def __init__(self, draft: Draft) -> None:
        self._files = draft.model.entries_now()
        self._by_digest: dict[str, list[str]] = {}
        self._by_name: dict[str, list[str]] = {}
        for path, entry in self._files.items():
            self._by_name.setdefault(name_of(path), []).append(path)
            if entry.digest and not (entry.document and entry.document.is_empty):
                self._by_digest.setdefault(entry.digest.hex(), []).append(path)

    def find(self, last_seen: str, digest: str, since_ns: int) -> str | None:
        """Find the file that was at `last_seen` by the `digest` of its bytes. Give None unless exactly one fits.

        With no `digest`, only a file of the same name that was touched from `since_ns` on fits.
        """
        same_bytes, same_name = self._by_digest.get(digest, []), self._by_name.get(name_of(last_seen), [])
        for fitting in (same_bytes, [] if digest else same_name):
            if len(fitting) > 1 or not digest:
                fitting = [path for path in fitting if self._last_touched_ns(path) >= since_ns]
            if len(fitting) == 1:
                return fitting[0]
        return None

    def _last_touched_ns(self, path: str) -> int:
        """Give when the file was last written or renamed, in nanoseconds."""
        entry = self._files[path]
        return max(entry.modified_ns, entry.changed_ns)


class _OldLinks:
    """Respell the links in the changed files' old texts.

    `places` maps each path that was vacated since to the present one.
    """

    def __init__(self, draft: Draft, reversal: Reversal, places: Mapping[str, str | None]) -> None:
        self._draft, self._reversal, self._places = draft, reversal, places
        files = reversal.files
        self._came = [file.new for file in files if file.new and file.old != file.new]
        self._went = [file.old for file in files if file.old and file.old != file.new]
        # The links to the files that the undo moves are respelled with that move.
        moved = (file for file in files if file.old and file.new and file.old != file.new)
        self._moved = {path for file in moved for path in (file.old, file.new)}
        self._now = draft.model.resolver
        self._after_change = _resolver(self._now, without=filter(None, places.values()), adding=places)
        self._before_change = _resolver(self._after_change, without=self._came, adding=self._went)

    @cached_property
    def _after_undo(self) -> Resolver:
        """Give a resolver of the vault's files as the undo will leave them."""
        leaving = (self._places.get(path, path) for path in self._came)
        coming = (self._reversal.path_after_undo(file) for file in self._reversal.files if file.old != file.new)
        return _resolver(self._now, without=filter(None, leaving), adding=filter(None, coming))

    def updated(self, file: ChangedFile) -> ChangedFile:
        """Give the file with the links in both its texts brought up to date.

        If that fails, warn and give it as it is.
        """
        place, goal = self._reversal.present_path(file), self._reversal.path_after_undo(file)
        path = place or goal
        if file.is_only_renamed or path is None or not is_parsed(path) or self._reversal.matching_skips(file):
            return file
        present = _links(self._draft.original_document(place).references) if place else []
        before, after, unchanged = file.before, file.after, set()
        try:
            if after and file.new and place:
                # A link that nobody has updated since stays as it is, in both texts.
                unchanged = _spellings(present) & _spellings(parse(path, after).references)
                then, now = _LinkContext(file.new, self._after_change), _LinkContext(place, self._now)
                after = self._respelled(after, then, now, present, unchanged)
            if before and file.old and goal:
                then, now = _LinkContext(file.old, self._before_change), _LinkContext(goal, self._after_undo)
                before = self._respelled(before, then, now, present, unchanged)
                before = self._without_dead_links(before, after, then, place or goal, unchanged)
        except CannotEdit:
            self._draft.warn(tr("{path}: its old links could not be brought up to date.", path=path))
            return file
        return msgspec.structs.replace(file, before=before, after=after)

    def _respelled(
        self,
        text: bytes,
        then: _LinkContext,
        now: _LinkContext,
        present: list[Reference],
        unchanged: set[tuple[str, str]],
    ) -> bytes:
        """Rewrite each link of the text so that it leads `now` to the file that it led to `then`.

        `present` has the file's links today, whose spelling is preferred. The spellings in `unchanged` are left alone.
        """
        rewriter, changes = Rewriter(text), []
        in_use: dict[tuple[str, str | None], list[str]] = {}
        for link in present:
            in_use.setdefault((link.form, now.target_of(link)), []).append(link.target)
        for link in _links(parse(then.path, text).references):
            resolution = then.resolver.resolve(link, then.path)
            old = resolution.path
            if old is None or old in self._moved or (link.target, link.subpath) in unchanged:
                continue
            new = self._places.get(old, old)
            if new is None or needs_no_respelling(now.resolver, link, (then.path, resolution), (now.path, new)):
                continue
            target = respell(
                now.resolver, link, now.path, old, new, relative=is_valid_relative_path(link, then.path, old)
            )
            spellings = in_use.get((link.form, new))
            if spellings and target not in spellings:  # Another program has updated it, in its own way.
                target = spellings[0]
            if target:
                changes.append((link, rewriter.target(link, target, old)))
        return spliced(text, (each for _, own, shared in with_quotes(text, changes) for each in (*own, *shared)))

    def _without_dead_links(
        self, before: bytes, after: bytes | None, then: _LinkContext, path: str, unchanged: set[tuple[str, str]]
    ) -> bytes:
        """Give the old text `before`, without bringing back links to files that have been deleted since.

        Where the change replaced such a link by one that works, that one stays. Warn of each, replaced or not.
        """
        dead = []
        for link in _links(parse(then.path, before).references):
            old = then.target_of(link)
            is_gone = old and self._places.get(old, old) is None and old not in self._moved
            if is_gone and (link.target, link.subpath) not in unchanged and not self._now.resolve(link, path).path:
                dead.append((link, old))
        if not dead:
            return before
        working = {link.target for link in parse(path, after or b"").references if self._now.resolve(link, path).path}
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
    """Make a resolver of another's files, without some paths and with others."""
    resolver = Resolver(over=below)
    for path in without:
        resolver.remove(path)
    for path in adding:
        if not is_hidden(path):
            resolver.add(path)
    return resolver


def _links(references: list[Reference]) -> list[Reference]:
    """Keep the references that name a file, leaving out mere mentions."""
    return [link for link in references if link.kind != "mention" and link.target]


def _spellings(links: list[Reference]) -> set[tuple[str, str]]:
    """Collect each link's target and subpath as they are written, to tell whether two texts share a link."""
    return {(link.target, link.subpath) for link in links}
