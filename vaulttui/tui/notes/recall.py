"""Show the Recall pane of Notes."""

from textual import work
from textual.app import ComposeResult

from vaulttui import RepositoryVault, VaultError, Workspace
from vaulttui.common.translation import tr
from vaulttui.tui.display import BAD, MUTED, file_label, line, prose
from vaulttui.tui.notes.sources import ItemPane
from vaulttui.tui.widgets.items import Item, heading
from vaulttui.views.notes.page import is_repository, latest_notes

_LATEST = 40


def _items(workspace: Workspace) -> list[Item]:
    """List a repository vault's latest sessions, decisions and patterns, or any other vault's latest notes."""
    if not is_repository(workspace):
        latest = latest_notes(workspace, _LATEST)
        return [heading(tr("Changed last")), *(Item(path, file_label(path), value=path) for path in latest)]
    found = RepositoryVault(workspace.root).recall(include_patterns=True)
    items = [heading(tr("Sessions"), len(found.sessions))]
    items += [
        Item(each.path, line(f"{each.date} ", MUTED) + line(each.title), value=each.path) for each in found.sessions
    ]
    for title, topics in ((tr("Decisions"), found.decisions), (tr("Patterns"), found.patterns or [])):
        items.append(heading(title, len(topics)))
        for topic in topics:
            status = line("" if topic.status == "active" else topic.status, MUTED)
            items.append(Item(topic.path, line(topic.title or topic.slug), status, topic.path))
    if found.hidden:
        items.append(heading(tr("Hidden by status"), tr("{count:,} note|{count:,} notes", count=found.hidden)))
    return items


class RecallPane(ItemPane):
    """List the latest work in the vault."""

    def compose(self) -> ComposeResult:
        """Yield the tab's only widget, the list of the latest work in the vault."""
        yield self.results

    def reload(self, shown: str | None) -> None:
        """List the vault's latest work again, in the background. `shown` is the note that is being read."""
        self._load(shown)

    @work(exclusive=True, group="load")
    async def _load(self, shown: str | None) -> None:
        """Read the vault's latest work off the UI thread and list it, or show the error in its place."""
        try:
            self.refill(await self.session.call(_items, self.session.workspace), shown)
        except VaultError as error:
            self.results.empty_text = prose(str(error), BAD)
            self.results.set_rows([])
