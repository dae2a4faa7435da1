"""Choose the sections that leave a note, and the paths of their new notes."""

from itertools import count

from vaulttui.common.errors import Exists, Invalid, NotFound
from vaulttui.common.paths import fold, folder_of, join
from vaulttui.common.translation import tr
from vaulttui.common.typed_paths import with_slashes
from vaulttui.edit.draft import Draft
from vaulttui.edit.edit_filter import EditFilter
from vaulttui.edit.moves.new_paths import check_new_path, find_existing, refuse_taken
from vaulttui.edit.sections.anchors import find_heading, note_and_anchor
from vaulttui.edit.sections.extract import Leave, extract_sections, extractable_sections, note_name_from_heading
from vaulttui.syntax.file_kinds import is_note
from vaulttui.syntax.markdown.outline import Section
from vaulttui.vault.lookup import find_note, typed_path


def extract_section(draft: Draft, typed_section: str, new: str, leave: Leave, edit_filter: EditFilter) -> None:
    """Move the section `Note#Heading` into the note `new` or, if that is empty, one named after the heading."""
    source, section = _find_section(draft, typed_section)
    path = check_new_path(draft, _new_note_path(draft, source, section, new))
    refuse_taken(draft, path)
    extract_sections(draft, source, [(section, path)], leave, edit_filter)


def split_note(
    draft: Draft,
    note: str,
    level: int,
    leave: Leave,
    edit_filter: EditFilter,
    *,
    into: str = "",
    add_numbers: bool = False,
) -> None:
    """Move each section of one level into a note named after its heading, in the folder `into` or the note's own."""
    source = find_note(draft, draft.current_path(note))
    all_sections = extractable_sections(draft, source)
    sections = [section for section in all_sections if section.level == level]
    if not sections:
        raise _no_sections_error(source, level, all_sections)
    folder = folder_of(source)
    if into:
        folder = typed_path(draft, into).strip("/").removesuffix(".")
    paths: dict[str, str] = {}
    for section in sections:
        name = note_name_from_heading(section.title) or "Untitled"
        path = _free_path(draft, check_new_path(draft, join(folder, f"{name}.md")), paths, add_numbers)
        refuse_taken(draft, path)
        paths[fold(path)] = path
    extract_sections(draft, source, list(zip(sections, paths.values(), strict=True)), leave, edit_filter)


def _find_section(draft: Draft, typed: str) -> tuple[str, Section]:
    """Find the note and the section that `Note#Heading` names."""
    _, _, anchor = typed.partition("#")
    if not anchor.strip():
        raise Invalid(tr("{text} names no heading.", text=repr(typed)), tr("Write Note#Heading."))
    note, title = note_and_anchor(draft, typed)
    source = find_note(draft, note)
    sections, document = extractable_sections(draft, source), draft.document(source)
    heading = document.headings[find_heading(source, document, title)[-1]]
    for section in sections:
        if section.start <= heading.start < section.text_start:
            return source, section
    message = tr("{text} is in a quote, a list or a comment, so it opens no section.", text=repr(heading.text))
    raise Invalid(message, tr("Name a heading that stands on its own."))


def _new_note_path(draft: Draft, source: str, section: Section, new: str) -> str:
    """Work out the new note's path from a typed name, path or folder."""
    typed = with_slashes(new)
    path = typed_path(draft, typed).removeprefix("/")
    if not typed or typed.endswith("/"):
        name = note_name_from_heading(section.title)
        if not name:
            raise Invalid(tr("That heading has no words to name a note by."), tr("Give the new note's name."))
        path += name
    if "/" not in typed:
        path = join(folder_of(source), path)
    return path if is_note(path) else path + ".md"


def _free_path(draft: Draft, path: str, given: dict[str, str], add_numbers: bool) -> str:
    """Return the path if it is free, and otherwise number it or raise. `given` has the other sections' paths."""

    def taken(path: str) -> str | None:
        """Return the existing file or other new note that has this path in any letter case, or None."""
        return given.get(fold(path)) or find_existing(draft, path)

    if not (other := taken(path)):
        return path
    if add_numbers:
        numbered = (f"{path.removesuffix('.md')} {number}.md" for number in count(2))
        return next(each for each in numbered if not taken(each))
    if fold(path) in given:
        message = tr("Two sections would both become {path}.", path=other)
        raise Exists(message, tr("Rename one, or add --number."), existing=other)
    message = tr("{path} already exists.", path=other)
    raise Exists(message, tr("Choose a folder with --into, or add --number."), existing=other)


def _no_sections_error(source: str, level: int, sections: list[Section]) -> NotFound:
    """Make the error for a note that has no heading of this level."""
    hint = tr("It has no headings.")
    if levels := sorted({section.level for section in sections}):
        hint = tr("Give --level with one that it has: {levels}.", levels=", ".join(map(str, levels)))
    return NotFound(tr("{path} has no heading of level {level}.", path=source, level=level), hint)
