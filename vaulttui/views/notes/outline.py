"""List a note's headings and its unlinked occurrences, with the requests that act on them."""

from collections import Counter
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from vaulttui.common.text import decode
from vaulttui.common.translation import tr
from vaulttui.edit.sections.extract import note_name_from_heading
from vaulttui.refactorings.extract import Extract
from vaulttui.refactorings.link import Link
from vaulttui.refactorings.move import Move
from vaulttui.requests.fields import exact_name, new_name_question
from vaulttui.requests.offers import Offer, Question
from vaulttui.requests.options import section_names
from vaulttui.requests.request import Request
from vaulttui.storage.plan import Choices, Edit
from vaulttui.syntax.file_kinds import is_note
from vaulttui.syntax.spans import BOM, Lines
from vaulttui.vault.model import Model
from vaulttui.workspace.reader import live_vault
from vaulttui.workspace.workspace import Workspace

_BEFORE, _AFTER = 200, 200  # Characters of a line that are kept around an occurrence.


class OutlineEntry(NamedTuple):
    """Describe one heading, with the offers to rename it and to extract its section."""

    level: int
    title: str
    line: int
    lines: int  # With those of its subsections.
    links: int  # To its heading.
    renaming: Offer
    extracting: Offer


class UnlinkedOccurrence(NamedTuple):
    """Describe one place that names a note without a link, with the text around it."""

    id: str
    path: str
    line: int
    before: str
    written: str
    after: str
    is_suggested: bool  # It is the first in a note that has no link yet.


class UnlinkedOccurrences(NamedTuple):
    """Hold a note's unlinked occurrences, and the request that links them."""

    request: Request  # It links them all.
    occurrences: list[UnlinkedOccurrence]
    warnings: list[str]

    def taking_only(self, taken: set[str]) -> Choices:
        """Return the choices that leave out every occurrence whose id is not `taken`."""
        return Choices(skipped_edits=frozenset(each.id for each in self.occurrences) - taken)


def outline(workspace: Workspace, path: str) -> list[OutlineEntry]:
    """List a note's headings. Any other file has none."""
    model = live_vault(workspace).model
    if not is_note(path):
        return []
    data, note, entries = model.content_of(path), exact_name(model, path), []
    lines, links = Lines(data), _links_by_heading(model, path)
    for section, name in section_names(model, path):
        size = data[section.start : section.end].rstrip().count(b"\n") + 1
        offers = _offers(path, f"{note}#{name}", section.title)
        line, _ = lines.place(section.start)
        entries.append(OutlineEntry(section.level, section.title, line, size, links[section.text_start], *offers))
    return entries


def _links_by_heading(model: Model, path: str) -> Counter[int]:
    """Count the links to each heading of a note, keyed by the offset at which the heading ends."""
    anchors, headings = model.anchors(path), model.document(path).headings
    links = (each for source in {path, *model.backlinks(path)} for each in model.links(source))
    indexes = (anchors.heading_of(link) for link, (target, _) in links if target == path and link.kind != "mention")
    return Counter(headings[index].end for index in indexes if index is not None)


def _offers(path: str, section: str, title: str) -> tuple[Offer, Offer]:
    """Return the offers to rename a heading, and to extract its section."""
    about = f"{path} · {title}"
    new_title = Question(tr("Rename it to"), is_free=True, initial=lambda: title)
    new_name = new_name_question(lambda: note_name_from_heading(title))
    return (
        Offer("move", tr("Rename the heading…"), lambda new: Move(section, f"#{new}"), [new_title], about=about),
        Offer("create", tr("Extract the section…"), lambda new: Extract(section, new), [new_name], about=about),
    )


def unlinked_occurrences(workspace: Workspace, path: str) -> UnlinkedOccurrences:
    """Find where other notes name this one without linking to it."""
    model = live_vault(workspace).model
    request = Link(exact_name(model, path), all=True)
    linking, found = set(model.backlinks(path)), []
    plan = workspace.forecast(request)
    for source, edits in groupby(plan.edits, attrgetter("path")):
        lines = decode(model.content_of(source).removeprefix(BOM)).split("\n")
        for index, edit in enumerate(edits):
            line = "".join(lines[edit.line - 1 : edit.line]).removesuffix("\r")
            found.append(_in_its_line(edit, line, is_suggested=index == 0 and source not in linking))
    return UnlinkedOccurrences(request, found, plan.warnings)


def _in_its_line(edit: Edit, line: str, *, is_suggested: bool) -> UnlinkedOccurrence:
    """Describe the occurrence that an edit would link, with the text before and after it."""
    start = edit.column - 1
    end = start + len(edit.before)
    before, after = line[max(0, start - _BEFORE) : start].lstrip(), line[end : end + _AFTER]
    return UnlinkedOccurrence(edit.id, edit.path, edit.line, before, edit.before, after, is_suggested)
