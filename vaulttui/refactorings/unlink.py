"""`unlink`."""

from typing import Annotated

from vaulttui.common.translation import phrase, tr
from vaulttui.edit.draft import Draft
from vaulttui.edit.edit_filter import Reach
from vaulttui.edit.links.find_links import links_named
from vaulttui.edit.moves.relink import as_text, change_links
from vaulttui.edit.unread_files import warn_of_unread
from vaulttui.requests.fields import Excluded, IncludeMentions, LinkTarget
from vaulttui.requests.file_choice import Where, chosen_links, limited_title
from vaulttui.requests.refactoring import Refactoring
from vaulttui.vault.selection import from_globs


class Unlink(Refactoring, tag="unlink", frozen=True):
    """Turn the links to TARGET into the text that they show."""

    target: Annotated[str, LinkTarget("The target, as the links spell it.", prompt=phrase("The links to what?"))]
    exclude: Excluded = ()
    include_mentions: IncludeMentions = False
    where: Where = None

    examples = ("Raku",)
    label = phrase("Turn links into text…")

    def title(self) -> str:
        return limited_title(tr("Turn the links to {what} into text", what=self.target), self.where)

    def stage(self, draft: Draft) -> None:
        reach = Reach(from_globs(self.exclude), self.include_mentions)
        links = chosen_links(draft, links_named(draft, self.target), self.where)
        change_links(draft, links, as_text(draft), reach)
        warn_of_unread(draft)
