"""Read a PowerShell script's commands, and spell them as a POSIX shell's would be."""

import re
from collections.abc import Iterator

_TOKEN = re.compile(
    r"""<\#.*?\#> | \#[^\n]* | `\r?\n                  # Comments, and a line that goes on below.
      | @(?P<quote>['"])[ \t]*\r?\n(?P<here_string>.*?)(?<=\n)(?P=quote)@
      | (?P<open>[$@]?\()
      | (?P<close>\))
      | (?P<end>[;&|{}\n] | (?:\[\w+\])?\$[\w:]+[ \t]*\+?=)  # A command also starts after `$output =`.
      | (?P<word>(?:\$\{[^}]*+\}|\$(?!\()|[^\s;&|(){}`'"$]++|`[^\r\n]|'[^']*+'|"(?:[^"`]++|`.)*+")++)""",
    re.VERBOSE | re.DOTALL,
)
_QUOTING = re.compile(r"""'(?P<single>(?:[^']|'')*)'|"(?P<double>(?:[^"`]|`.|"")*)"|`(?P<escaped>.)""", re.DOTALL)
_VARIABLE = re.compile(r"\$\{?env:(\w+)\}?", re.IGNORECASE)
_COMPUTED = "$(...)"  # Stands for a value that only the shell could work out.
_PREFIXES = {".", "return"}
_POSIX_NAMES = {
    "set-location": "cd",
    "sl": "cd",
    "chdir": "cd",
    "push-location": "pushd",
    "pop-location": "popd",
    "invoke-expression": "eval",
    "iex": "eval",
}


def powershell_commands(script: str) -> Iterator[list[str]]:
    """Yield the words of each command, with POSIX names for programs and variables, and `/` in paths."""
    for words in _split(script):
        if words and words[0].lower() in _PREFIXES:
            words = words[1:]
        if not words:
            continue
        program = _POSIX_NAMES.get(words[0].lower(), words[0].lower())
        arguments = [_VARIABLE.sub(r"${\1}", word).replace("\\", "/") for word in words[1:]]
        if program in ("cd", "pushd"):
            arguments = _location(arguments)
        yield [program, *arguments]


def _split(script: str) -> Iterator[list[str]]:
    """Yield each command's words. What is in parentheses is a command, and also one word of the one around it."""
    words: list[str] = []
    around: list[list[str]] = []
    for token in _TOKEN.finditer(script + "\n"):
        if token["word"]:
            words.append(_QUOTING.sub(_unquoted, token["word"]))
        elif token["quote"]:
            words.append(token["here_string"])
        elif token["open"]:
            around.append(words)
            words = []
        elif token["close"] and around:
            yield words
            words = [*around.pop(), _COMPUTED]
        elif token["end"]:
            yield words
            words = []


def _unquoted(match: re.Match[str]) -> str:
    """Give the literal text of a matched PowerShell string or backtick escape, without its quotes and escapes."""
    if match["single"] is not None:
        return match["single"].replace("''", "'")
    if match["double"] is not None:
        return re.sub(r'[`"](.)', r"\1", match["double"], flags=re.DOTALL)
    return match["escaped"]


def _location(arguments: list[str]) -> list[str]:
    """Pick the folder among the arguments of `Set-Location`, if one is there."""
    words = iter(arguments)
    for word in words:
        if word.lower() in ("-path", "-literalpath"):
            return [next(words, ".")]
        if not word.startswith("-"):
            return [word]
        if word.lower() != "-passthru":
            next(words, None)  # The value of another parameter.
    return []
