import json
import stat
from pathlib import Path

import pytest

from tests.vaults import write_files

THEIRS = {
    "permissions": {"allow": ["Bash(ls:*)"]},
    "env": {"GREETING": "안녕", "HALF": "\ud83d"},
    "hooks": {
        "PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "lint && vaulttui hooks guard"}]}],
        "Stop": [],
    },
}


def commands(file, event):
    return [hook["command"] for group in json.loads(file.read_bytes())["hooks"][event] for hook in group["hooks"]]


@pytest.mark.parametrize("scope", ["project", "user"])
def test_install_is_safe_to_repeat(project, run, scope):
    file = (project if scope == "project" else Path.home()) / ".claude/settings.json"
    replies = [json.loads(run(None, "hooks", "install", "--scope", scope, "--json").stdout) for _ in range(2)]
    assert replies == [{"ok": True, "changed": changed, "path": str(file)} for changed in (True, False)]
    assert commands(file, "PreToolUse") == ["vaulttui hooks guard"]
    (recall,) = commands(file, "SessionStart")
    assert "Ordered the oven" in run(None, *recall.split()[1:]).stdout
    run(None, "hooks", "uninstall", "--scope", scope)
    assert json.loads(file.read_text()) == {}


@pytest.mark.parametrize(("indent", "bom", "line_end"), [(2, "", "\n"), ("\t", "\ufeff", "\r\n"), (4, "", "\n")])
def test_other_settings_come_back_byte_for_byte(project, run, indent, bom, line_end):
    text = bom + (json.dumps(THEIRS, indent=indent, ensure_ascii=False) + "\n").replace("\n", line_end)
    before = text.encode("utf-8", "backslashreplace")
    real = write_files(project / "dotfiles", {"claude.json": before}) / "claude.json"
    real.chmod(0o600)
    link = write_files(project / ".claude", {}) / "settings.json"
    link.symlink_to(real)
    run(None, "hooks", "install")
    assert commands(real, "PreToolUse") == ["lint && vaulttui hooks guard", "vaulttui hooks guard"]
    run(None, "hooks", "uninstall")
    assert (real.read_bytes(), link.is_symlink(), stat.S_IMODE(real.stat().st_mode)) == (before, True, 0o600)


GUARD = {"type": "command", "command": "vaulttui hooks guard"}
LINT = {"type": "command", "command": "lint"}


def group(matcher, *hooks):
    return {"matcher": matcher, "hooks": list(hooks)}


@pytest.mark.parametrize(
    ("before", "installed", "uninstalled"),
    [
        ([], [group("Bash|PowerShell", GUARD)], None),
        ([group("Bash", GUARD)], [group("Bash|PowerShell", GUARD)], None),
        ([group("Bash|Edit", GUARD | {"timeout": 5})], [group("Bash|Edit|PowerShell", GUARD | {"timeout": 5})], None),
        ([group("Bash", GUARD, LINT)], [group("Bash", LINT), group("Bash|PowerShell", GUARD)], [group("Bash", LINT)]),
        ([group("Bash", GUARD), group("PowerShell", GUARD)], [group("Bash", GUARD), group("PowerShell", GUARD)], None),
        ([group(".*", GUARD)], [group(".*", GUARD)], None),
        ([{"hooks": [GUARD]}], [{"hooks": [GUARD]}], None),
    ],
)
def test_the_guard_is_extended_to_powershell(project, run, before, installed, uninstalled):
    def after(action):
        run(None, "hooks", action)
        return json.loads(file.read_text()).get("hooks", {}).get("PreToolUse")

    text = json.dumps({"hooks": {"PreToolUse": before}})
    file = write_files(project / ".claude", {"settings.json": text}) / "settings.json"
    assert [after("install"), after("install"), after("uninstall")] == [installed, installed, uninstalled]
    file.write_text(text)
    assert (after("uninstall") or None) == uninstalled


def test_an_entry_that_the_user_adjusted_is_still_ours(project, run):
    ours = {"type": "command", "command": "/opt/bin/vaulttui recall --max-bytes 900 --format=hook-json"}
    settings = {"hooks": {"SessionStart": [{"hooks": [ours, {"type": "command", "command": "date"}]}]}}
    file = write_files(project / ".claude", {"settings.json": json.dumps(settings)}) / "settings.json"
    run(None, "hooks", "install")
    assert commands(file, "SessionStart") == [ours["command"], "date"]
    run(None, "hooks", "uninstall")
    assert commands(file, "SessionStart") == ["date"]


@pytest.mark.parametrize(
    "text", ['{"a": 1,}', "// hi\n{}", "[]", '{"hooks": []}', '{"hooks": {"PreToolUse": {}}}', '{"a": 1, "a": 2}']
)
@pytest.mark.parametrize("action", ["install", "uninstall"])
def test_settings_that_are_not_understood_are_left_alone(project, run, text, action):
    folder = write_files(project / ".claude", {"settings.json": text})
    result = run(None, "hooks", action)
    assert result.exit_code == 4 and "settings.json" in result.stderr
    assert [file.read_text() for file in folder.iterdir()] == [text]


def test_uninstall_makes_no_file(project, run):
    assert run(None, "hooks", "uninstall").exit_code == 0 and not (project / ".claude").exists()


def with_args(program, *words):
    return lambda ours: {"type": "command", "command": program, "args": [*words, *ours.split()]}


def in_a_shell(line):
    return lambda ours: {"type": "command", "command": line.format(ours)}


def settings_with(project, spelled):
    hooks = {
        "SessionStart": [{"hooks": [spelled("recall --format hook-json")]}],
        "PreToolUse": [group("Bash|PowerShell", spelled("hooks guard"))],
    }
    return write_files(project / ".claude", {"settings.json": json.dumps({"hooks": hooks})}) / "settings.json"


@pytest.mark.parametrize(
    "spelled",
    [
        with_args("vaulttui"),
        with_args("${CLAUDE_PROJECT_DIR}/R&D tools/vaulttui"),
        with_args(r"C:\Program Files\Python\Scripts\vaulttui.EXE"),
        with_args("/usr/bin/python3.12", "-I", "-m", "vaulttui"),
        with_args("uvx", "--from", "vaulttui", "vaulttui"),
        lambda ours: {"type": "command", "command": "sh", "args": ["-c", f"vaulttui {ours}"]},
        lambda ours: {"type": "command", "command": "vaulttui", "args": [*ours.split(), "--vault", "a;b"]},
        in_a_shell("uv run vaulttui {}"),
        in_a_shell("'/my tools/vaulttui' {}"),
        in_a_shell('"$CLAUDE_PROJECT_DIR"/.venv/bin/vaulttui {}'),
        in_a_shell("TOLVI_VAULT=notes/vault vaulttui {}"),
        in_a_shell(r'& "C:\my tools\vaulttui.exe" {}'),
    ],
)
def test_our_hook_is_known_however_it_is_written(project, run, spelled):
    file = settings_with(project, spelled)
    before = file.read_bytes()
    run(None, "hooks", "install")
    assert file.read_bytes() == before
    run(None, "hooks", "uninstall")
    assert json.loads(file.read_text()) == {}


@pytest.mark.parametrize(
    "spelled",
    [
        with_args("echo", "vaulttui"),
        with_args("vaulttui", "find"),
        lambda ours: {"type": "command", "command": "sh", "args": ["-c", f"vaulttui {ours} && lint"]},
        lambda ours: {"type": "command", "command": "vaulttui", "args": [1]},
    ],
)
def test_a_hook_that_runs_something_else_is_kept(project, run, spelled):
    file = settings_with(project, spelled)
    before = json.loads(file.read_text())
    run(None, "hooks", "install")
    assert commands(file, "PreToolUse")[1:] == ["vaulttui hooks guard"]
    run(None, "hooks", "uninstall")
    assert json.loads(file.read_text()) == before
