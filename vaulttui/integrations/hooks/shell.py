"""Tell whether a shell command makes a git commit, and where. It guides an agent, and is no security barrier."""

import os
import re
import shlex
from collections.abc import Callable, Iterator
from itertools import pairwise
from pathlib import Path

from vaulttui.common.paths import name_of
from vaulttui.integrations.hooks.powershell import powershell_commands

ScriptReader = Callable[[str], Iterator[list[str]]]  # Gives the words of each command.

_MAX_NESTING = 4
_TOKEN = re.compile(
    r"""\#[^\n]*
      | (?P<end>[;&|()`\n])
      | (?P<word>(?:[^\s;&|()`'"\\]++|\\.|'[^']*+'|"(?:[^"\\]++|\\.)*+")++)""",
    re.VERBOSE | re.DOTALL,
)
_HERE_DOCUMENT = re.compile(r"""(?<!<)<<-?[ \t]*\\?['"]?(?P<closer>[A-Za-z_][\w-]*)""")
_ASSIGNMENT = re.compile(r"\w+=")
_PREFIXES = {"!", "{", "if", "elif", "then", "else", "do", "while", "until"}
_WRAPPERS = {"command", "env", "exec", "nice", "nohup", "sudo", "time", "timeout", "xargs"}
_POSIX_SHELLS = {"sh", "bash", "zsh", "dash"}
# Windows shells, and the flags after which the rest is a script. A plain command of cmd's reads as PowerShell's does.
_SCRIPT_FLAGS = {"pwsh": ("-c", "-command"), "powershell": ("-c", "-command"), "cmd": ("/c", "//c")}
_SHELLS = {*_POSIX_SHELLS, *_SCRIPT_FLAGS}
_GIT_OPTIONS_WITH_VALUE = {"-C", "-c", "--git-dir", "--work-tree", "--namespace", "--config-env"}


def commit_folders(script: str, folder: Path, *, is_powershell: bool = False) -> Iterator[Path]:
    """Yield the working folder of each `git commit` in a script that starts in `folder`."""
    read = powershell_commands if is_powershell else _posix_commands
    return _commits(script, read, folder, nesting=0)


def _commits(script: str, read: ScriptReader, folder: Path, nesting: int) -> Iterator[Path]:
    """Yield the folder of each `git commit` in a script, following `cd`, `pushd`, `popd` and nested shells.

    `read` splits the script into commands, and `nesting` counts the scripts around it.
    """
    pushed: list[Path] = []
    for words in read(script):
        program, *arguments = _strip_wrappers(words) or [""]
        if program == "pushd":
            pushed.append(folder)
        if program in ("cd", "pushd") and arguments:
            folder = _change_folder(folder, arguments[-1])
        elif program == "popd" and pushed:
            folder = pushed.pop()
        elif program == "git":
            yield from _git_commit(arguments, folder)
        elif nesting < _MAX_NESTING:
            for inner, read_inner in _inner_scripts(program, arguments, read):
                yield from _commits(inner, read_inner, folder, nesting + 1)


def _inner_scripts(program: str, arguments: list[str], read: ScriptReader) -> Iterator[tuple[str, ScriptReader]]:
    """Yield the scripts that a shell, or `eval`, is given to run, each with its reader."""
    if program == "eval":
        yield " ".join(arguments), read
    for index, (flag, script) in enumerate(pairwise(arguments)):
        if program in _POSIX_SHELLS and re.fullmatch(r"-[a-z]*c", flag):
            yield script, _posix_commands
        elif flag.lower() in _SCRIPT_FLAGS.get(program, ()):
            yield " ".join(arguments[index + 1 :]), powershell_commands


def _git_commit(arguments: list[str], folder: Path) -> Iterator[Path]:
    """Yield the folder in which these arguments of git's would commit, if they would."""
    words = iter(arguments)
    for word in words:
        if word in _GIT_OPTIONS_WITH_VALUE:
            value = next(words, ".")
            if word == "-C":
                folder = _change_folder(folder, value)
        elif not word.startswith("-"):
            if word == "commit" and not {"--help", "-h", "--dry-run"} & set(words):
                yield folder
            return


def _change_folder(folder: Path, name: str) -> Path:
    """Give the folder after `cd name`. It stays the same if only the shell could work the name out."""
    target = folder / os.path.expanduser(os.path.expandvars(name))
    return target if os.path.isdir(target) else folder


def _program_name(word: str) -> str:
    """Reduce a program's path, POSIX or Windows, to its name without `.exe`."""
    return name_of(word.replace("\\", "/")).removesuffix(".exe")


def _strip_wrappers(words: list[str]) -> list[str]:
    """Give the program's bare name and its arguments, less the variables, keywords and wrappers before it."""
    wrapped = False
    for index, word in enumerate(words):
        name = _program_name(word)
        if name in _WRAPPERS:
            wrapped = True
        elif word in _PREFIXES or _ASSIGNMENT.match(word):
            continue
        elif not wrapped or name == "git" or name in _SHELLS:
            return [name, *words[index + 1 :]]
    return []


def _posix_commands(script: str) -> Iterator[list[str]]:
    """Split a POSIX shell script into commands, and yield each one's unquoted words.

    Comments and here-documents are left out.
    """
    words: list[str] = []
    for token in _TOKEN.finditer(_without_here_documents(script).replace("\\\n", "") + "\n"):
        if token["word"]:
            words += shlex.split(token["word"])
        elif token["end"]:
            yield words
            words = []


def _without_here_documents(script: str) -> str:
    """Drop the lines of here-documents. They are data, such as a session note that speaks of `git commit`."""
    lines = script.split("\n")
    last_seen = {line.strip(): number for number, line in enumerate(lines)}
    kept, closer = [], None
    for number, line in enumerate(lines):
        if closer is None:
            kept.append(line)
            opening = _HERE_DOCUMENT.search(line)
            if opening and last_seen.get(opening["closer"], 0) > number:
                closer = opening["closer"]
        elif line.strip() == closer:
            closer = None
    return "\n".join(kept)
