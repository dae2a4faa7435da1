"""Stage the vault, also while git is making a commit.

A hook is given the index that the commit is made from, which need not be the one that outlives it. A document that is
staged in the first alone is committed, then shows as deleted, and is removed by the next commit.
"""

import os
from pathlib import Path

from vaulttui.common.errors import Conflict, VaultError
from vaulttui.common.translation import tr
from vaulttui.integrations.hooks.git import git


def stage(root: Path, folder: Path) -> None:
    """Run `git add` on the vault at `root` alone, in the repository around `folder`. Refuse if it has conflicts."""
    git_folder = Path(git(folder, "rev-parse", "--absolute-git-dir")).resolve()
    top = _work_tree(folder, git_folder)
    vault = f":(literal){root}"
    unmerged = git(top, "ls-files", "--unmerged", "--", vault).splitlines()
    if unmerged:
        conflicts = dict.fromkeys(path for _, _, path in (line.partition("\t") for line in unmerged))
        raise Conflict(
            tr("A merge conflict is unresolved in {names}.", names=", ".join(conflicts)),
            tr("Resolve it, and `git add` it."),
        )
    for index in _indexes(top, git_folder):
        git(top, "add", "--all", "--", vault, environment=os.environ | {"GIT_INDEX_FILE": str(index)})


def _work_tree(folder: Path, git_folder: Path) -> Path:
    """Find the work tree's top. A linked worktree's hooks get GIT_DIR, with which git takes any folder for it."""
    link = git_folder / "gitdir"  # It names that worktree's `.git` file.
    if "GIT_WORK_TREE" not in os.environ and link.is_file():
        top = (git_folder / os.fsdecode(link.read_bytes().rstrip(b"\r\n"))).parent.resolve()
        if folder.resolve().is_relative_to(top):
            return top
    return Path(git(folder, "rev-parse", "--show-toplevel"))


def _indexes(top: Path, git_folder: Path) -> list[Path]:
    """List the git index files to stage the vault in, since a commit in progress may use a temporary one.

    The lasting one is first: if it cannot be written, the commit's must not be.
    """
    usual, locked = git_folder / "index", git_folder / "index.lock"
    given = top / os.environ.get("GIT_INDEX_FILE", usual)
    given = given.parent.resolve() / given.name
    if given in (usual, locked):  # With -a, -i or -p it is the locked one, which then becomes the usual one.
        return [given]
    if not given.name.startswith("next-index-"):  # Some tool's own.
        return [usual, given]
    # `git commit FILE` commits from an index that it throws away, and holds the next usual one ready under its lock.
    if not locked.exists():
        raise VaultError(tr("This commit of named files uses an index that a hook cannot find."))
    return [locked, given]
