"""Read Claude Code's PreToolUse event, to see whether it is about to commit."""

from pathlib import Path

import msgspec

from vaulttui.integrations.hooks.shell import commit_folders


class _Input(msgspec.Struct):
    command: str = ""


class _ToolCall(msgspec.Struct):
    tool_name: str = "Bash"
    tool_input: _Input = msgspec.field(default_factory=_Input)
    cwd: str = ""


def commits_in(event: bytes) -> list[Path]:
    """List the folders in which the tool call of a PreToolUse event would commit."""
    try:
        call = msgspec.json.decode(event, type=_ToolCall)
    except (msgspec.DecodeError, ValueError, RecursionError):
        return []  # Not a shell command, so not ours to stop.
    if call.tool_name not in ("Bash", "PowerShell") or "commit" not in call.tool_input.command:
        return []
    start = Path(call.cwd).absolute()
    folders = commit_folders(call.tool_input.command, start, is_powershell=call.tool_name == "PowerShell")
    return list(dict.fromkeys(folders))
