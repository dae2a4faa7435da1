"""Declare the refactoring `split`."""

from typing import Annotated

from vaulttui.requests.authoring import (
    Draft,
    EditFilter,
    ExistingFile,
    Flag,
    Input,
    KeepWords,
    LeaveBehind,
    OneOfWords,
    Refactoring,
    describe_files,
    phrase,
    split_note,
    tr,
)


class Split(Refactoring, tag="split", frozen=True):
    """Extract every section of one level into a note that is named after its heading."""

    note: Annotated[str, ExistingFile("The note.", phrase("Split which note?"), is_subject=True, notes_only=True)]
    level: Annotated[int, OneOfWords(phrase("The level of the headings."), metavar="N", words=tuple("123456"))] = 2
    into: Annotated[str, Input(phrase("The folder of the new notes, if not the note's own."), metavar="FOLDER/")] = ""
    leave: LeaveBehind = "link"
    number: Annotated[bool, Flag(phrase("Add a number to a name that is taken."))] = False
    keep_words: KeepWords = None

    examples = ("Log --into days/", "Glazes --level 3 --leave embed")
    example_vault = {"Log.md": "## Monday\nBisque\n\n## Friday\nGlaze\n"}
    label = phrase("Split into a note for each section…")

    def title(self) -> str:
        """Word the plan's title, as in "Split Log"."""
        return tr("Split {what}", what=describe_files(self.note))

    def stage(self, draft: Draft) -> None:
        """Move each section of the chosen level into a new note in the draft, and update the links to them."""
        edit_filter = EditFilter.from_options(keep_words=self.keep_words)
        split_note(draft, self.note, self.level, self.leave, edit_filter, into=self.into, add_numbers=self.number)
