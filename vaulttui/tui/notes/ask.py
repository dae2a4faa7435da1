"""Show the Ask pane of Notes."""

import asyncio
import threading

from textual import on, work
from textual.app import ComposeResult
from textual.widgets import Input, Static

from vaulttui import VaultError, ask
from vaulttui.common.translation import tr
from vaulttui.tui.display import ACCENT, BAD, MUTED, WARNING, line, prose, stack
from vaulttui.tui.notes.sources import ItemPane
from vaulttui.tui.state.session import Closing
from vaulttui.tui.widgets.items import Item, section
from vaulttui.tui.widgets.scrolling import TextPane


class AskPane(ItemPane):
    """Take a question, stream a model's answer, and list the notes that it cites."""

    def compose(self) -> ComposeResult:
        """Yield the question's box, the answer's pane with its privacy notice, and the list of cited notes."""
        yield Input(placeholder=tr("Ask a question of the vault"), compact=True)
        with TextPane():
            yield Static(
                prose(
                    tr("Asking sends this vault's notes to Anthropic's API. Nothing is sent until you press enter."),
                    MUTED,
                )
            )
        yield self.results

    def enter(self) -> None:
        """Focus the question's box, as the tab comes to the front."""
        self.query_one(Input).focus()

    @on(Input.Submitted)
    @work(exclusive=True)
    async def _ask(self, event: Input.Submitted) -> None:
        """Send the question and show the answer as it comes. A new question cancels the last."""
        shown, pieces, given_up = self.query_one(Static), list[str](), threading.Event()

        def show_so_far() -> None:
            """Show as much of the answer as has arrived, unless the question has ended or was cancelled."""
            if not given_up.is_set():
                shown.update(prose("".join(pieces)))

        def on_text(piece: str) -> None:
            """Take a streamed piece of the answer, off the UI thread. Raise `Closing` to stop a cancelled one."""
            if given_up.is_set():
                raise Closing
            pieces.append(piece)
            self.call_later(show_so_far)

        shown.update(line(tr("Asking…"), MUTED))
        self.results.set_rows([])
        try:
            answer = await asyncio.to_thread(ask, self.session.workspace.root, event.value, on_text=on_text)
        except VaultError as error:
            shown.update(stack(prose("".join(pieces)), prose(str(error), BAD), gap=1))
            return
        finally:
            given_up.set()
        text = prose(answer.answer).highlight_regex(r"\[\[[^\[\]\n]+\]\]", style=ACCENT)
        shown.update(stack(text, *(prose(warning, WARNING) for warning in answer.warnings), gap=1))
        items = [Item(each.path, line(each.slug), line(each.status, MUTED), each.path) for each in answer.citations]
        items += [
            Item(None, line(name, MUTED), line(tr("unverified"), WARNING)) for name in answer.unverified_citations
        ]
        self.results.set_rows(section(tr("Sources"), items), cursor=0)
        is_typing_again = self.query_one(Input).value != event.value
        if answer.citations and self.has_focus_within and not is_typing_again:
            self.reader.guard.note_change()  # A letter that is on its way was meant for the question's box.
            self.results.focus()
