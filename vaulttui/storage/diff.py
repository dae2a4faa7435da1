"""Show a change as people read it: files, hunks of lines and a unified diff."""

import io
import re
from collections.abc import Iterator
from typing import Literal

import msgspec

from vaulttui.common.text import decode, one_line
from vaulttui.common.translation import tr
from vaulttui.storage.change_set import ChangeSet
from vaulttui.storage.line_diff import Gap, differences
from vaulttui.storage.paths import in_state_folder
from vaulttui.syntax.file_kinds import may_hold_secrets

CONTEXT = 3
_JSON_STRING = re.compile(rb'"(?:[^"\\]|\\.)*+"?')


class Line(msgspec.Struct, frozen=True, gc=False):
    """Hold one line of a hunk, with its numbers in the old text and the new.

    `text` is raw, so pass it through `text.revealed`. `end` is its line end: empty on a last line with none.
    """

    sign: Literal[" ", "-", "+"]
    old: int | None
    new: int | None
    text: str
    end: str


class Hunk(msgspec.Struct, frozen=True):
    """Hold a run of changed lines with their context, under its `@@` header."""

    header: str
    lines: list[Line]


class FileDiff(msgspec.Struct, frozen=True):
    """Show what a change does to one file.

    No `old` path creates it, and no `new` path deletes it. A file that is not read has no bytes.
    """

    old: str | None
    new: str | None
    before: bytes | None = None
    after: bytes | None = None

    @property
    def path(self) -> str:
        """Give the file's path before the change or, if the change creates it, its new path."""
        return self.old or self.new or ""

    @property
    def kind(self) -> Literal["create", "delete", "move", "edit"]:
        """Say what happens to the file. A moved file may have hunks too."""
        if self.old is None:
            return "create"
        if self.new is None:
            return "delete"
        if self.old == self.new:
            return "edit"
        return "move"

    @property
    def binary(self) -> bool:
        """Tell whether the file's old or new bytes are binary, so that no lines can be shown."""
        return is_binary(self.before) or is_binary(self.after)

    def hunks(self, context: int = CONTEXT) -> list[Hunk]:
        """Compute the diff's hunks, anew on each call.

        A binary file has none, and a file that may hold secrets shows only its changed values.
        """
        if self.is_private:
            return _value_hunks(self.before, self.after)
        return hunks(self.before, self.after, context)

    @property
    def is_private(self) -> bool:
        """Tell whether the file may hold secrets, so that only its changed values may be shown."""
        return may_hold_secrets(self.path)


def is_binary(data: bytes | None) -> bool:
    """Tell whether the data has a NUL byte in its first 8,000, which is git's test. None is not binary."""
    return data is not None and b"\0" in data[:8000]


def file_diffs(change_set: ChangeSet) -> list[FileDiff]:
    """Make a `FileDiff` for each file that the change set changes, in path order. No lines are compared yet."""
    moves = dict(change_set.moves)
    files = [FileDiff(discard.path, None) for discard in change_set.discards]
    for change in change_set.changes:
        if change.before == change.after:
            continue
        old: str | None
        new: str | None
        if change.before is None:
            old, new = None, change.path
        elif change.after is None:
            old, new = change.path, None
        else:
            old, new = change.path, moves.pop(change.path, change.path)
        files.append(FileDiff(old, new, change.before, change.after))
    files += [FileDiff(_in_vault(source), _in_vault(goal)) for source, goal in moves.items()]
    return sorted(files, key=lambda file: (file.path, file.old is None))


def _in_vault(path: str) -> str | None:
    """Give the path, or None if it is in `.vaulttui/`, so that a move to or from there shows as a delete or create."""
    return None if in_state_folder(path) else path


def hunks(before: bytes | None, after: bytes | None, context: int = CONTEXT) -> list[Hunk]:
    """Compare two texts by line, and group the changes with `context` lines around each. Binary ones give nothing."""
    if before == after or is_binary(before) or is_binary(after):
        return []
    old, new = io.BytesIO(before or b"").readlines(), io.BytesIO(after or b"").readlines()
    groups: list[list[Gap]] = []
    for gap in differences(old, new):
        if groups and gap.old_start - groups[-1][-1].old_end <= 2 * context:
            groups[-1].append(gap)
        else:
            groups.append([gap])
    return [_hunk(old, new, group, context) for group in groups]


def _value_hunks(before: bytes | None, after: bytes | None) -> list[Hunk]:
    """Make a hunk for each string of a JSON file that changes, with nothing around it."""
    old, new = (_json_strings(side or b"") for side in (before, after))
    if len(old) != len(new):  # This is no rename, and what came or went may be anything.
        return [Hunk(f"@@ {tr('settings, which are not shown')} @@", [])]
    found = []
    for (old_line, old_text), (new_line, new_text) in zip(old, new, strict=True):
        if old_text != new_text:
            lines = [_line("-", old_line, None, old_text + b"\n"), _line("+", None, new_line, new_text + b"\n")]
            found.append(Hunk(f"@@ -{old_line},1 +{new_line},1 @@ " + tr("only the value is shown"), lines))
    return found


def _json_strings(data: bytes) -> list[tuple[int, bytes]]:
    """List the strings of a JSON text, each after its line number."""
    lines = enumerate(data.split(b"\n"), 1)
    return [(number, string) for number, line in lines for string in _JSON_STRING.findall(line)]


def _line_end(raw: bytes) -> str:
    """Give the CRLF or LF that ends a line, or "" if it has neither."""
    if raw.endswith(b"\r\n"):
        return "\r\n"
    if raw.endswith(b"\n"):
        return "\n"
    return ""


def _line(sign: Literal[" ", "-", "+"], old: int | None, new: int | None, raw: bytes) -> Line:
    """Make a hunk's line from raw bytes, with its line end split off. `old` and `new` are its line numbers."""
    end = _line_end(raw)
    return Line(sign, old, new, decode(raw[: len(raw) - len(end)]), end)


def _hunk(old: list[bytes], new: list[bytes], gaps: list[Gap], context: int) -> Hunk:
    """Build one hunk from neighbouring differences between two lists of lines, with `context` lines around them."""
    first, last = gaps[0], gaps[-1]
    lead, tail = min(context, first.old_start), min(context, len(old) - last.old_end)
    old_start, new_start = first.old_start - lead, first.new_start - lead
    old_end, new_end = last.old_end + tail, last.new_end + tail
    lines = []
    done = old_start
    for gap in (*gaps, Gap(old_end, old_end, new_end, new_end)):
        shift = gap.new_start - gap.old_start
        lines += [_line(" ", at + 1, at + shift + 1, old[at]) for at in range(done, gap.old_start)]
        lines += [_line("-", at + 1, None, old[at]) for at in range(gap.old_start, gap.old_end)]
        lines += [_line("+", None, at + 1, new[at]) for at in range(gap.new_start, gap.new_end)]
        done = gap.old_end
    return Hunk(f"@@ -{_span(old_start, old_end)} +{_span(new_start, new_end)} @@", lines)


def _span(start: int, end: int) -> str:
    """Write a range of lines as a hunk's header does."""
    if start == end:  # An empty span is named by the line before it.
        return f"{start},0"
    return f"{start + 1},{end - start}"


def unified_lines(change_set: ChangeSet) -> Iterator[str]:
    """Yield a unified diff.

    Each line keeps its own line end, so that the diff of a CRLF file is still a valid patch.
    """
    for file in file_diffs(change_set):
        old, new = one_line(file.old or file.path), one_line(file.new or file.path)
        old_label, new_label = f"a/{old}", f"b/{new}"
        yield f"diff --git {old_label} {new_label}\n"
        if file.kind == "move":
            yield from (f"rename from {old}\n", f"rename to {new}\n")
        elif file.kind == "create":
            yield "new file mode 100644\n"
        elif file.kind == "delete":
            yield "deleted file mode 100644\n"
        if not file.old:
            old_label = "/dev/null"
        if not file.new:
            new_label = "/dev/null"
        if file.binary:
            yield f"Binary files {old_label} and {new_label} differ\n"
        elif found := file.hunks():
            yield from (f"--- {old_label}\n", f"+++ {new_label}\n")
            for hunk in found:
                yield from _hunk_lines(hunk)


def _hunk_lines(hunk: Hunk) -> Iterator[str]:
    """Yield a hunk as a unified diff's lines, with the marker after a last line that has no line end."""
    yield hunk.header + "\n"
    for line in hunk.lines:
        yield line.sign + line.text + (line.end or "\n")
        if not line.end:
            yield "\\ No newline at end of file\n"
