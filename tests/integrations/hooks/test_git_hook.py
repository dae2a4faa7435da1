"""The pre-commit hook under each way of committing: the vault lands, and the index agrees with the commit."""

import os
import shlex
import subprocess
import sys
from datetime import date
from pathlib import Path

import pytest

from tests.repository import git, todays_session
from tests.vaults import write_files

pytestmark = pytest.mark.slow

NOTE = f"vault/sessions/{date.today()}.md"
RELEASED_HOOK = """\
#!/bin/sh
# Installed by `vaulttui hooks install --git`.
[ -x {python} ] && [ -e vault/.vault-meta.json ] || exit 0
exec {python} -P -m vaulttui hooks guard --git --vault=vault
"""
PYTHON = shlex.quote(Path(sys.executable).as_posix())


@pytest.fixture
def hooked(project, run):
    git(project, "add", ".")
    git(project, "commit", "-m", "First")
    run(None, "hooks", "install", "--git")
    return project


def worktree_of(project):
    git(project, "worktree", "add", str(project.parent / "side"))
    return project.parent / "side"


def work_in(top):
    """Changes the code, and adds, changes and deletes a document."""
    write_files(top, {"src/oven.py": "heat = 260\n"})
    write_files(top / "vault", todays_session() | {"patterns/cold-proof.md": "Changed.\n"})
    (top / "vault/sessions/2025-03-05.md").unlink()


def commit(folder, *words, index=None):
    """Says yes to each hunk that git asks about."""
    environment = os.environ | ({"GIT_INDEX_FILE": str(index)} if index else {})
    command = ["git", "commit", "-m", "Work", *words]
    return subprocess.run(command, cwd=folder, env=environment, input="y\n" * 9, capture_output=True, text=True)


def status(top, *paths):
    return git(top, "status", "--porcelain", "--", *paths).stdout


def assert_the_vault_landed(top):
    assert status(top, "vault") == ""
    git(top, "commit", "--no-verify", "--allow-empty", "-m", "Next")
    assert git(top, "show", f"HEAD:{NOTE}").stdout == (top / NOTE).read_text("utf-8")


@pytest.mark.parametrize("in_worktree", [False, True])
@pytest.mark.parametrize(
    "words",
    ["", "-a", "oven.py", "--only oven.py", "--include oven.py", "-p", "--amend", "--amend oven.py", "--amend --only"],
)
def test_each_way_of_committing(hooked, words, in_worktree):
    top = worktree_of(hooked) if in_worktree else hooked
    work_in(top)
    if not words:
        git(top, "add", "src")
    done = commit(top / "src", *words.split())
    assert done.returncode == 0 and "warning" not in done.stderr
    assert_the_vault_landed(top)
    if in_worktree:
        assert status(hooked) == ""


@pytest.mark.parametrize("split_index", ["false", "true"])
def test_what_else_was_staged_stays_staged(hooked, split_index):
    git(hooked, "config", "core.splitIndex", split_index)
    work_in(hooked)
    git(write_files(hooked, {"later.txt": ""}), "add", "later.txt")
    commit(hooked, "src/oven.py")
    assert status(hooked) == "A  later.txt\n"


def test_a_first_commit_of_one_file(project, run):
    run(None, "hooks", "install", "--git")
    work_in(project)
    git(project, "add", "src")
    commit(project, "src/oven.py")
    assert_the_vault_landed(project)


def test_a_commit_that_is_given_up_leaves_the_index_alone(hooked):
    work_in(hooked)
    before = status(hooked)
    assert git(hooked, "commit", "-m", "", "src/oven.py", check=False).returncode
    assert status(hooked) == before and not list(hooked.glob(".git/*.lock"))


@pytest.mark.parametrize("words", [[], ["-a"]])
def test_a_commit_from_a_tools_own_index(hooked, tmp_path, words):
    work_in(hooked)
    git(hooked, "add", "src")
    (tmp_path / "index").write_bytes((hooked / ".git/index").read_bytes())
    assert commit(hooked, *words, index=tmp_path / "index").returncode == 0
    assert_the_vault_landed(hooked)


@pytest.mark.parametrize(("words", "is_locked"), [(["src/oven.py"], False), (["-a"], True)])
def test_where_an_index_is_out_of_reach_nothing_is_staged(hooked, tmp_path, words, is_locked):
    work_in(hooked)
    (tmp_path / "index").write_bytes((hooked / ".git/index").read_bytes())
    if is_locked:
        (hooked / ".git/index.lock").touch()
    done = commit(hooked, *words, index=tmp_path / "index")
    assert done.returncode == 0 and "The vault was not staged" in done.stderr
    assert status(hooked, NOTE) == f"?? {NOTE}\n"


def test_a_hook_that_the_release_installed(hooked):
    (hooked / ".git/hooks/pre-commit").write_text(RELEASED_HOOK.format(python=PYTHON))
    work_in(hooked)
    commit(hooked, "src/oven.py")
    assert_the_vault_landed(hooked)


@pytest.mark.parametrize("in_worktree", [False, True])
@pytest.mark.parametrize("words", [[], ["src/oven.py"]])
def test_the_guard_in_a_hook_that_changes_folder(hooked, words, in_worktree):
    (hooked / ".git/hooks/pre-commit").write_text(f"#!/bin/sh\ncd vault\n{PYTHON} -m vaulttui hooks guard --git\n")
    top = worktree_of(hooked) if in_worktree else hooked
    work_in(top)
    git(top, "add", "src")
    commit(top, *words)
    assert_the_vault_landed(top)
    assert git(top, "ls-tree", "--name-only", "HEAD").stdout.split() == ["src", "vault"]


def test_a_conflict_in_the_vault_is_not_staged_as_resolved(hooked, run):
    side = worktree_of(hooked)
    for top in (side, hooked):
        write_files(top / "vault", todays_session() | {"patterns/cold-proof.md": f"In {top.name}.\n"})
        git(top, "commit", "-am", "Differ")
    git(hooked, "merge", "side", check=False)
    result = run(None, "commit", "-m", "Merge")
    assert result.exit_code == 3 and "vault/patterns/cold-proof.md" in result.stderr
    assert status(hooked) == "UU vault/patterns/cold-proof.md\n"
