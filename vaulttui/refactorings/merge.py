"""Declare the refactoring `merge`."""

from typing import Annotated

from vaulttui.requests.authoring import (
    BatchPhase,
    Draft,
    EditFilter,
    ExistingFile,
    Flag,
    KeepSettings,
    KeepWords,
    Refactoring,
    describe_files,
    merge_notes,
    phrase,
    tr,
)


class Merge(Refactoring, tag="merge", frozen=True):
    """Append FROM to INTO, unite their properties, redirect the links, and remove FROM."""

    source: Annotated[
        str, ExistingFile("The note that goes.", phrase("Merge which note?"), "FROM", is_subject=True, notes_only=True)
    ]
    into: Annotated[str, ExistingFile("The note that stays.", phrase("Merge it into which note?"), notes_only=True)]
    keep_settings: KeepSettings = False
    heading: Annotated[bool, Flag(phrase("Put its text under a heading of its name, and send its links there."))] = (
        False
    )
    keep_words: KeepWords = None

    examples = ("'Glaze notes' Glazes", "Shino Glazes --heading")
    example_vault = {"Glaze notes.md": "Ash\n", "Glazes.md": "Shino\n", "Pot.md": "[[Glaze notes]]"}
    label = phrase("Merge into…")
    verb = "merge"
    batch_phase = BatchPhase.REMOVE

    def title(self) -> str:
        """Word the plan's title, as in "Merge Shino into Glazes"."""
        return tr("Merge {what} into {other}", what=describe_files(self.source), other=describe_files(self.into))

    def stage(self, draft: Draft) -> None:
        """Append `source` to `into` in the draft, unite their properties, redirect the links, and delete `source`."""
        edit_filter = EditFilter.from_options(keep_settings=self.keep_settings, keep_words=self.keep_words)
        merge_notes(draft, self.source, self.into, edit_filter, insert_top_heading=self.heading)
