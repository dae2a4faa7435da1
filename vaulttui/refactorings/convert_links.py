"""Declare the refactoring `convert-links`."""

from collections.abc import Iterator
from typing import Annotated, get_args

from vaulttui.requests.authoring import (
    Draft,
    FormContext,
    LinkForm,
    Offer,
    OneOfWords,
    Option,
    PathStyle,
    Question,
    Refactoring,
    Where,
    convert_links,
    phrase,
    title_with_scope,
    tr,
)


class ConvertLinks(Refactoring, tag="convert-links", frozen=True):
    """Turn wikilinks into Markdown links or back, or change their style of path.

    Each leads where it did and shows the same text. Links in properties, broken and ambiguous links, and those that
    the other form cannot say stay as they are, and are counted.
    """

    to: Annotated[
        LinkForm,
        OneOfWords(
            phrase("The form that the links get."), metavar="wikilink|markdown", is_flag=True, words=get_args(LinkForm)
        ),
    ]
    path: Annotated[
        PathStyle | None,
        OneOfWords(
            phrase("The style of path, if not shortest for wikilinks and relative for Markdown."),
            metavar="shortest|relative|absolute",
            words=get_args(PathStyle),
        ),
    ] = None
    where: Where = None

    examples = ("--to markdown --preview", "--to wikilink --path absolute --where in:Clippings")
    example_vault = {"Kiln.md": "", "Pot.md": "[[Kiln]]"}
    label = phrase("Convert links…")

    def title(self) -> str:
        """Word the plan's title, as in "Convert links to Markdown", with the files if `where` limits it."""
        if self.to == "markdown":
            return title_with_scope(tr("Convert links to Markdown"), self.where)
        return title_with_scope(tr("Convert links to wikilinks"), self.where)

    def stage(self, draft: Draft) -> None:
        """Rewrite the links of the chosen files, or of all, in the draft, to the wanted form and style of path."""
        convert_links(draft, self.to, self.path, self.where)

    @classmethod
    def forms(cls, form: FormContext) -> Iterator[Offer]:
        """Offer the app's form, which asks whether links become Markdown or wikilinks, in the marked files or all."""
        options = [
            Option("markdown", tr("Markdown links"), "[Kiln](Kiln.md)"),
            Option("wikilink", tr("Wikilinks"), "[[Kiln]]"),
        ]

        def request(to: LinkForm) -> "ConvertLinks":
            return cls(to, where=form.marked or None)

        yield Offer(cls.verb, tr(cls.label), request, [Question(tr("Into which form?"), options.copy)])
