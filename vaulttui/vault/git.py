"""Ask git about a vault. With no git or no repository, every answer is empty."""

import os
from collections.abc import Iterator
from datetime import date
from io import BytesIO
from pathlib import Path

_RENAME_COMMITS = 2000


def _git(root: Path, *arguments: str) -> str:
    """Run git with these arguments in the vault, and give its output as text. That is empty after any failure."""
    return os.fsdecode(_output(root, *arguments))


def _output(root: Path, *arguments: str, given: bytes = b"") -> bytes:
    """Run git offline in the vault, and give its output. That is empty after any failure."""
    if not any(os.path.exists(folder / ".git") for folder in (root, *root.parents)):
        return b""
    import subprocess

    # A vault from elsewhere brings its own git settings, which must not get to run programs.
    command = ["git", "--no-optional-locks", "--literal-pathspecs", "-c", "core.fsmonitor=false"]
    command += ["-c", "log.showSignature=false", *arguments]
    offline = os.environ | {"GIT_ALLOW_PROTOCOL": ""}  # A partial clone would fetch what it lacks.
    try:
        done = subprocess.run(command, cwd=root, capture_output=True, input=given, env=offline, timeout=20, check=True)
    except (OSError, subprocess.SubprocessError):
        return b""
    return done.stdout


def recent_commits(root: Path, days: int) -> int:
    """Count the commits of the last days that touched the vault."""
    return int(_git(root, "rev-list", "--count", f"--since={days} days ago", "HEAD", "--", ".") or 0)


def first_commit_dates(root: Path) -> dict[str, date]:
    """Map each file to the day of its first commit, under whatever name. One walk of the history serves every file."""
    listing = ("--relative", "--find-renames", "--diff-filter=AR", "--name-status", "-z")
    fields = iter(_git(root, "log", "--reverse", "--topo-order", "--format=%as", *listing).split("\0"))
    dates: dict[str, date] = {}
    day = date.min
    for field in map(str.strip, fields):
        if field == "A":
            dates.setdefault(next(fields), day)
        elif field.startswith("R"):
            old, new = next(fields), next(fields)
            dates[new] = dates.pop(old, day)
        elif field:
            day = date.fromisoformat(field)
    return dates


def tracked_files(top: Path) -> set[str]:
    """List what a commit would hold now, by paths from the top of the repository."""
    listed = _git(top, "ls-files", "--cached", "--recurse-submodules", "-z").split("\0")
    # A file of `git add --intent-to-add` is listed, but would not be committed.
    added = ("diff", "--cached", "--name-only", "--no-renames", "--diff-filter=A", "-z")
    only_intended = set(_git(top, *added, "--ita-visible-in-index").split("\0"))
    only_intended -= set(_git(top, *added, "--ita-invisible-in-index").split("\0"))
    return set(listed) - only_intended - {""}


def renames(root: Path) -> dict[str, str]:
    """Map old paths to new ones, from recent history and the index. The latest rename of a path wins."""
    listing = ("--relative", "--find-renames", "--diff-filter=R", "--name-status", "-z")
    staged = _git(root, "diff", "--cached", *listing)
    fields = (staged + _git(root, "log", f"-{_RENAME_COMMITS}", "--format=", *listing)).split("\0")
    return dict(reversed(list(zip(fields[1::3], fields[2::3], strict=False))))


def versions(root: Path) -> dict[str, list[str]]:
    """Map each file's path in the last commit to the git blob ids of its recent versions, newest first."""
    listing = ("--relative", "--find-renames", "--diff-filter=AMR", "--raw", "--no-abbrev", "-z")
    fields = iter(_git(root, "log", f"-{_RENAME_COMMITS}", "--format=", *listing).split("\0"))
    found: dict[str, list[str]] = {}
    present_paths: dict[str, str] = {}
    for field in filter(str.strip, fields):
        *_, version, status = field.split()
        path = old = next(fields)
        if status.startswith("R"):
            path = next(fields)
        present = present_paths[old] = present_paths.get(path, path)
        found.setdefault(present, []).append(version)
    return found


def contents(root: Path, ids: list[str]) -> Iterator[bytes]:
    """Yield the bytes of the git blobs with these ids, less any that the repository lacks."""
    if not ids:
        return
    stream = BytesIO(_output(root, "cat-file", "--batch", given="\n".join(ids).encode()))
    while header := stream.readline().split():
        *_, size = header
        if size.isdigit():
            yield stream.read(int(size))
            stream.readline()


def committed_paths(root: Path) -> set[str]:
    """List the paths in the last commit, and those that recent commits deleted or renamed away."""
    listing = ("--relative", "--no-renames", "--diff-filter=D", "--name-only", "-z")
    gone = _git(root, "log", f"-{_RENAME_COMMITS}", "--format=", *listing)
    return set((gone + _git(root, "ls-tree", "-r", "--name-only", "-z", "HEAD")).split("\0")) - {""}
