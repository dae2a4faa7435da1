"""Which files: the one type behind `--path`, `--exclude`, PATH arguments, settings, MCP and Triage's filter."""

import posixpath
from collections.abc import Iterable
from fnmatch import fnmatchcase

import msgspec

from vaulttui.common.paths import fold, folder_of


class Selection(msgspec.Struct, frozen=True):
    def includes(self, path: str) -> bool:
        raise NotImplementedError

    def roots(self) -> Iterable[str]:
        """Files and folders that hold all that it includes, so that the rest need not be tried."""
        return [""]


class Place(Selection, frozen=True):
    """One file, or a folder with all below it, in any letter case. The empty path is the whole vault."""

    folded: str

    def includes(self, path: str) -> bool:
        return not self.folded or f"{fold(path)}/".startswith(f"{self.folded}/")


class Exactly(Selection, frozen=True):
    """Files and folders that have been looked up, and so are spelled as the disk spells them."""

    paths: frozenset[str]

    def includes(self, path: str) -> bool:
        while path and path not in self.paths:
            path = folder_of(path)
        return path in self.paths

    def roots(self) -> Iterable[str]:
        return self.paths


class Glob(Selection, frozen=True):
    """`*` also matches a `/`."""

    folded: str

    def includes(self, path: str) -> bool:
        return fnmatchcase(fold(path), self.folded)


class PathContains(Selection, frozen=True):
    folded: str

    def includes(self, path: str) -> bool:
        return self.folded in fold(path)


class AnyPlace(Selection, frozen=True):
    parts: tuple[Selection, ...]

    def includes(self, path: str) -> bool:
        return any(part.includes(path) for part in self.parts)


EVERYWHERE = Place("")
NO_FILES = AnyPlace(())


def plain_path(typed: str) -> str:
    """Without `./`, or a slash at either end."""
    return posixpath.normpath("/" + typed).strip("/")


def place(path: str) -> Selection:
    return Place(fold(path))


def from_setting(typed: str) -> Selection:
    """The `path` of a table in `.vaulttui.toml`: a file, a folder or a glob."""
    folded = fold(plain_path(typed))
    return AnyPlace((Place(folded), Glob(folded)))


def from_globs(globs: Iterable[str]) -> Selection:
    """As `--exclude` takes them. Each may also be a plain file or folder."""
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
