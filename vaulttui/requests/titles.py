"""Word the titles of requests, for review and history."""

from collections.abc import Sequence

from vaulttui.common.translation import tr
from vaulttui.requests.fields import Where
from vaulttui.requests.request import describe_files


def describe_choice(paths: Sequence[str], where: Where) -> str:
    """Name the chosen files for a title: by the search, by the one path, or by their count."""
    if isinstance(where, str):
        return f"‹{where}›"
    return describe_files(*(where or paths))


def title_with_scope(title: str, where: Where) -> str:
    """Add the chosen files to the title of a vault-wide refactoring, if `where` limits it."""
    if where is None:
        return title
    return tr("{title}, in {what}", title=title, what=describe_choice((), where))


def move_title(old: str, new: str) -> str:
    """Word the title of a move, which is a rename if the new name has no slash."""
    if "/" in new:
        return tr("Move {what} to {other}", what=old, other=new)
    return tr("Rename {what} to {other}", what=old, other=new)
