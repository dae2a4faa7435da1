"""Save a search by name, or forget it."""

from typing import TYPE_CHECKING

from vaulttui.common.translation import tr
from vaulttui.requests.request import Request
from vaulttui.syntax.settings.table import SEARCHES_FILE
from vaulttui.vault.config.saved_searches import SavedSearch, parse_searches, render_searches

if TYPE_CHECKING:
    from vaulttui.edit.draft import Draft


class SaveSearch(Request, tag="save-search", frozen=True):
    """Store a search in the vault in place of any with its name or, with `forget`, remove it."""

    search: SavedSearch
    forget: bool = False

    def title(self) -> str:
        """Word the plan's title, which says whether the named search is saved or forgotten."""
        if self.forget:
            return tr('Forget the search "{name}"', name=self.search.name)
        return tr('Save the search "{name}"', name=self.search.name)

    def stage(self, draft: "Draft") -> None:
        """Rewrite the file of saved searches in the draft, with this search added, replaced or removed."""
        searches = [each for each in parse_searches(draft.read(SEARCHES_FILE) or b"") if each.name != self.search.name]
        if not self.forget:
            searches.append(self.search)
        draft.write(SEARCHES_FILE, render_searches(searches))
