"""`convert-links`."""

from collections.abc import Iterator
from typing import Annotated, get_args

from vaulttui.common.text import some_of
from vaulttui.common.translation import phrase, tr
from vaulttui.edit.draft import Draft
from vaulttui.edit.links.conversion import Converter, LinkForm, Reason
from vaulttui.edit.links.new_links import PathStyle
from vaulttui.edit.special_files import shares_another_notes_text
from vaulttui.edit.unread_files import warn_of_unread
from vaulttui.requests.fields import FormContext, OneOfWords
from vaulttui.requests.file_choice import Where, chosen_or_all, limited_title
from vaulttui.requests.offers import Offer, Option, Question
from vaulttui.requests.refactoring import Refactoring
from vaulttui.syntax.file_kinds import is_note

_LEFT: dict[Reason, str] = {
    "inProperties": phrase("{count:,} link in a property stays: {names}|{count:,} links in properties stay: {names}"),
    "broken": phrase("{count:,} broken link stays: {names}|{count:,} broken links stay: {names}"),
    "ambiguous": phrase("{count:,} ambiguous link stays: {names}|{count:,} ambiguous links stay: {names}"),
    "noOtherForm": phrase(
        "{count:,} link that the other form cannot say stays: {names}"
        "|{count:,} links that the other form cannot say stay: {names}"
    ),
}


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
    label = phrase("Convert links…")

    def title(self) -> str:
        if self.to == "markdown":
            return limited_title(tr("Convert links to Markdown"), self.where)
        return limited_title(tr("Convert links to wikilinks"), self.where)

    def stage(self, draft: Draft) -> None:
        converter = Converter(draft, self.to, self.path)
        for path in chosen_or_all(draft, self.where):
            is_text = is_note(path) or path.lower().endswith(".canvas")
            if is_text and converter.has_work_in(path) and not shares_another_notes_text(draft, draft.origin(path)):
                with draft.attempt(path):
                    converter.convert(path)
        draft.keeps_links, draft.needs_every_edit = True, False
        draft.report["linksLeft"] = {reason: len(converter.left[reason]) for reason in get_args(Reason)}
        for reason, message in _LEFT.items():
            if places := converter.left[reason]:
                draft.warn(tr(message, count=len(places), names=some_of(list(dict.fromkeys(places)))))
        warn_of_unread(draft)

    @classmethod
    def forms(cls, form: FormContext) -> Iterator[Offer]:
        options = [
            Option("markdown", tr("Markdown links"), "[Kiln](Kiln.md)"),
            Option("wikilink", tr("Wikilinks"), "[[Kiln]]"),
        ]

        def request(to: LinkForm) -> "ConvertLinks":
            return cls(to, where=form.marked or None)

        yield Offer(cls.verb, tr(cls.label), request, [Question(tr("Into which form?"), options.copy)])
