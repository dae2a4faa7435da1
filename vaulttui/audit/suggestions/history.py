"""Recall files' earlier names and texts, from git and from the renames that the running model has seen."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from vaulttui.common.paths import fold, name_of, stem_of, without_md
from vaulttui.syntax.file_kinds import is_note
from vaulttui.vault import git
from vaulttui.vault.model import Delta, Model

_MOST_VERSIONS = 30


class _GitHistory:
    """Keep git's answers. Each is asked for when it is first needed."""

    def __init__(self, root: Path) -> None:
        self._root = root

    @cached_property
    def renames(self) -> dict[str, str]:
        """Map the old path of each file that git saw renamed to its new path."""
        return git.renames(self._root)

    @cached_property
    def by_name(self) -> dict[str, list[str]]:
        """Group the old paths of the files that git saw renamed by their case-folded names."""
        return _by_name(self.renames)

    @cached_property
    def note_names(self) -> set[str]:
        """Give the folded name of each note that is committed, or was until lately."""
        return {fold(stem_of(path)) for path in git.committed_paths(self._root) if is_note(path)}

    @cached_property
    def versions(self) -> dict[str, list[str]]:
        """Map each path to git's ids for its recent versions, the newest first."""
        return git.versions(self._root)


class RenameHistory:
    """Tell what files were called, and what they held, before."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self._git: _GitHistory | None = None
        self._seen_by_name: dict[str, list[str]] | None = None

    def follow(self, delta: Delta) -> None:
        """Drop the cached renames that a change may have made stale, and git's answers if several files changed."""
        if delta.renames:
            self._seen_by_name = None
        if len(delta.changed) > 1:  # As after a checkout or a pull.
            self._git = None

    @property
    def _in_git(self) -> _GitHistory:
        """Give the cache of git's answers, starting an empty one if there is none."""
        if self._git is None:
            self._git = _GitHistory(self._model.root)
        return self._git

    def renames(self) -> dict[str, dict[str, str]]:
        """Map old paths to new ones: under "renamed" those seen by the model, and under "git" git's."""
        return {"renamed": self._model.renames, "git": self._in_git.renames}

    def ask_git(self) -> None:
        """Load git's renames and committed note names now, ahead of their use. It may take seconds, so hold no lock."""
        in_git = self._in_git
        _ = in_git.renames, in_git.note_names

    def has_existed(self, target: str) -> bool:
        """Tell whether a note once had a missing target's name, by git or by the renames seen while running.

        `target` is spelled as `target_key` gives it.
        """
        if name_of(target) in self._in_git.note_names:
            return True
        return name_of(target) in self._seen_old_paths()

    def seen_renamed(self, target: str) -> list[str]:
        """List where the files that a target once meant are now, by the renames that the model has seen."""
        return self._successors(target, self._seen_old_paths())

    def _seen_old_paths(self) -> dict[str, list[str]]:
        """Group the old paths of the files that were renamed while the app ran by their case-folded names."""
        if self._seen_by_name is None:
            self._seen_by_name = _by_name(self._model.renames)
        return self._seen_by_name

    def renamed_in_git(self, target: str) -> list[str]:
        """List where the files that a target once meant are now, by git's renames."""
        return self._successors(target, self._in_git.by_name)

    def _successors(self, target: str, by_name: dict[str, list[str]]) -> list[str]:
        """List the present paths of the renamed files with the target's name, preferring those in its folder."""
        target = without_md(fold(target))
        olds = by_name.get(name_of(target), [])
        ending = "/" + target.lstrip("./")
        olds = [old for old in olds if f"/{without_md(fold(old))}".endswith(ending)] or olds
        return sorted({path for old in olds if (path := self._present_path(old))})

    def _present_path(self, path: str) -> str | None:
        """Follow a file through all of its renames. None if it has gone."""
        seen = {path}
        while True:
            path = self._model.renames.get(path) or self._in_git.renames.get(path, "")
            if self._model.has(path):
                return path
            if not path or path in seen:
                return None
            seen.add(path)

    def earlier_texts(self, path: str) -> Iterator[bytes]:
        """Yield the committed versions of a file, the newest first."""
        return git.contents(self._model.root, self._in_git.versions.get(path, [])[:_MOST_VERSIONS])


def _by_name(renames: dict[str, str]) -> dict[str, list[str]]:
    """Group the renames' old paths by their folded names."""
    olds = defaultdict(list)
    for old in renames:
        olds[fold(stem_of(old))].append(old)
    return olds
