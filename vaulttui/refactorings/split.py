"""`split`."""

from itertools import count
from typing import Annotated

from vaulttui.common.errors import Exists, NotFound
from vaulttui.common.paths import fold, folder_of, join
from vaulttui.common.translation import phrase, tr
from vaulttui.edit.draft import Draft
from vaulttui.edit.edit_filter import Reach
from vaulttui.edit.moves.new_paths import check_new_path, occupant, refuse_taken
from vaulttui.edit.sections.extract import extract_sections, extractable_sections, name_for
from vaulttui.refactorings._sections import LeaveBehind
from vaulttui.requests.fields import ExistingFile, Flag, Input, KeepWords, OneOfWords
from vaulttui.requests.refactoring import Refactoring
from vaulttui.requests.request import titled
from vaulttui.syntax.markdown.outline import Section
from vaulttui.vault.lookup import find_note, typed_path


class Split(Refactoring, tag="split", frozen=True):
    """Extract every section of one level into a note that is named after its heading."""

    note: Annotated[str, ExistingFile("The note.", phrase("Split which note?"), is_subject=True, notes_only=True)]
    level: Annotated[int, OneOfWords(phrase("The level of the headings."), metavar="N", words=tuple("123456"))] = 2
    into: Annotated[str, Input(phrase("The folder of the new notes, if not the note's own."), metavar="FOLDER/")] = ""
    leave: LeaveBehind = "link"
    number: Annotated[bool, Flag(phrase("Add a number to a name that is taken."))] = False
    keep_words: KeepWords = None

    examples = ("Log --into days/", "Glazes --level 3 --leave embed")
    label = phrase("Split into a note for each section…")

    def title(self) -> str:
        return tr("Split {what}", what=titled(self.note))

    def stage(self, draft: Draft) -> None:
        source = find_note(draft, draft.whereabouts(self.note))
        every = extractable_sections(draft, source)
        sections = [section for section in every if section.level == self.level]
        if not sections:
            raise _no_sections(source, self.level, every)
        folder = folder_of(source)
        if self.into:
            folder = typed_path(draft, self.into).strip("/").removesuffix(".")
        paths: dict[str, str] = {}
        for section in sections:
            name = name_for(section.title) or "Untitled"
            path = self._free(draft, check_new_path(draft, join(folder, f"{name}.md")), paths)
            refuse_taken(draft, path)
            paths[fold(path)] = path
        reach = Reach(keeps_words=bool(self.keep_words))
        extract_sections(draft, source, list(zip(sections, paths.values(), strict=True)), self.leave, reach)

    def _free(self, draft: Draft, path: str, given: dict[str, str]) -> str:
        def taken(path: str) -> str | None:
            return given.get(fold(path)) or occupant(draft, path)

        if not (other := taken(path)):
            return path
        if self.number:
            numbered = (f"{path.removesuffix('.md')} {number}.md" for number in count(2))
            return next(each for each in numbered if not taken(each))
        if fold(path) in given:
            message = tr("Two sections would both become {path}.", path=other)
            raise Exists(message, tr("Rename one, or add --number."), existing=other)
        message = tr("{path} already exists.", path=other)
        raise Exists(message, tr("Choose a folder with --into, or add --number."), existing=other)


def _no_sections(source: str, level: int, sections: list[Section]) -> NotFound:
    hint = tr("It has no headings.")
    if levels := sorted({section.level for section in sections}):
        hint = tr("Give --level with one that it has: {levels}.", levels=", ".join(map(str, levels)))
    return NotFound(tr("{path} has no heading of level {level}.", path=source, level=level), hint)
