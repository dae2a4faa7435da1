"""Work out the names that tags take in a rename."""

from collections.abc import Callable

from vaulttui.common.paths import fold
from vaulttui.edit.queries.comparisons import Renaming
from vaulttui.syntax.document import Use


def renamed_tag(name: str, old: str, new: str, *, exact: bool) -> str | None:
    """Give a tag's name once `old` is renamed to `new`, or None if it is not concerned."""
    parts = name.split("/")
    depth = len(parts) if exact else old.count("/") + 1
    if fold("/".join(parts[:depth])) != fold(old):
        return None
    return "/".join([new, *parts[depth:]])


class TagRenaming(Renaming):
    """Describe a rename of tags. `renamed` gives a tag's new name, or None if it stays."""

    subjects = ("tag",)

    def __init__(self, tags: set[str], renamed: Callable[[str], str | None]) -> None:
        super().__init__({tag: new for tag in tags if (new := renamed(tag))})
        self._tags, self._renamed = tags, renamed

    def others(self) -> set[str]:
        """Return the tags that keep their names."""
        return self._tags - self.changed.keys()

    def new_text(self, use: Use) -> str | None:
        """Give the new name of the tag that a query names, or None if that tag is not renamed."""
        return self._renamed(use.text)

    def label(self, item: str) -> str:
        """Word a tag for a warning, with its `#`."""
        return f"#{item}"
