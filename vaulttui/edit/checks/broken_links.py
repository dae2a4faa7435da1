"""Check every plan for links that it would break or send elsewhere."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain

from vaulttui.common.errors import SettingsError
from vaulttui.common.paths import is_hidden
from vaulttui.common.translation import tr
from vaulttui.edit.checks.broken_before import mark_left_out_edits, was_broken
from vaulttui.edit.checks.linked_anchors import anchors_matter_in
from vaulttui.edit.draft import Draft
from vaulttui.edit.links.targets import resolves_by_definition
from vaulttui.edit.special_files import is_symlink_to_note
from vaulttui.edit.unread_files import warn_of_unread
from vaulttui.storage.warnings import HarmedLink, StillBrokenLink
from vaulttui.syntax.document import URL_FORMS, Reference
from vaulttui.syntax.file_kinds import has_anchors, is_note
from vaulttui.syntax.lines import last_line, missing_line_end
from vaulttui.syntax.markdown.anchors import Anchors
from vaulttui.syntax.yaml.frontmatter import body_start
from vaulttui.vault.index.resolver import Resolver, name_keys
from vaulttui.vault.profile.conventions import Conventions

_NAMED = 50  # In the warnings. The reply's `harmedLinks` has all.
_MOST_SEARCHED = 20  # For more links than this, parsing a file is quicker than searching it for each.


def warn_of_harmed_links(draft: Draft) -> None:
    """Warn of each link that the draft breaks or sends elsewhere, and list them all in the reply."""
    try:
        if draft.keeps_links:
            mark_left_out_edits(draft)
        effects = _Effects(draft)
        if not effects.may_harm():
            return
        check = _LinkCheck(draft, effects)
        harmed = list(check.harmed_links())
    except SettingsError as error:  # A bundle or a recovery needs no settings, and may be what mends them.
        draft.warn(tr("The links to these files were not checked. {message}", message=error.message))
        return
    warn_of_unread(draft)
    for link in harmed[:_NAMED]:
        draft.warn(link)
    if len(harmed) > _NAMED:
        draft.warn(
            tr(
                "{count:,} more links will break or lead elsewhere; --preview --json lists them.",
                count=len(harmed) - _NAMED,
            )
        )
    _warn_of_still_broken(draft, check.still_broken)
    if harmed:
        draft.report["harmedLinks"] = [
            {
                "path": each.path,
                "line": each.line,
                "column": each.column,
                "link": each.written,
                "leadsTo": each.new_target,
            }
            for each in harmed
        ]


def _warn_of_still_broken(draft: Draft, links: list[StillBrokenLink]) -> None:
    """Warn of the first 50 redirected links that still lack their heading or block, and count the rest."""
    for link in links[:_NAMED]:
        draft.warn(link)
    if len(links) > _NAMED:
        draft.warn(
            tr(
                "{count:,} more link will still lack its heading or block."
                "|{count:,} more links will still lack their heading or block.",
                count=len(links) - _NAMED,
            )
        )


class _Effects:
    """Sum up what a draft does that can matter to a link. It needs no model, so most bundles never load one."""

    def __init__(self, draft: Draft) -> None:
        self._draft, self._anchors_matter_in = draft, anchors_matter_in(draft)
        self.deleted = {path for path in draft.log.deleted if not is_hidden(path)}
        self.moved: dict[str, str] = {}
        self.created: list[str] = []
        self.rewritten: set[str] = set()  # In more than their links' targets.
        self.reanchored: set[str] = set()  # The notes that may have lost a heading or a block.
        with_edited_headings = {each.origin for each in draft.log.heading_edits}
        for path, file in draft.touched():
            if file.origin is None:
                self.created.append(path)
                continue
            if file.origin != path:
                self.moved[file.origin] = path
            if file.data is not None and not file.links_only:
                self.rewritten.add(file.origin)
            if file.origin in with_edited_headings or (
                file.origin in self.rewritten and self._loses_anchors(file.origin, path)
            ):
                self.reanchored.add(file.origin)
        self.rewritten.update(self.deleted.intersection(self.created))

    def may_harm(self) -> bool:
        """Tell whether the draft does anything that could break or redirect a link, so that links need checking."""
        return bool(self.deleted or self.moved or self.reanchored or self._draft.log.respelled) or self._has_namesake()

    def _loses_anchors(self, origin: str, path: str) -> bool:
        """Tell whether a rewritten note may have lost a heading or a block id."""
        draft = self._draft
        if not self._anchors_matter_in(origin):
            return False
        if not is_note(path) or _keeps_the_body(draft.original(origin) or b"", draft.bytes_of(path)):
            return False
        before, after = draft.original_document(origin), draft.document(path)
        old, new = ([(each.level, each.text) for each in side.headings] for side in (before, after))
        old_ids, new_ids = ({*side.html_ids, *(block.id for block in side.blocks)} for side in (before, after))
        return old != new[: len(old)] or not old_ids <= new_ids

    def _has_namesake(self) -> bool:
        """Tell whether a new file has the name of another, and so could take its links."""
        draft = self._draft
        created = [path for path in self.created if not is_hidden(path)]
        if not created:
            return False
        if draft.has_model:
            resolver, others = draft.resolver, iter(draft.model.paths())
        else:
            resolver, others = Resolver(slug_of=Conventions(draft.root).profile.slug_of), draft.disk.visible_files()
        keys = {key for path in created for key in resolver.keys_of(path)}
        return any(not keys.isdisjoint(resolver.keys_of(other)) for other in others)


def _keeps_the_body(before: bytes, after: bytes) -> bool:
    """Tell whether a write only changes properties or adds lines at the end, and so needs no parsing."""
    body, new_body = before[body_start(before) :], after[body_start(after) :]
    if not new_body.startswith(body):
        return False
    added = new_body[len(body) :]
    starts_a_line = not missing_line_end(body) or added.startswith((b"\n", b"\r\n"))
    return not added or (starts_a_line and b"^" not in last_line(body) and b"$$" not in added)


class _LinkCheck:
    """Compare where the links at risk led before the draft with where they lead in it."""

    def __init__(self, draft: Draft, effects: _Effects) -> None:
        self._draft, self._effects, self._model = draft, effects, draft.model
        log = draft.log
        self._successors = dict(log.successors)
        self._respelled = set(log.respelled)
        self._reworded = set(log.reworded)
        # A plan that keeps links shows these itself, as links that will break.
        self._left_out = {(edit.path, edit.line, edit.column) for edit in log.left_out if draft.keeps_links}
        paths = chain(effects.deleted, effects.created, effects.reanchored, effects.moved, effects.moved.values())
        self._keys = {key for path in paths for key in draft.resolver.keys_of(path)}
        self._anchors: dict[str, Anchors] = {}
        self._by_start: dict[str, dict[int, Reference]] = {}
        self.still_broken: list[StillBrokenLink] = []  # Filled in by `harmed_links`.

    def harmed_links(self) -> Iterator[HarmedLink]:
        """Yield each link that the draft breaks or sends elsewhere, and fill in `still_broken` on the way."""
        draft, effects, model = self._draft, self._effects, self._model
        sources = set()
        if self._keys:
            sources = model.graph.naming(self._keys)
        sources = sources.union(effects.moved, effects.reanchored, (origin for origin, _ in self._respelled))
        for source in sorted(filter(model.has, sources)):
            is_gone = source in effects.deleted and source not in effects.rewritten
            if not is_gone and not is_symlink_to_note(draft, source):
                yield from self._harmed_in(source)

    def _links_before(self, source: str) -> list[tuple[Reference, str | None]]:
        """List a file's links as they are on disk, each with the file that it led to."""
        model = self._model
        is_edited = self._draft.is_edited(self._draft.current_path(source))
        if is_edited:
            document = self._draft.original_document(source)
        else:
            document = model.document(source)
        if document is model.document(source):
            return [(link, target) for link, (target, _) in model.links(source) if link.kind != "mention"]
        links = (link for link in document.references if link.kind != "mention")
        return [(link, model.resolver.resolve(link, source).path) for link in links]

    def _harmed_in(self, source: str) -> Iterator[HarmedLink]:
        """Yield the links in one file that the draft breaks or sends elsewhere."""
        links = self._links_before(source)
        has_moved = source in self._effects.moved
        at_risk = []
        for link, old in links:
            if (source, link.start) in self._respelled:
                yield from self._check_retargeted_link(source, link, old)
            elif old and (has_moved or old == source or not self._keys.isdisjoint(name_keys(link))):
                at_risk.append((link, old))
        harmed = [(link, old, harm) for link, old in at_risk if (harm := self._harm(source, link, old))]
        if harmed and source in self._effects.rewritten:
            harmed = self._keep_remaining(source, harmed, links)
        yield from (harm for _, _, harm in harmed)

    def _expected(self, old: str) -> str | None:
        """Give the path that a link to `old` should now lead to, or None if that file is gone."""
        draft = self._draft
        if old in self._successors:
            return draft.current_path(self._successors[old])
        if old in self._effects.deleted and not draft.exists(old):
            return None
        return draft.current_path(old)

    def _harm(self, source: str, link: Reference, old: str) -> HarmedLink | None:
        """Describe how the draft breaks or redirects a link that it did not edit, or return None if it does not."""
        if (source, link.line, link.column) in self._left_out:
            return None
        resolver, here = self._draft.resolver, self._draft.current_path(source)
        if resolves_by_definition(self._model.resolver, link, source) and resolves_by_definition(resolver, link, here):
            return None  # The definition is checked by itself.
        now = resolver.resolve(link, here).path
        if now is None or now != self._expected(old):
            return HarmedLink(
                source, link.line, link.column, link.target, now, was_broken(self._draft, source, link, old)
            )
        has_other_text = old in self._effects.reanchored or old in self._effects.deleted
        if has_other_text and self._lacks_anchor(link, now) and not was_broken(self._draft, source, link, old):
            return HarmedLink(source, link.line, link.column, f"{link.target}#{link.subpath}")
        return None

    def _check_retargeted_link(self, source: str, link: Reference, old: str | None) -> Iterator[HarmedLink]:
        """Yield a link that was redirected on purpose, if its new note lacks the heading or block that it names.

        One that was broken before is added to `still_broken` instead.
        """
        if not link.subpath or source not in self._reworded:
            return
        draft, here = self._draft, self._draft.current_path(source)
        if source not in self._by_start:
            self._by_start[source] = {each.start: each for each in draft.document(here).references}
        start_now, _ = draft.trace(here, link.start)
        present = self._by_start[source].get(start_now)
        now = present and draft.resolver.resolve(present, here).path
        if not (present and now and self._lacks_anchor(present, now)):
            return
        if old and not was_broken(draft, source, link, old):
            yield HarmedLink(source, link.line, link.column, f"{present.target}#{present.subpath}")
        elif old is None or now != self._expected(old):
            self.still_broken.append(StillBrokenLink(source, link.line, now, present.subpath))

    def _lacks_anchor(self, link: Reference, path: str) -> bool:
        """Tell whether the file, in the draft, lacks the heading or block that the link names."""
        if not link.subpath or not has_anchors(path):
            return False
        if path not in self._anchors:
            self._anchors[path] = Anchors(self._draft.cached_document(path))
        return not self._anchors[path].has(link.subpath, slugs=link.form in URL_FORMS)

    def _keep_remaining(
        self, source: str, harmed: list[tuple[Reference, str, HarmedLink]], links: list[tuple[Reference, str | None]]
    ) -> list[tuple[Reference, str, HarmedLink]]:
        """Filter the harmed links of a rewritten file down to those that its new text still holds.

        A link is dropped too if the file has as many working links to its target as before, as after a swap of two.
        """
        draft, here = self._draft, self._draft.current_path(source)
        before, after = draft.original(source) or b"", draft.bytes_of(here)
        if len(harmed) <= _MOST_SEARCHED and all(before[link.start : link.end] not in after for link, _, _ in harmed):
            return []
        present = [link for link in draft.document(here).references if link.kind != "mention"]
        spellings = {(link.target, link.subpath) for link in present}
        shortfall = Counter((self._expected(old), link.subpath) for link, old in links if old)
        for link in present:
            if (now := draft.resolver.resolve(link, here).path) and not self._lacks_anchor(link, now):
                shortfall[now, link.subpath] -= 1
        return [
            (link, old, harm)
            for link, old, harm in harmed
            if (link.target, link.subpath) in spellings and shortfall[self._expected(old), link.subpath] > 0
        ]
