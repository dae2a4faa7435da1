"""Show a note's outline, from which a section is renamed or extracted."""

from textual import on
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.screen import ModalScreen

from vaulttui import Offer
from vaulttui.common.paths import name_of
from vaulttui.common.translation import tr
from vaulttui.tui.base.vault_app import BaseVaultApp
from vaulttui.tui.dialogs.prompts import choose_offer, review_offer
from vaulttui.tui.display import MUTED, line
from vaulttui.tui.keyboard.keys import bind
from vaulttui.tui.widgets.items import Item, ItemList
from vaulttui.tui.widgets.key_bar import KeyBar
from vaulttui.views.notes.outline import OutlineEntry, outline


async def show_outline(app: BaseVaultApp, path: str) -> None:
    """Show a note's headings, and open the chosen refactoring in Review. Call it from a worker."""
    entries = await app.session.call(outline, app.session.workspace, path)
    if not entries:
        app.show_notice(tr("{name} has no headings.", name=name_of(path)))
        return
    chosen = await app.push_screen_wait(OutlineScreen(path, entries))
    if isinstance(chosen, OutlineEntry):
        chosen = await choose_offer(app, tr("Tools"), [chosen.renaming, chosen.extracting], chosen.renaming.about)
    if chosen:
        await review_offer(app, chosen)


def _item(entry: OutlineEntry, top_level: int) -> Item:
    """Make a heading's row, indented by its level."""
    facts = [tr("{count:,} line|{count:,} lines", count=entry.lines)]
    if entry.links:
        facts.insert(0, tr("{count:,} link|{count:,} links", count=entry.links))
    marks = line("  " * (entry.level - top_level) + "#" * entry.level + " ", MUTED)
    return Item(entry.line, marks + line(entry.title), line(" · ".join(facts), MUTED), entry)


class OutlineScreen(ModalScreen[Offer | OutlineEntry | None]):
    """List the headings. It is dismissed with the offer that a key chose, or with the heading that was opened."""

    BINDINGS = [
        bind("move", show=True),
        bind("extract", show=True),
        bind("back", "dismiss", show=True),
    ]

    def __init__(self, path: str, entries: list[OutlineEntry]) -> None:
        super().__init__()
        self._path, self._entries, self._list = path, entries, ItemList()

    def compose(self) -> ComposeResult:
        """Yield the dialog with the list of the note's headings, and the footer of keys."""
        with Vertical(classes="dialog") as dialog:
            dialog.border_title = line(tr("Outline of {name}", name=name_of(self._path)))
            yield self._list
        yield KeyBar()

    def on_mount(self) -> None:
        """List the headings, each indented by its level."""
        top_level = min(entry.level for entry in self._entries)
        self._list.styles.height = len(self._entries)
        self._list.set_rows([_item(entry, top_level) for entry in self._entries], cursor=0)

    @property
    def _entry(self) -> OutlineEntry:
        """Return the heading under the cursor."""
        return self._entries[self._list.cursor]

    def action_move(self) -> None:
        """Close the dialog with the offer to rename the heading under the cursor."""
        self.dismiss(self._entry.renaming)

    def action_extract(self) -> None:
        """Close the dialog with the offer to move the section under the cursor into a new note."""
        self.dismiss(self._entry.extracting)

    @on(ItemList.Opened)
    def _open(self) -> None:
        """Close the dialog on Enter with the heading under the cursor, for the caller to ask what to do with it."""
        self.dismiss(self._entry)
