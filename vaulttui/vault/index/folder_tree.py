"""Index the vault's files by folder, so that listing one folder costs no look at the others."""

from collections import defaultdict
from collections.abc import Collection, Iterator

from vaulttui.common.paths import folder_of


class FolderTree:
    """Hold each folder's files and subfolders. `files` is the model's own collection, and changes with it."""

    def __init__(self, files: Collection[str]) -> None:
        self._files = files
        self._children: defaultdict[str, set[str]] = defaultdict(set)
        for path in files:
            self.add(path)

    def add(self, path: str) -> None:
        """Enter a file, and the folders above it that are new."""
        while path:
            folder = folder_of(path)
            if path in self._children[folder]:
                return
            self._children[folder].add(path)
            path = folder

    def remove(self, path: str) -> None:
        """Take a deleted file out of its folder's list, unless a folder has its name. Emptied folders stay."""
        if path not in self._children:  # A folder may have taken the file's name.
            self._children[folder_of(path)].discard(path)

    def files_under(self, folder: str) -> Iterator[str]:
        """Yield the files in and below a folder, in no order."""
        children, waiting = self._children, [folder]
        while waiting:
            for child in children.get(waiting.pop(), ()):
                if child in self._files:
                    yield child
                if child in children:
                    waiting.append(child)
