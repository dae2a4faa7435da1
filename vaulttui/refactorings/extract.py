"""`extract`."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Annotated, Self

from vaulttui.common.errors import Invalid
from vaulttui.common.paths import folder_of, join
from vaulttui.common.translation import phrase, tr
from vaulttui.common.typed_paths import with_slashes
from vaulttui.edit.draft import Draft
from vaulttui.edit.edit_filter import Reach
from vaulttui.edit.moves.new_paths import check_new_path, refuse_taken
from vaulttui.edit.sections.anchors import find_heading, note_and_anchor
from vaulttui.edit.sections.extract import extract_sections, extractable_sections, name_for
from vaulttui.refactorings._sections import LeaveBehind, section_names
from vaulttui.requests.fields import FormContext, Input, KeepWords, NewName, exact_name, new_name_question
from vaulttui.requests.offers import Offer, Option, Question
from vaulttui.requests.options import file_options
from vaulttui.requests.refactoring import Refactoring
from vaulttui.requests.request import Request
from vaulttui.syntax.file_kinds import is_note
from vaulttui.syntax.markdown.outline import Section
from vaulttui.vault.lookup import find_note, typed_path


class Extract(Refactoring, tag="extract", frozen=True):
    """Move a section, with its subsections, into a new note. Links, footnotes and link definitions follow.

    Without NEW, the note is named after the heading and stands beside the old one.
    """

    section: Annotated[str, Input("Note#Heading.", metavar="NOTE#HEADING", is_subject=True)]
    new: Annotated[str, NewName("The new note's name, its path, or a folder that ends in /.", is_argument=True)] = ""
    leave: LeaveBehind = "link"
    keep_words: KeepWords = None

    examples = ("'Kiln#Firing'", "'Kiln#Pots' shed/Pots --leave embed")
    label = phrase("Extract a section…")

    def title(self) -> str:
        return tr("Extract {what}", what=self.section.removeprefix("/"))

    def stage(self, draft: Draft) -> None:
        source, section = self._found(draft)
        path = check_new_path(draft, self._new_path(draft, source, section))
        refuse_taken(draft, path)
        reach = Reach(keeps_words=bool(self.keep_words))
        extract_sections(draft, source, [(section, path)], self.leave, reach)

    def _found(self, draft: Draft) -> tuple[str, Section]:
        if not self.section.partition("#")[2].strip():
            raise Invalid(tr("{text} names no heading.", text=repr(self.section)), tr("Write Note#Heading."))
        note, title = note_and_anchor(draft, self.section)
        source = find_note(draft, note)
        sections, document = extractable_sections(draft, source), draft.document(source)
        heading = document.headings[find_heading(source, document, title)[-1]]
        for section in sections:
            if section.start <= heading.start < section.text_start:
                return source, section
        message = tr("{text} is in a quote, a list or a comment, so it opens no section.", text=repr(heading.text))
        raise Invalid(message, tr("Name a heading that stands on its own."))

    def _new_path(self, draft: Draft, source: str, section: Section) -> str:
        typed = with_slashes(self.new)
        path = typed_path(draft, typed).removeprefix("/")
        if not typed or typed.endswith("/"):
            name = name_for(section.title)
            if not name:
                raise Invalid(tr("That heading has no words to name a note by."), tr("Give the new note's name."))
            path += name
        if "/" not in typed:
            path = join(folder_of(source), path)
        return path if is_note(path) else path + ".md"

    @classmethod
    def usage(cls, *, with_where: bool = False) -> str:
        return "NOTE#HEADING [NEW]"

    @classmethod
    def from_words(cls, words: Sequence[str], options: Mapping[str, object]) -> Self:
        if len(words) == 1:
            words = [*words, ""]
        return super().from_words(words, options)

    @classmethod
    def forms(cls, form: FormContext) -> Iterator[Offer]:
        model, given = form.model, [form.path] if form.path else []
        if form.path and not (is_note(form.path) and model.document(form.path).headings):
            return

        def sections(*answers: str) -> list[Option]:
            (path,) = (*given, *answers)
            return [Option(name, each.title, "#" * each.level) for each, name in section_names(model, path)]

        def first_name(*answers: str) -> str:
            path, chosen = (*given, *answers)
            return next((name_for(each.title) for each, name in section_names(model, path) if name == chosen), "")

        def request(*answers: str) -> Request:
            path, chosen, new = (*given, *answers)
            return cls(f"{exact_name(model, path)}#{chosen}", new)

        questions = [Question(tr("Which section?"), sections), new_name_question(first_name)]
        if not given:
            questions.insert(0, Question(tr("From which note?"), lambda: file_options(model, notes_only=True)))
        yield Offer(cls.verb, tr(cls.label), request, questions, about=form.path or "")
