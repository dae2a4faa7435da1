"""Render a note. Rich lays it out off the UI thread, and only the lines in view are painted."""

import asyncio
import io
import re

from rich.console import Console, Group, RenderableType
from rich.markdown import Markdown
from rich.rule import Rule
from rich.segment import Segment
from rich.style import Style
from rich.table import Table
from rich.text import Text
from rich.theme import Theme
from textual import events, work
from textual.geometry import Size
from textual.message import Message
from textual.strip import Strip
from textual.theme import Theme as AppTheme

from vaulttui.common.text import one_line, printable
from vaulttui.common.translation import tr
from vaulttui.tui.display import without_emoji_selector
from vaulttui.tui.widgets.scrolling import Scroller
from vaulttui.views.notes.page import LINK_SCHEME, NotePage

_MOST_PROPERTIES = 60


def _value_text(value: object) -> str:
    """Format a property's value as text."""
    if isinstance(value, list):
        return ", ".join(filter(None, map(_value_text, value[:100])))
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).lower()
    return str(value)


def _renderable(page: NotePage, is_dark: bool) -> RenderableType:
    """Build a note for Rich: a table of its properties, and then its Markdown."""
    parts: list[RenderableType] = []
    if page.properties:
        table = Table.grid(padding=(0, 2))
        for key, value in list(page.properties.items())[:_MOST_PROPERTIES]:
            table.add_row(Text(one_line(key), "dim"), Text(one_line(_value_text(value))[:400]))
        parts += [table, Rule(style="dim")]
    # Obsidian keeps a paragraph's line breaks.
    text = re.sub(r"(?<=\S)\n", "  \n", without_emoji_selector(printable(page.markdown.replace("\r\n", "\n"))))
    parts.append(Markdown(text, code_theme="ansi_dark" if is_dark else "ansi_light"))
    if page.is_cut:
        parts.append(Text("\n" + tr("The preview ends here; the editor has the rest."), "dim italic"))
    return Group(*parts)


def _rendered(page: NotePage, width: int, theme: AppTheme) -> list[Strip]:
    """Lay a note out as lines of a width, in the theme's colours."""
    styles = {f"markdown.h{level}": f"bold {theme.secondary or theme.primary}" for level in range(1, 7)}
    styles |= {
        "markdown.code": f"{theme.accent or theme.primary}",
        "markdown.block_quote": "italic",
        "markdown.link_url": "underline",
    }
    styles |= dict.fromkeys(
        ("markdown.item.bullet", "markdown.item.number", "markdown.list", "markdown.table.border"), "none"
    )
    colours = {name: style.replace("ansi_", "") for name, style in styles.items()}
    console = Console(file=io.StringIO(), width=width, theme=Theme(colours), color_system="truecolor")

    def cleaned(segment: Segment) -> Segment:
        """Make a segment harmless, and a link to a note clickable.

        Entities can spell control characters, and a link's address must not reach the terminal.
        """
        style = segment.style
        if style and (address := style.link):
            style = style.update_link(None)
            number = address.removeprefix(LINK_SCHEME)
            if address.startswith(LINK_SCHEME) and number.isdecimal() and int(number) < len(page.targets):
                colour = theme.primary
                if theme.error and not page.targets[int(number)]:
                    colour = theme.error
                style += Style(color=colour.removeprefix("ansi_"), meta={"target": int(number)})
        return Segment(one_line(segment.text), style)

    return [Strip(map(cleaned, line)) for line in console.render_lines(_renderable(page, theme.dark), pad=False)]


class Preview(Scroller):
    """Show a rendered note that scrolls, and whose links can be clicked."""

    class Followed(Message):
        """Report a click on a link. `path` is None if the link is broken."""

        def __init__(self, path: str | None) -> None:
            super().__init__()
            self.path = path

    def __init__(self) -> None:
        super().__init__()
        self.page: NotePage | None = None
        self._lines: list[Strip] = []

    def on_mount(self) -> None:
        """Have the note rendered again whenever the theme changes."""
        self.app.theme_changed_signal.subscribe(self, lambda _: self._lay_out())

    def show(self, page: NotePage | None) -> None:
        """Show a note, or with None nothing. The scroll position is kept only if it is the same note."""
        if not page or not self.page or page.path != self.page.path:
            self.scroll_to(y=0, animate=False, immediate=True)
        self.page = page
        self._lay_out()

    def on_resize(self) -> None:
        """Render the note again for the new width."""
        self._lay_out()

    @work(exclusive=True)
    async def _lay_out(self) -> None:
        """Render the note into lines for the present width and theme, off the UI thread, and repaint."""
        width = max(20, self.size.width - 1)
        if self.page:
            self._lines = await asyncio.to_thread(_rendered, self.page, width, self.app.current_theme)
        else:
            self._lines = []
        self.virtual_size = Size(0, len(self._lines))
        self.refresh()

    def render_line(self, y: int) -> Strip:
        """Paint the rendered note's line at height `y` of the view, or a blank one past its end."""
        index, style = self.scroll_offset.y + y, self.rich_style
        if index >= len(self._lines):
            return Strip.blank(self.size.width, style)
        return self._lines[index].apply_style(style).adjust_cell_length(self.size.width, style)

    def on_click(self, event: events.Click) -> None:
        """Post `Followed` if the click was on a link to a note."""
        if self.page and (number := event.style.meta.get("target")) is not None:
            self.post_message(self.Followed(self.page.targets[number]))
