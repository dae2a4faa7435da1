"""Ask for a confirmation in a dialog."""

from textual.app import ComposeResult
from textual.screen import ModalScreen
from textual.widgets import Static

from vaulttui.common.translation import phrase, tr
from vaulttui.tui.display import prose, stack
from vaulttui.tui.keyboard.keys import bind
from vaulttui.tui.widgets.key_bar import KeyBar
from vaulttui.tui.widgets.scrolling import TextPane

_MOST_ITEMS = 50


class ConfirmDialog(ModalScreen[bool]):
    """Ask a yes-or-no question about a list of things."""

    BINDINGS = [
        bind("approve", "dismiss(True)", show=True, label=phrase("Yes")),
        bind("back", "dismiss(False)", show=True),
    ]

    def __init__(self, question: str, subject: str, items: list[str]) -> None:
        super().__init__()
        self._question, self._subject, self._items = question, subject, items

    def compose(self) -> ComposeResult:
        """Yield the question with its subject and items, cut short if there are many, and the footer of keys."""
        listed = [prose(item) for item in self._items[:_MOST_ITEMS]]
        if len(self._items) > _MOST_ITEMS:
            listed.append(prose(tr("…and {count:,} more", count=len(self._items) - _MOST_ITEMS)))
        with TextPane(classes="dialog"):
            yield Static(stack(prose(f"{self._question}?", "bold"), prose(self._subject), stack(*listed), gap=1))
        yield KeyBar()
