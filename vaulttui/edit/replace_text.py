"""Stage replacements anywhere in a note, and warn of the links that they spoil."""

from bisect import bisect_left
from collections.abc import Callable, Iterator

from vaulttui.common.errors import CannotEdit
from vaulttui.common.translation import tr
from vaulttui.edit.draft import Draft, Rewrite
from vaulttui.storage.warnings import HarmedLink
from vaulttui.syntax.document import URL_FORMS, Reference
from vaulttui.syntax.file_kinds import has_anchors
from vaulttui.syntax.markdown.anchors import Anchors
from vaulttui.syntax.markdown.line_starts import LineStartEscaper
from vaulttui.syntax.markdown.prose import Prose
from vaulttui.syntax.spans import Splice

_NAMED = 50


def rewrite_spanning(form: str, splices: list[Splice]) -> Rewrite:
    """Make one edit of some splices, which a preview quotes from the first to the last."""
    return Rewrite(form, min(splice.start for splice in splices), max(splice.end for splice in splices), splices)


class Replacements:
    """Stage replacements file by file, remembering where each file's links led."""

    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self._working: dict[str, list[tuple[Reference, str]]] = {}  # By file: its links, and where each led.
        self._anchors: dict[str, Anchors] = {}

    def stage(self, path: str, splices: list[Splice]) -> None:
        """Apply the splices to one file. Raise if its properties would no longer parse."""
        draft = self._draft
        before = draft.document(path)
        links = (
            (link, draft.resolver.resolve(link, path).path) for link in before.references if link.kind != "mention"
        )
        working = [(link, target) for link, target in links if target]
        data = draft.bytes_of(path)
        repairs = LineStartEscaper(data).repairs(splices, lambda: Prose(data, before).verbatim())
        draft.edit(path, [rewrite_spanning("text", [splice, *repairs.get(splice, ())]) for splice in splices])
        after = draft.document(path)
        if before.has_frontmatter and not before.yaml_error and (after.yaml_error or not after.has_frontmatter):
            raise CannotEdit(tr("Its properties would no longer parse."))
        self._working[path] = working

    def warn_of_harmed_links(self) -> None:
        """Warn of each link that a text replacement changed so that it breaks or leads elsewhere.

        The check that every plan gets covers only unchanged links. Call this after `follow_headings`.
        """
        harmed = [harm for path in self._working for harm in self._harmed_in(path)]
        for harm in harmed[:_NAMED]:
            self._draft.warn(harm)
        if len(harmed) > _NAMED:
            self._draft.warn(tr("{count:,} more links will break or lead elsewhere.", count=len(harmed) - _NAMED))

    def _harmed_in(self, path: str) -> Iterator[HarmedLink]:
        """Yield the links of one file that lost their file, heading or block."""
        draft = self._draft
        present = [link for link in draft.document(path).references if link.kind != "mention"]
        starts = [link.start for link in present]
        for link, old in self._working[path]:
            first, last = draft.trace(path, link.start)
            index = bisect_left(starts, first)
            now = present[index] if index < len(present) and starts[index] <= last else None
            if now and (now.target, now.subpath) == (link.target, link.subpath):
                continue
            new = now and draft.resolver.resolve(now, path).path
            if new != old:
                lacked_anchor = not self._has_anchor(link, old, draft.model.anchors)
                yield HarmedLink(path, link.line, link.column, link.target, new or None, lacked_anchor)
            elif (
                now
                and self._has_anchor(link, old, draft.model.anchors)
                and not self._has_anchor(now, old, self._anchors_in_draft)
            ):
                yield HarmedLink(path, link.line, link.column, f"{link.target}#{link.subpath}")

    def _anchors_in_draft(self, path: str) -> Anchors:
        """Give a note's anchors as they are in the draft."""
        if path not in self._anchors:
            self._anchors[path] = Anchors(self._draft.cached_document(path))
        return self._anchors[path]

    @staticmethod
    def _has_anchor(link: Reference, path: str, anchors: Callable[[str], Anchors]) -> bool:
        """Tell whether the file at `path` has the heading or block that the link names. True if it names none."""
        return not (link.subpath and has_anchors(path)) or anchors(path).has(link.subpath, slugs=link.form in URL_FORMS)
