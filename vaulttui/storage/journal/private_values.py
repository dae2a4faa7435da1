"""Reduce the images of a file that may hold secrets to its changed values, and rebuild them for an undo."""

import hashlib
import json
import re
from collections.abc import Iterator
from typing import NamedTuple

import msgspec

from vaulttui.storage.journal.format import ChangedValue, JournalFile, Reduction
from vaulttui.storage.line_diff import Gap, differences
from vaulttui.syntax.spans import Splice, spliced

_TOKEN = re.compile(rb'"(?:[^"\\\n]++|\\.)*+"|\s++|[{}\[\]:,]|[^"\s{}\[\]:,]++|"')


class _String(NamedTuple):
    """Hold a JSON string, with the keys and indexes that lead to it. The route of a key itself ends in None."""

    start: int
    raw: bytes
    route: tuple[str | int | None, ...]

    @property
    def setting(self) -> str:
        """Identify the string's setting by a hash of the JSON keys that lead to it, without list indexes.

        Keys outlast a list's new order, and a key may itself be private.
        """
        return _hash(json.dumps([step for step in self.route if not isinstance(step, int)]).encode())[:16]

    @property
    def indexes(self) -> list[int]:
        """List the string's position in each JSON array on the way to it, the outermost first."""
        return [step for step in self.route if isinstance(step, int)]

    def replaced_by(self, text: str) -> Splice:
        """Make the splice that puts `text` in place of this JSON string, quotes included."""
        return Splice(self.start, self.start + len(self.raw), _encoded(text))


def _hash(data: bytes) -> str:
    """Give the SHA-256 of the bytes in hex."""
    return hashlib.sha256(data).hexdigest()


def _decoded(raw: bytes) -> str:
    """Decode UTF-8 so that invalid bytes survive being encoded again."""
    return raw.decode("utf-8", "surrogateescape")


def _encoded(text: str) -> bytes:
    """Encode text as UTF-8, with any invalid bytes that it was decoded from restored."""
    return text.encode("utf-8", "surrogateescape")


def _is_string(token: bytes) -> bool:
    """Tell whether a JSON token is a quoted string."""
    return len(token) > 1 and token.startswith(b'"')


def _meaning(raw: bytes) -> str:
    """Decode a quoted JSON string, so that two ways of escaping it compare as equal. An invalid one stays raw."""
    try:
        return str(json.loads(_decoded(raw), strict=False))
    except ValueError:
        return _decoded(raw)


def _strings(data: bytes) -> Iterator[_String]:
    """Yield the strings of a JSON text. One that is not valid is read as far as it can be."""
    route: list[str | int | None] = []
    for match in _TOKEN.finditer(data):
        token = match[0]
        if token in (b"{", b"["):
            route.append(0 if token == b"[" else None)
        elif not route:
            continue
        elif token in (b"}", b"]"):
            route.pop()
        elif token == b",":
            route[-1] = route[-1] + 1 if isinstance(route[-1], int) else None
        elif _is_string(token):
            yield _String(match.start(), token, tuple(route))
            if route[-1] is None:
                route[-1] = _meaning(token)


def _by_setting(data: bytes) -> dict[str, list[_String]]:
    """Group the strings of a JSON text by the keys that lead to them."""
    settings: dict[str, list[_String]] = {}
    for string in _strings(data):
        settings.setdefault(string.setting, []).append(string)
    return settings


def _gaps(old: list[bytes], new: list[bytes]) -> list[Gap]:
    """Find where two lists of JSON tokens differ. If only strings were replaced, each is a difference of its own."""
    if len(old) == len(new):
        changed = [at for at in range(len(old)) if old[at] != new[at]]
        if all(_is_string(old[at]) and _is_string(new[at]) for at in changed):
            return [Gap(at, at + 1, at, at + 1) for at in changed]
    return list(differences(old, new))


def _changed_values(before: bytes, after: bytes) -> Iterator[ChangedValue]:
    """Yield each changed stretch of a JSON text, a string with what it takes to find it again after a rewrite."""
    old, new = _TOKEN.findall(before), _TOKEN.findall(after)
    strings = {string.start: string for string in _strings(after)}
    alike: dict[tuple[str, str], list[int]] = {}
    for string in strings.values():
        alike.setdefault((string.setting, _meaning(string.raw)), []).append(string.start)
    start = done = 0
    for gap in _gaps(old, new):
        start += sum(map(len, new[done : gap.new_start]))
        done = gap.new_start
        removed, added = old[gap.old_start : gap.old_end], new[gap.new_start : gap.new_end]
        value = ChangedValue(start, _decoded(b"".join(removed)), _decoded(b"".join(added)))
        if len(removed) == len(added) == 1 and _is_string(removed[0]) and start in strings:
            string = strings[start]
            starts = alike[string.setting, _meaning(string.raw)]
            value.setting, value.indexes = string.setting, string.indexes
            value.rank, value.equals = starts.index(start), len(starts)
        yield value


def reduce_to_values(file: JournalFile) -> JournalFile:
    """Cut a rewritten JSON file's journal entry down to its changed values, so that no other secret is stored.

    Its bytes before and after become those values alone, each at its line number, to be shown.
    """
    before, after = file.before or b"", file.after or b""
    values = list(_changed_values(before, after))
    old, new, done = [], [], 0
    for value in values:
        lines = b"\n" * after.count(b"\n", done, value.start)
        old += [lines, _encoded(value.before)]
        new += [lines, _encoded(value.after)]
        done = value.start + len(_encoded(value.after))
    reduction = Reduction(_hash(after), values)
    return msgspec.structs.replace(file, before=b"".join(old), after=b"".join(new), reduction=reduction)


def _locate(value: ChangedValue, strings: list[_String]) -> _String | None:
    """Find which of a setting's present JSON strings is the value that an operation changed. None if it has gone."""
    old, new = _meaning(_encoded(value.before)), _meaning(_encoded(value.after))
    equal = [string for string in strings if _meaning(string.raw) == new]
    if len(equal) == value.equals:
        return equal[value.rank]
    in_place = [string for string in equal or strings if string.indexes == value.indexes]
    if in_place and in_place[0].route[-1] is None and not equal:  # Any other key is another setting.
        in_place = [string for string in in_place if _meaning(string.raw) == old]
    return next(iter(in_place), None)


class Rebuilt(NamedTuple):
    """Hold a private file's whole images, and how well its values fitted the present file."""

    file: JournalFile
    missing: list[ChangedValue]  # Those that have no place in the file any more.
    is_rebased: bool  # The file has been rewritten since, and the images are built on that.


def rebuild_images(file: JournalFile, reduction: Reduction, present: bytes) -> Rebuilt:
    """Rebuild a file's whole bytes before and after an operation, of which only the changed values were kept.

    Both are the `present` bytes, with those values as the operation found them and as it left them.
    """
    if _hash(present) == reduction.after_sha256:
        splices = [
            Splice(value.start, value.start + len(_encoded(value.after)), _encoded(value.before))
            for value in reduction.values
        ]
        return Rebuilt(
            msgspec.structs.replace(file, before=spliced(present, splices), after=present), [], is_rebased=False
        )
    settings, missing = _by_setting(present), []
    found: dict[_String, ChangedValue] = {}
    for value in reduction.values:
        string = _locate(value, settings.get(value.setting, []))
        if string is None or string in found:
            missing.append(value)
        else:
            found[string] = value
    undone, done = [], []
    for string in sorted(found, key=lambda string: string.start):
        value = found[string]
        undone.append(string.replaced_by(value.before))
        if _meaning(string.raw) != _meaning(_encoded(value.after)):
            done.append(string.replaced_by(value.after))
    before, after = spliced(present, undone), spliced(present, done)
    return Rebuilt(msgspec.structs.replace(file, before=before, after=after), missing, is_rebased=True)
