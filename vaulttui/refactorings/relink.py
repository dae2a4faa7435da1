"""Declare the refactoring `relink`."""

from typing import Annotated

from vaulttui.requests.authoring import (
    Draft,
    EditFilter,
    Excluded,
    ExistingFile,
    IncludeMentions,
    KeepSettings,
    KeepWords,
    LinkTarget,
    Refactoring,
    Where,
    bare_target,
    describe_files,
    phrase,
    relink,
    title_with_scope,
    tr,
)


class Relink(Refactoring, tag="relink", frozen=True):
    """Point the links whose target is OLD at the existing file NEW."""

    old: Annotated[str, LinkTarget("The target, as the links spell it.", prompt=phrase("The links to what?"))]
    new: Annotated[str, ExistingFile("The file that they should lead to.", prompt=phrase("Which file was meant?"))]
    exclude: Excluded = ()
    include_mentions: IncludeMentions = False
    keep_settings: KeepSettings = False
    where: Where = None
    keep_words: KeepWords = None
    examples = ("'Kiln shedule' 'Kiln schedule'",)
    example_vault = {"Kiln schedule.md": "", "Pot.md": "[[Kiln shedule]]"}
    label = phrase("Point links at another file…")

    def title(self) -> str:
        """Word the plan's title, as in "Point the links to Kilm at Kiln", with the files if `where` limits it."""
        title = tr("Point the links to {what} at {other}", what=self.old, other=describe_files(self.new))
        return title_with_scope(title, self.where)

    @property
    def old_target(self) -> str:
        """Give the old target without the `[[` and `]]` that the user may have typed around it."""
        return bare_target(self.old)

    def stage(self, draft: Draft) -> None:
        """Rewrite the links whose target is `old`, in the draft, so that they lead to the file `new`."""
        edit_filter = EditFilter.from_options(
            exclude=self.exclude,
            include_mentions=self.include_mentions,
            keep_settings=self.keep_settings,
            keep_words=self.keep_words,
        )
        relink(draft, self.old, self.new, self.where, edit_filter)
