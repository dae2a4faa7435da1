"""Keep every reply short: cut any list or text that makes one too long, and keep the rest for `read_more`.

Every reply passes through here, so a tool or a field that is added later is covered as it is.
"""

import json
import os
import threading
from collections.abc import Collection
from typing import Annotated, Any, NamedTuple

import msgspec

from vaulttui import Invalid, NotFound

Reply = dict[str, object]
Offset = Annotated[int, msgspec.Meta(ge=0, description="Where to start: the last reply's next_offset.")]
PageSize = Annotated[int, msgspec.Meta(ge=1, le=500)]

MAX_REPLY_CHARACTERS = 20_000
_CHARACTERS_PER_ASKED_ITEM = 1000
_KEPT_REPLIES = 20
_HOW_TO_GO_ON = "For the rest of a field, call read_more with this reply_id, the field, and its next_offset as offset."


class Allowance(NamedTuple):
    """Limit how much is shown of each list, and of each text."""

    items: int
    characters: int


# They are tried in turn until the reply fits.
_ALLOWANCES = (
    Allowance(500, 16_000),
    Allowance(200, 16_000),
    Allowance(100, 12_000),
    Allowance(50, 8000),
    Allowance(20, 6000),
    Allowance(5, 2000),
    Allowance(1, 1000),
)


def page(total: int, offset: int, limit: int) -> Reply:
    """Return a reply's paging fields: `total`, and `next_offset`, which is None on the last page."""
    return {"total": total, "next_offset": offset + limit if offset + limit < total else None}


class _Cutter:
    """Cut a reply's lists and texts, and note each cut under its field's path, as in `result/steps`."""

    def __init__(self, allowance: Allowance) -> None:
        self.allowance = allowance
        self.cuts: list[Reply] = []

    def cut(self, value: Any, field: str) -> Any:
        """Return a JSON value with every list and text in it cut to the allowance, and record each cut in `cuts`."""
        if isinstance(value, dict):
            return {key: self.cut(item, f"{field}/{key}") for key, item in value.items()}
        if not isinstance(value, str | list | tuple):
            return value
        part = self.part(value, field, 0)
        if len(part) < len(value):
            self.cuts.append({"field": field, "total": len(value), "next_offset": len(part)})
        return part

    def part(self, value: str | list[Any] | tuple[Any, ...], field: str, offset: int) -> str | list[Any]:
        """Return as much of a text or a list, from `offset` on, as the allowance permits."""
        if isinstance(value, str):
            return value[offset : offset + self.allowance.characters]
        return self.each(value[offset : offset + self.allowance.items], field, offset)

    def each(self, items: Collection[Any], field: str, offset: int = 0) -> list[Any]:
        """Cut the lists and texts inside each item, and drop no item. `offset` is the first item's index."""
        return [self.cut(item, f"{field}/{index}") for index, item in enumerate(items, offset)]

    def with_notice(self, reply: Reply, reply_id: str) -> Reply:
        """Add a `truncated` field, which says what was cut and how to get the rest, if anything was cut."""
        if not self.cuts:
            return reply
        return reply | {"truncated": {"reply_id": reply_id, "fields": self.cuts, "message": _HOW_TO_GO_ON}}


class Pager:
    """Cap replies, and keep the last few whole, since a write cannot be repeated to see its next page."""

    def __init__(self) -> None:
        self._whole: dict[str, Reply] = {}  # The one used last comes last.
        self._lock = threading.Lock()

    def capped(self, reply: Reply, paged_field: str = "") -> Reply:
        """Cut the lists and texts of a reply that is too long, and keep the whole of it for `read_more`.

        `paged_field` keeps its length, since the caller asked for that size.
        """
        asked = reply.get(paged_field, "")
        assert isinstance(asked, str | list)
        if isinstance(asked, str):
            room = MAX_REPLY_CHARACTERS + _size(asked)
        else:
            room = max(MAX_REPLY_CHARACTERS, _CHARACTERS_PER_ASKED_ITEM * len(asked))
        if _size(reply) <= room:
            return reply
        reply_id = f"re-{os.urandom(4).hex()}"
        self._keep(reply_id, reply)
        for cutter in map(_Cutter, _ALLOWANCES):
            shown = dict(reply)
            for field, value in reply.items():
                if field != paged_field:
                    shown[field] = cutter.cut(value, field)
                elif isinstance(value, list):
                    shown[field] = cutter.each(value, field)
            shown = cutter.with_notice(shown, reply_id)
            if _size(shown) <= room:
                break
        return shown

    def more(self, reply_id: str, field: str, offset: int) -> Reply:
        """Return the part of a list or a text that starts at `offset`, from an earlier reply that was cut."""
        value = _field_of(self._recall(reply_id), field)
        for cutter in map(_Cutter, _ALLOWANCES):
            part = cutter.part(value, field, offset)
            shown = cutter.with_notice({"field": field, "part": part, **page(len(value), offset, len(part))}, reply_id)
            if _size(shown) <= MAX_REPLY_CHARACTERS:
                break
        return shown

    def _keep(self, reply_id: str, reply: Reply) -> None:
        """Store a whole reply under its id, and drop those used least recently if there are too many."""
        with self._lock:
            self._whole[reply_id] = reply
            for old_id in list(self._whole)[:-_KEPT_REPLIES]:
                del self._whole[old_id]

    def _recall(self, reply_id: str) -> Reply:
        """Return a stored reply and mark it as the latest used. Raise `NotFound` if it is not kept."""
        with self._lock:
            if reply_id not in self._whole:
                raise NotFound(
                    f"No reply {reply_id!r} is kept; only the last {_KEPT_REPLIES} that were cut are.",
                    "Ask for a preview or a listing again. Do not repeat a write.",
                )
            reply = self._whole[reply_id] = self._whole.pop(reply_id)
            return reply


def _size(value: object) -> int:
    """Count the characters of a value as JSON."""
    return len(json.dumps(value, ensure_ascii=False))


def _field_of(reply: Reply, field: str) -> str | list[Any] | tuple[Any, ...]:
    """Return the list or text at a path such as `result/steps` in a reply. Raise `Invalid` if there is none."""
    value: Any = reply
    try:
        for step in field.split("/"):
            value = value[step] if isinstance(value, dict) else value[int(step)]
    except (LookupError, TypeError, ValueError):
        value = None
    if not isinstance(value, str | list | tuple):
        raise Invalid(f"The reply has no list or text at {field!r}.", "Give a field as its `truncated` names it.")
    return value
