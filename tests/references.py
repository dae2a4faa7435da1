"""The command and key references, made from the code. `python -m tests.references` writes them."""

from pathlib import Path

import click
from textual.keys import format_key

from vaulttui.cli.main import commands
from vaulttui.tui.keys import KEYS

DOCS = Path(__file__).parents[1] / "docs"
MADE = "<!-- Made by `python -m tests.references`. -->"

COMMANDS_INTRODUCTION = """\
Results go to standard output; progress, warnings and errors go to standard error. `NO_COLOR` turns colour off, and
`python -m vaulttui` is the same program. [Settings](settings.md) says how the vault is found, and
[Safety](safety.md#approval) how a change is approved. Flags, JSON fields and exit codes are only ever added to.

For completion, put `eval "$(_VAULTTUI_COMPLETE=bash_source vaulttui)"` in your shell's start-up file; zsh takes
`zsh_source`, and fish `_VAULTTUI_COMPLETE=fish_source vaulttui | source`.

| Exit code | Meaning |
|---|---|
| 0 | Done |
| 1 | Findings at or above `--fail-on`, or a failure that left the files as they were |
| 2 | Bad input: usage, a request, a name, a schema violation |
| 3 | The vault's state: none found, a taken name, a stale plan, a pending journal, busy, not approved |
| 4 | Settings |
| 5 | The network or the API |
| 6 | Partly done, done but not verified, or the output could not be written: look at the files |
| 70 | An internal error; `VAULTTUI_DEBUG=1` shows its traceback |
| 130 | Ctrl-C |
"""
KEYS_INTRODUCTION = """\
A key means the same on every screen. The footer shows those that apply now, and `?` lists them all. To change one,
give its id other keys in your [`config.toml`](settings.md), by Textual's names:

```toml
[keys]
fix = "f2"
down = "down,ctrl+n"
```
"""


def _helps(group, parent):
    for name in group.list_commands(parent):
        command = group.get_command(parent, name)
        if command.name == name:
            context = click.Context(command, parent, name, terminal_width=110)
            yield f"## {context.command_path}\n\n```text\n{command.get_help(context)}\n```\n"
            if isinstance(command, click.Group):
                yield from _helps(command, context)


def pages():
    root = click.Context(commands, info_name="vaulttui", help_option_names=[])
    rows = (
        f"| {' '.join(f'`{format_key(key)}`' for key in keys.split(','))} | {sentence} | `{name}` |\n"
        for name, (keys, _, sentence) in KEYS.items()
    )
    return {
        "commands.md": "\n".join([f"{MADE}\n# Commands\n", COMMANDS_INTRODUCTION, *_helps(commands, root)]),
        "keys.md": f"{MADE}\n# Keys\n\n{KEYS_INTRODUCTION}\n| Key | Does | Id |\n|---|---|---|\n{''.join(rows)}",
    }


if __name__ == "__main__":
    for name, text in pages().items():
        (DOCS / name).write_text(text, "utf-8", newline="\n")
