"""Declare the refactoring `replace`."""

from collections.abc import Iterator
from typing import Annotated

from vaulttui.requests.authoring import (
    Draft,
    Flag,
    FormContext,
    Input,
    Offer,
    Question,
    Refactoring,
    TextReplacement,
    Where,
    phrase,
    shortened,
    title_with_scope,
    tr,
)


class Replace(Refactoring, tag="replace", frozen=True):
    """Replace text in prose, headings and the text that links show. Links to a changed heading follow.

    Link targets, URLs, tags, code, math and properties stay as they are, unless --everywhere is given.
    """

    old: Annotated[str, Input("The text to find.")]
    new: Annotated[str, Input(r"What takes its place. With a regular expression, \1 is its first group.")]
    regex: Annotated[bool, Flag(phrase("Read the text to find as a regular expression."))] = False
    word: Annotated[bool, Flag(phrase("Only whole words."))] = False
    ignore_case: Annotated[bool, Flag(phrase("In any letter case."))] = False
    everywhere: Annotated[bool, Flag(phrase("In link targets, URLs, tags, code, math and properties too."))] = False
    where: Where = None

    examples = ("kiln oven --word", r"'cone (\d+)' 'Δ\1' --regex --where tag:glaze")
    example_vault = {"Pot.md": "One kiln, two kilns."}
    label = phrase("Replace text…")

    def title(self) -> str:
        """Word the plan's title, as in `Replace "kiln" with "oven"`, with long texts cut and any limit by `where`."""
        what, other = (f'"{shortened(text, 40)}"' for text in (self.old, self.new))
        return title_with_scope(tr("Replace {what} with {other}", what=what, other=other), self.where)

    def stage(self, draft: Draft) -> None:
        """Replace the text, in the draft, in the notes that `where` selects or in all."""
        replacement = TextReplacement(self.old, self.new, self.regex, self.word, self.ignore_case, self.everywhere)
        replacement.stage(draft, self.where)

    @classmethod
    def forms(cls, form: FormContext) -> Iterator[Offer]:
        """Offer the app's form, which asks for the old and the new text, to replace in the marked notes or in all."""

        def request(old: str, new: str) -> "Replace":
            return cls(old, new, where=form.marked or None)

        questions = [
            Question(tr("Replace what?"), is_free=True),
            Question(tr("With what?"), is_free=True, may_be_empty=True),
        ]
        yield Offer(cls.verb, tr(cls.label), request, questions)
