"""The footer: the keys that apply now, as many as fit."""

from textual import events
from textual.content import Content
from textual.widget import Widget

from vaulttui.language import tr
from vaulttui.tui.display import ACCENT, line


class KeyBar(Widget):
    def __init__(self) -> None:
        super().__init__()
        self._places: list[tuple[range, str]] = []

    def on_mount(self) -> None:
        self.screen.bindings_updated_signal.subscribe(self, lambda _: self.refresh())

    def render(self) -> Content:
        entries: dict[str | None, tuple[str, Content]] = {}
        # The screen's own keys are the ones that matter most, so they come before its widgets' and the app's.
        for _, binding, _, _ in sorted(
            self.screen.active_bindings.values(), key=lambda key: key.node is not self.screen
        ):
            if (binding.show and binding.id) or binding.id == "help":
                label = line(f" {self.app.get_key_display(binding)} ", f"bold {ACCENT}") + line(
                    f"{tr(binding.description)} "
                )
                entries.setdefault(binding.id, (binding.key, label))
        help_key, help_label = entries.pop("help", ("", Content()))
        bar, room = Content(), self.size.width - help_label.cell_length
        self._places = [(range(room, self.size.width), help_key)]
        for key, label in entries.values():
            if bar.cell_length + label.cell_length <= room:
                self._places.append((range(bar.cell_length, bar.cell_length + label.cell_length), key))
                bar += label
        return bar.pad_right(max(0, room - bar.cell_length)) + help_label

    def on_click(self, event: events.Click) -> None:
        for place, key in self._places:
            if event.x in place:
                self.app.simulate_key(key)
