"""Add and remove our two hooks in Claude Code's `settings.json`. Everything else in the file is kept."""

import json
import os
import re
import shutil
from pathlib import Path
from typing import Any, NamedTuple

from vaulttui.common.errors import SettingsError
from vaulttui.common.translation import phrase, tr
from vaulttui.integrations.hooks.command_line import vaulttui_arguments


class _HookEntry(NamedTuple):
    command: str
    arguments: str  # A pattern by which the command is known after a user has added flags to it.
    matcher: str = ""


_ENTRIES = {
    "SessionStart": _HookEntry("vaulttui recall --format hook-json --no-default-vault", r"recall\b.*\bhook-json"),
    "PreToolUse": _HookEntry("vaulttui hooks guard", r"hooks\s+guard", matcher="Bash|PowerShell"),
}
_UNTOUCHED = phrase("It was left as it is. Correct it and try again.")

Json = dict[str, Any]


def settings_file(scope: str, project: Path) -> Path:
    """Give the path of Claude Code's `settings.json`: the user's if `scope` is "user", and else the project's."""
    if scope == "user":
        return Path(os.environ.get("CLAUDE_CONFIG_DIR") or Path.home() / ".claude", "settings.json")
    return project / ".claude" / "settings.json"


def install(file: Path) -> bool:
    """Add whichever of vaulttui's hooks a Claude Code settings file lacks, and tell whether the file changed."""
    text, settings = _read(file)
    hooks = settings["hooks"] = settings.get("hooks") or {}
    changed = False
    for event, entry in _ENTRIES.items():
        groups = hooks[event] = hooks.get(event) or []
        if not any(_our_hooks(event, group) for group in groups):
            groups.append(_new_group(entry))
            changed = True
    if _extend_to_powershell(hooks["PreToolUse"]):
        changed = True
    if changed:
        _write(file, text, settings)
    return changed


def _extend_to_powershell(groups: list[Any]) -> bool:
    """Make our commit guard hook run for PowerShell commands too, and tell whether anything changed.

    An earlier release installed it for Bash alone. The user's own hooks keep their matcher.
    """
    guarded = [group for group in groups if _our_hooks("PreToolUse", group)]
    if any(_matches_powershell(group.get("matcher")) for group in guarded):
        return False
    group = guarded[0]
    matcher = f"{group['matcher']}|PowerShell"
    ours = _our_hooks("PreToolUse", group)
    theirs = [hook for hook in group["hooks"] if hook not in ours]
    if theirs:
        group["hooks"] = theirs
        groups.append({"matcher": matcher, "hooks": ours})
    else:
        group["matcher"] = matcher
    return True


def _matches_powershell(matcher: object) -> bool:
    """Tell whether a hook's matcher, a list of tools or a regex, covers PowerShell. An absent one covers all."""
    if not isinstance(matcher, str) or matcher in ("", "*") or "PowerShell" in matcher:
        return True
    try:
        return bool(re.search(matcher, "PowerShell"))
    except re.error:
        return False


def _new_group(entry: _HookEntry) -> Json:
    """Build the JSON object that installs one of our hooks in `settings.json`, with its matcher if it has one."""
    hooks = [{"type": "command", "command": entry.command}]
    if entry.matcher:
        return {"matcher": entry.matcher, "hooks": hooks}
    return {"hooks": hooks}


def uninstall(file: Path) -> bool:
    """Remove vaulttui's hooks from a Claude Code settings file, and tell whether the file changed.

    A group, an event or `hooks` itself goes only if that leaves it empty.
    """
    text, settings = _read(file)
    hooks, changed = settings.get("hooks") or {}, False
    for event in _ENTRIES:
        for group in list(hooks.get(event) or []):
            for hook in _our_hooks(event, group):
                changed = True
                group["hooks"].remove(hook)
                if not group["hooks"]:
                    hooks[event] = [other for other in hooks[event] if other is not group]
                if not hooks[event]:
                    del hooks[event]
    if changed:
        if not hooks:
            del settings["hooks"]
        _write(file, text, settings)
    return changed


def _our_hooks(event: str, group: object) -> list[Json]:
    """List vaulttui's hooks in one of an event's groups in `settings.json`. A malformed group has none."""
    if not isinstance(group, dict) or not isinstance(group.get("hooks"), list):
        return []
    return [hook for hook in group["hooks"] if _is_ours(event, hook)]


def _is_ours(event: str, hook: object) -> bool:
    """Tell whether the hook runs our command for the event. One that chains it with others is the user's own."""
    return bool(re.match(_ENTRIES[event].arguments + r"\b", " ".join(vaulttui_arguments(hook))))


def _refuse_duplicate_keys(pairs: list[tuple[str, object]]) -> Json:
    """Build a JSON object from its pairs, raising `ValueError` for a repeated key, which a rewrite would lose."""
    mapping: Json = {}
    for key, value in pairs:
        if key in mapping:
            raise ValueError(tr("the key {key!r} is there twice, and one of them would be lost", key=key))
        mapping[key] = value
    return mapping


def _read(file: Path) -> tuple[str, Json]:
    """Give the file's text and its settings, refusing what could not be written back whole."""
    try:
        text = file.read_bytes().decode()
        settings = json.loads(text.removeprefix("\ufeff").rstrip() or "{}", object_pairs_hook=_refuse_duplicate_keys)
    except FileNotFoundError:
        return "", {}
    except (OSError, ValueError, RecursionError) as error:
        raise SettingsError(tr("Cannot read {path}: {cause}.", path=file, cause=error), tr(_UNTOUCHED)) from error
    if not isinstance(settings, dict) or not isinstance(settings.get("hooks"), dict | None):
        raise SettingsError(
            tr("{file} must hold an object, and its `hooks` must be one too.", file=file), tr(_UNTOUCHED)
        )
    for event in _ENTRIES:
        if not isinstance((settings.get("hooks") or {}).get(event), list | None):
            raise SettingsError(tr("In {file}, hooks.{event} is not a list.", file=file, event=event), tr(_UNTOUCHED))
    return text, settings


def _write(file: Path, before: str, settings: Json) -> None:
    """Write the settings atomically, in the file's own layout, and through a symbolic link (as to dotfiles)."""
    indent = re.search(r'\n(?P<spaces>[ \t]+)"', before)
    line_end = "\r\n" if "\r\n" in before else "\n"
    target = Path(os.path.realpath(file))
    staged = target.with_name(f".{target.name}.{os.getpid()}.tmp")
    try:
        text = json.dumps(settings, indent=indent["spaces"] if indent else 2, ensure_ascii=False, allow_nan=False)
        if before.startswith("\ufeff"):
            text = "\ufeff" + text
        if before.endswith("\n") or not before:
            text += "\n"
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            with open(staged, "x", encoding="utf-8", errors="backslashreplace", newline=line_end) as stream:
                if target.exists():
                    shutil.copymode(target, staged)  # Before any text: the file may hold secrets.
                stream.write(text)
                stream.flush()
                os.fsync(stream.fileno())
            os.replace(staged, target)
        finally:
            staged.unlink(missing_ok=True)
    except (OSError, ValueError) as error:
        raise SettingsError(tr("Cannot write {path}: {cause}.", path=file, cause=error), tr(_UNTOUCHED)) from error
