"""`relink`."""

from typing import Annotated

from vaulttui.common.paths import without_md
from vaulttui.common.translation import phrase, tr
from vaulttui.edit.draft import Draft, OldName
from vaulttui.edit.edit_filter import Reach
from vaulttui.edit.links.find_links import links_named
from vaulttui.edit.moves.relink import change_links, pointing_at
from vaulttui.edit.unread_files import warn_of_unread
from vaulttui.requests.fields import Excluded, ExistingFile, IncludeMentions, KeepSettings, KeepWords, LinkTarget
from vaulttui.requests.file_choice import Where, chosen_links, limited_title
from vaulttui.requests.refactoring import Refactoring
from vaulttui.requests.request import titled
from vaulttui.vault.lookup import find_file
from vaulttui.vault.selection import from_globs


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
    label = phrase("Point links at another file…")

    def title(self) -> str:
        title = tr("Point the links to {what} at {other}", what=self.old, other=titled(self.new))
        return limited_title(title, self.where)

    @property
    def old_target(self) -> str:
        return self.old.strip().removeprefix("[[").removesuffix("]]")

    def stage(self, draft: Draft) -> None:
        new = find_file(draft, self.new)
        reach = Reach(from_globs(self.exclude), self.include_mentions, self.keep_settings, bool(self.keep_words))
        links = chosen_links(draft, links_named(draft, self.old), self.where)
        change_links(draft, links, pointing_at(draft, new), reach)
        if self.where is None:  # If not, the old name is meant to stay elsewhere.
            draft.log.old_names.append(OldName("path", without_md(self.old_target), without_md(new)))
        warn_of_unread(draft)
