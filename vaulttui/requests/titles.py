"""Word the titles of requests, for review and history."""

from collections.abc import Sequence

from vaulttui.common.translation import tr
from vaulttui.requests.fields import Where
from vaulttui.requests.request import titled


def titled_choice(paths: Sequence[str], where: Where) -> str:
    """How a title names them."""
    if isinstance(where, str):
        return f"‹{where}›"
    return titled(*(where or paths))


def limited_title(title: str, where: Where) -> str:
    """For a refactoring of the whole vault, unless `where` limits it."""
    if where is None:
        return title
    return tr("{title}, in {what}", title=title, what=titled_choice((), where))


def move_title(old: str, new: str) -> str:
    if "/" in new:
        return tr("Move {what} to {other}", what=old, other=new)
    return tr("Rename {what} to {other}", what=old, other=new)
