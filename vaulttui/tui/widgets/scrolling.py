"""Define the panes that scroll by the app's own keys."""

from textual.containers import VerticalScroll
from textual.scroll_view import ScrollView

from vaulttui.tui.keyboard.keys import bind

_SCROLLS = {
    "up": "scroll_up",
    "down": "scroll_down",
    "top": "scroll_home",
    "bottom": "scroll_end",
    "page_up": "page_up",
    "page_down": "page_down",
}


class TextPane(VerticalScroll, inherit_bindings=False):
    """Scroll the widgets that it holds."""

    BINDINGS = [bind(name, action) for name, action in _SCROLLS.items()]

    def allow_focus(self) -> bool:
        """Take the focus only if there is something to scroll, or if this is a dialog."""
        return self.can_focus and (self.max_scroll_y > 0 or self.has_class("dialog"))


class Scroller(ScrollView, can_focus=True, inherit_bindings=False):
    """Serve as the base of a widget that scrolls and paints its own lines."""

    KEYS = tuple(bind(name, action) for name, action in _SCROLLS.items())
    BINDINGS = list(KEYS)
