"""The box in which a search is typed, and the line under it that completes the word at the cursor."""

from textual.binding import Binding
from textual.content import Content
from textual.widgets import Input, Static

from vaulttui.common.translation import tr
from vaulttui.tui.display import ACCENT, MUTED, line
from vaulttui.views.search_results import Completion

_SOME_TERMS = "file:  in:  tag:  [key:value]  is:  modified:"


class QueryBox(Input):
    BINDINGS = [Binding("tab", "complete", show=False)]

    def __init__(self) -> None:
        super().__init__(placeholder=tr("A name, words, or a search"), compact=True, select_on_focus=True)
        self.hint = Static(classes="completions")
        self._completions: list[Completion] = []
        self._typed = ""  # What they complete.
        self._taken: int | None = None  # Tab again takes the next.

    @property
    def before_cursor(self) -> str:
        return self.value[: self.cursor_position]

    def _completed(self, index: int) -> str:
        start, text = self._completions[index]
        return self._typed[:start] + text

    def _is_cycling(self) -> bool:
        return self._taken is not None and self.before_cursor == self._completed(self._taken)

    def offer(self, completions: list[Completion], typed: str) -> None:
        # After `tag:` or `[key:`, the next Tab is for what follows it.
        if not self._is_cycling() or typed.endswith(":"):
            self._completions, self._typed, self._taken = completions, typed, None
        self._show_hint()

    def on_focus(self) -> None:
        self._show_hint()

    def on_blur(self) -> None:
        self._show_hint()

    def _show_hint(self) -> None:
        self.hint.display = self.app.focused is self
        if not self._completions:
            self.hint.update(line(_SOME_TERMS, MUTED))
            return
        first = self._taken or 0
        words = [line(each.text.rstrip("]"), MUTED) for each in self._completions[first:]]
        words[0] = line(words[0].plain, f"bold {ACCENT}")
        self.hint.update(line("tab ", MUTED) + Content("  ").join(words))

    def action_complete(self) -> None:
        if self._is_cycling():
            assert self._taken is not None
            index = (self._taken + 1) % len(self._completions)
        elif self._completions and self.before_cursor == self._typed:
            index = 0
        else:
            self.screen.focus_next()
            return
        completed = self._completed(index)
        self._taken = index
        self.value = completed + self.value[self.cursor_position :]
        self.cursor_position = len(completed)
