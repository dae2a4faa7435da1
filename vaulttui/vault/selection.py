"""Select files, with one type for `--path`, `--exclude`, PATH arguments, settings, MCP and Triage's filter."""

import posixpath
from collections.abc import Iterable
from fnmatch import fnmatchcase

import msgspec

from vaulttui.common.paths import fold, folder_of


class Selection(msgspec.Struct, frozen=True):
    """Decide by its path whether a file is included."""

    def includes(self, path: str) -> bool:
        """Tell whether the file at this vault path is selected. Each subclass has its own test."""
        raise NotImplementedError

    def roots(self) -> Iterable[str]:
        """Give the files and folders outside which nothing is selected. By default, that is the vault's root."""
        return [""]


class Place(Selection, frozen=True):
    """Include one file, or a folder with all below it, in any letter case. The empty path is the whole vault."""

    folded: str

    def includes(self, path: str) -> bool:
        """Tell whether the path is this file or folder, or is below it, in any letter case."""
        return not self.folded or f"{fold(path)}/".startswith(f"{self.folded}/")


class Exactly(Selection, frozen=True):
    """Include files and folders that have been looked up, and so are spelled as the disk spells them."""

    paths: frozenset[str]

    def includes(self, path: str) -> bool:
        """Tell whether the path, or a folder above it, is one of `paths`, in exactly that spelling."""
        while path and path not in self.paths:
            path = folder_of(path)
        return path in self.paths

    def roots(self) -> Iterable[str]:
        """Give the selected files and folders themselves, since nothing outside them is included."""
        return self.paths


class Glob(Selection, frozen=True):
    """Include the paths that fit a pattern, in any letter case. `*` also matches a `/`."""

    folded: str

    def includes(self, path: str) -> bool:
        """Tell whether the whole path fits the pattern, in any letter case. `*` also matches a `/`."""
        return fnmatchcase(fold(path), self.folded)


class PathContains(Selection, frozen=True):
    """Include the paths that hold a text, in any letter case."""

    folded: str

    def includes(self, path: str) -> bool:
        """Tell whether the path holds this selection's text anywhere, in any letter case."""
        return self.folded in fold(path)


class AnyPlace(Selection, frozen=True):
    """Include what any of several selections does."""

    parts: tuple[Selection, ...]

    def includes(self, path: str) -> bool:
        """Tell whether at least one of the selections in `parts` includes the path."""
        return any(part.includes(path) for part in self.parts)


EVERYWHERE = Place("")
NO_FILES = AnyPlace(())


def plain_path(typed: str) -> str:
    """Normalise a typed path: remove `./`, and a slash at either end."""
    return posixpath.normpath("/" + typed).strip("/")


def place(path: str) -> Selection:
    """Select one file, or a folder with all below it, in any letter case."""
    return Place(fold(path))


def from_setting(typed: str) -> Selection:
    """Select what the `path` of a table in `.vaulttui.toml` names: a file, a folder or a glob."""
    folded = fold(plain_path(typed))
    return AnyPlace((Place(folded), Glob(folded)))


def from_globs(globs: Iterable[str]) -> Selection:
    """Select what `--exclude` names. Each glob may also be a plain file or folder."""
    parts: list[Selection] = []
    for typed in globs:
        glob = fold(typed).removeprefix("./").lstrip("/")
        if not glob:
            continue
        parts.append(Place(glob.rstrip("/")))
        if glob.endswith("/"):
            glob += "*"
        parts += Glob(glob), Glob(glob.replace("**/", ""))  # `**/` may be no folder at all.
    return AnyPlace(tuple(parts))
