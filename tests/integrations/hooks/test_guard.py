import json
from datetime import date

import pytest

from tests.repository import META, git, session, todays_session
from tests.systems import skip_without_git
from tests.vaults import write_files
from vaulttui.integrations.hooks.shell import commit_folders


@pytest.mark.parametrize(
    ("script", "folders"),
    [
        ("git commit -m 'it; works'", ["."]),
        ("git add . && GIT_AUTHOR_NAME=x /usr/bin/git -c a.b=c --no-pager commit", ["."]),
        ("ls # it's here\ngit \\\n  commit", ["."]),
        ("git commit -m \"$(cat <<'EOF'\nIt's 5\" long\nEOF\n)\"", ["."]),
        ("cd src; git commit", ["src"]),
        ("git -C src commit", ["src"]),
        ('cd "$(git rev-parse --show-toplevel)" && git commit', ["."]),
        ("if true; then sudo -u me bash -lc 'git commit'; fi", ["."]),
        ("echo $((1<<n))\ngit commit", ["."]),
        ("pushd src; make; popd; git commit", ["."]),
        ("pwsh -NoProfile -Command 'Set-Location src; git commit'", ["src"]),
        ("git log --grep commit", []),
        ("git commit-tree abc", []),
        ("git commit --help", []),
        ("echo 'a; git commit' # git commit", []),
        ("vaulttui sync session x --body - <<EOF\ngit commit\nEOF", []),
    ],
)
def test_which_commands_commit(tmp_path, script, folders):
    (tmp_path / "src").mkdir()
    assert list(commit_folders(script, tmp_path)) == [tmp_path / folder for folder in folders]


@pytest.mark.parametrize(
    ("script", "folders"),
    [
        ("git add .; git commit -m 'It''s; done'", ["."]),
        ('git commit -m "Say `"hi`" to C:\\"', ["."]),
        ("git commit -m @'\nIt's 5\" long\n'@", ["."]),
        ("git `\r\n  commit -m x 2>&1 | Out-Null", ["."]),
        ('& "C:\\Program Files\\Git\\cmd\\Git.EXE" commit', ["."]),
        ("$env:GIT_AUTHOR_NAME = 'x'; $said = git commit", ["."]),
        ("$said=git commit", ["."]),
        ("git add .; if ($?) {git commit}", ["."]),
        ("Write-Host $(git commit)", ["."]),
        ("git -C (Get-Location) commit", ["."]),
        ("git -C .\\src\\ commit", ["src"]),
        ("cd .\\src && git commit", ["src"]),
        ("Set-Location -ErrorAction Stop -LiteralPath 'src'; git commit", ["src"]),
        ('sl "$env:SOURCES" -PassThru; git commit', ["src"]),
        ("Push-Location src; git commit; Pop-Location; git commit", ["src", "."]),
        ("Invoke-Expression 'git commit'", ["."]),
        ("cmd /c git commit", ["."]),
        ("bash -c 'cd src && git commit'", ["src"]),
        ("git log --grep commit; git commit --dry-run", []),
        ('Write-Host \'a; git commit\' "b`"; git commit" # ; git commit', []),
        ("<# one\ngit commit\n#>", []),
        ("$text = 'git commit'; $more='git commit'", []),
        ("$text = 'git'; Write-Host commit", []),
        ('@"\r\nIt\'s\r\ngit commit\r\n"@ | vaulttui sync session x --body -', []),
    ],
)
def test_which_powershell_commands_commit(tmp_path, monkeypatch, script, folders):
    (tmp_path / "src").mkdir()
    monkeypatch.setenv("SOURCES", "src")
    assert list(commit_folders(script, tmp_path, is_powershell=True)) == [tmp_path / folder for folder in folders]


def guard(run, folder, command="git commit -m x", tool="Bash"):
    event = {
        "hook_event_name": "PreToolUse",
        "tool_name": tool,
        "tool_input": {"command": command},
        "cwd": str(folder),
    }
    return run(None, "hooks", "guard", stdin=json.dumps(event))


def staged(project):
    return {path.split("/")[0] for path in git(project, "diff", "--cached", "--name-only").stdout.split()}


def test_the_guard_blocks_until_today_has_a_block(project, run):
    assert (guard(run, project, "git status").exit_code, staged(project)) == (0, set())
    blocked = guard(run, project)
    assert (blocked.exit_code, blocked.stdout) == (2, "") and "vaulttui sync session" in blocked.stderr
    write_files(project / "vault", session(date.today(), "```\n## [09:00] Session — Quoted\n```\n"))
    assert guard(run, project).exit_code == 2
    write_files(project / "vault", todays_session())
    allowed = guard(run, project / "src")
    assert (allowed.exit_code, allowed.output, staged(project)) == (0, "", {"vault"})
    assert git(project, "diff", "--name-only").stdout == ""


def test_the_guard_sees_the_powershell_tool(project, run):
    command = f"Set-Location -LiteralPath '{project}'; git commit -m x"
    assert guard(run, project.parent, command, "PowerShell").exit_code == 2
    assert guard(run, project, tool="Write").exit_code == 0
    write_files(project / "vault", todays_session())
    assert (guard(run, project.parent, command, "PowerShell").exit_code, staged(project)) == (0, {"vault"})


def test_the_guard_is_silent_where_it_has_no_business(project, run):
    results = [guard(run, project.parent), *(run(None, "hooks", "guard", stdin=text) for text in ("", "[1]", "{"))]
    assert [(result.exit_code, result.output) for result in results] == [(0, "")] * 4


def test_commit(project, run):
    assert (run(None, "commit", "-m", "Early").exit_code, staged(project)) == (3, set())
    write_files(project / "vault", todays_session())
    write_files(project, {"unstaged.txt": ""})
    git(project, "add", "src")
    reply = json.loads(run(None, "commit", "-m", "--amend $(x)", "-m", "Why.", "--json").stdout)
    assert git(project, "log", "--format=%H %B").stdout.strip() == f"{reply['commit']} --amend $(x)\n\nWhy."
    assert git(project, "status", "--porcelain").stdout == "?? unstaged.txt\n"
    again = run(None, "commit", "-m", "Nothing")
    assert again.exit_code == 1 and "git commit failed" in again.stderr


@pytest.mark.parametrize(
    ("text", "is_block"),
    [
        ("## Notes\n", True),
        ("Intro.\r\n## 09:00 Fed the starter\r\n", True),
        ("# Title\n\n### Detail\n\n##Tight\n", False),
        ("A line above a rule\n---\n", False),
    ],
)
def test_any_second_level_heading_is_a_block(project, run, text, is_block):
    write_files(project / "vault", session(date.today(), text))
    exit_codes = [guard(run, project).exit_code, run(None, "commit", "-m", "x").exit_code]
    assert exit_codes == ([0, 0] if is_block else [2, 3])


def test_commit_needs_a_repository(make_vault, run):
    skip_without_git()
    assert run(make_vault(META | todays_session()), "commit", "-m", "x").exit_code == 3


@pytest.mark.parametrize("hooks_folder", [".git/hooks", "tools/hooks"])
def test_the_git_hook(project, run, hooks_folder):
    if hooks_folder != ".git/hooks":
        git(project, "config", "core.hooksPath", hooks_folder)
    write_files(project, {"click.py": "raise SystemExit(9)"})
    assert [run(None, "hooks", "install", "--git").exit_code for _ in range(2)] == [0, 0]
    git(project, "add", "src")
    assert "Commit blocked" in git(project, "commit", "-m", "x", check=False).stderr
    write_files(project / "vault", todays_session())
    git(project / "src", "commit", "-m", "x")
    assert f"vault/sessions/{date.today()}.md" in git(project, "show", "--name-only").stdout
    run(None, "hooks", "uninstall", "--git")
    assert not (project / hooks_folder / "pre-commit").exists()


def test_someone_elses_git_hook_stays(project, run):
    run(None, "hooks", "install", "--git")
    hook = project / ".git/hooks/pre-commit"
    for text in (hook.read_text() + "make lint\n", "#!/bin/sh\nmake lint\n"):
        hook.write_text(text)
        assert run(None, "hooks", "install", "--git").exit_code == 3
        run(None, "hooks", "uninstall", "--git")
        assert hook.read_text() == text
