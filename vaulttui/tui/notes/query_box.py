"""Show the search box, and the line under it that completes the word at the cursor."""

from textual.binding import Binding
from textual.content import Content
from textual.widgets import Input, Static

from vaulttui import Completion
from vaulttui.common.translation import tr
from vaulttui.tui.display import ACCENT, MUTED, line

_SOME_TERMS = "file:  in:  tag:  [key:value]  is:  modified:"


class QueryBox(Input):
    """Take a search, and complete it on Tab."""

    BINDINGS = [Binding("tab", "complete", show=False)]

    def __init__(self) -> None:
        super().__init__(placeholder=tr("A name, words, or a search"), compact=True, select_on_focus=True)
        self.hint = Static(classes="completions")
        self._completions: list[Completion] = []
        self._typed = ""  # What they complete.
        self._taken: int | None = None  # Tab again takes the next.

    @property
    def before_cursor(self) -> str:
        """Return the typed text to the left of the cursor."""
        return self.value[: self.cursor_position]

    def _completed(self, index: int) -> str:
        """Return the text before the cursor as it would be with this completion."""
        start, text = self._completions[index]
        return self._typed[:start] + text

    def _is_cycling(self) -> bool:
        """Tell whether a completion was just taken, so that Tab should replace it with the next."""
        return self._taken is not None and self.before_cursor == self._completed(self._taken)

    def offer(self, completions: list[Completion], typed: str) -> None:
        """Take the completions for the text `typed`, unless Tab is cycling through earlier ones."""
        # After `tag:` or `[key:`, the next Tab is for what follows it.
        if not self._is_cycling() or typed.endswith(":"):
            self._completions, self._typed, self._taken = completions, typed, None
        self._show_hint()

    def on_focus(self) -> None:
        """Show the line of completions under the box."""
        self._show_hint()

    def on_blur(self) -> None:
        """Hide the line of completions under the box."""
        self._show_hint()

    def _show_hint(self) -> None:
        """List the completions under the box or, with none, some search operators. Hide the line if unfocused."""
        self.hint.display = self.app.focused is self
        if not self._completions:
            self.hint.update(line(_SOME_TERMS, MUTED))
            return
        first = self._taken or 0
        offered, *others = (each.text.rstrip("]") for each in self._completions[first:])
        words = [line(offered, f"bold {ACCENT}"), *(line(text, MUTED) for text in others)]
        self.hint.update(line("tab ", MUTED) + Content("  ").join(words))

    def action_complete(self) -> None:
        """Take the next completion or, with none, move the focus on."""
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
