"""Declare the refactoring `extract`."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Annotated, Self

from vaulttui.requests.authoring import (
    Draft,
    EditFilter,
    FormContext,
    Input,
    KeepWords,
    LeaveBehind,
    NewName,
    Offer,
    Option,
    Question,
    Refactoring,
    Request,
    exact_name,
    extract_section,
    file_options,
    is_note,
    new_name_question,
    note_name_from_heading,
    phrase,
    section_names,
    tr,
)


class Extract(Refactoring, tag="extract", frozen=True):
    """Move a section, with its subsections, into a new note. Links, footnotes and link definitions follow.

    Without NEW, the note is named after the heading and stands beside the old one.
    """

    section: Annotated[str, Input("Note#Heading.", metavar="NOTE#HEADING", is_subject=True)]
    new: Annotated[str, NewName("The new note's name, its path, or a folder that ends in /.", is_argument=True)] = ""
    leave: LeaveBehind = "link"
    keep_words: KeepWords = None

    examples = ("'Kiln#Firing'", "'Kiln#Pots' shed/Pots --leave embed")
    example_vault = {"Kiln.md": "# Firing\nSlow\n", "Pot.md": "[[Kiln#Firing]]"}
    label = phrase("Extract a section…")

    def title(self) -> str:
        """Word the plan's title, as in "Extract Kiln#Firing"."""
        return tr("Extract {what}", what=self.section.removeprefix("/"))

    def stage(self, draft: Draft) -> None:
        """Move the section into a new note in the draft, and update the links to it."""
        extract_section(draft, self.section, self.new, self.leave, EditFilter.from_options(keep_words=self.keep_words))

    @classmethod
    def usage(cls, *, with_where: bool = False) -> str:
        """Spell the arguments for the command's usage line, with NEW shown as optional."""
        return "NOTE#HEADING [NEW]"

    @classmethod
    def from_words(cls, words: Sequence[str], options: Mapping[str, object]) -> Self:
        """Build the request from the command's arguments, `NOTE#HEADING [NEW]`, where NEW may be left out."""
        if len(words) == 1:
            words = [*words, ""]
        return super().from_words(words, options)

    @classmethod
    def forms(cls, form: FormContext) -> Iterator[Offer]:
        """Offer a form that asks for the note (unless it is given), the section and the new name."""
        model, given = form.model, [form.path] if form.path else []
        if form.path and not (is_note(form.path) and model.document(form.path).headings):
            return

        def sections(*answers: str) -> list[Option]:
            """List the sections of the chosen note as options."""
            (path,) = (*given, *answers)
            return [Option(name, each.title, "#" * each.level) for each, name in section_names(model, path)]

        def first_name(*answers: str) -> str:
            """Suggest the new note's name, from the heading of the chosen section."""
            path, chosen = (*given, *answers)
            return next(
                (note_name_from_heading(each.title) for each, name in section_names(model, path) if name == chosen), ""
            )

        def request(*answers: str) -> Request:
            path, chosen, new = (*given, *answers)
            return cls(f"{exact_name(model, path)}#{chosen}", new)

        questions = [Question(tr("Which section?"), sections), new_name_question(first_name)]
        if not given:
            questions.insert(0, Question(tr("From which note?"), lambda: file_options(model, notes_only=True)))
        yield Offer(cls.verb, tr(cls.label), request, questions, about=form.path or "")
