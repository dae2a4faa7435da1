"""Cut a text that is too long, and keep the part that tells it from others."""

from collections.abc import Iterable

from rich.cells import cell_len, set_cell_size


def _end(text: str, width: int) -> str:
    """Return as much of a text's end as fits a width."""
    return set_cell_size(text[::-1], width).rstrip()[::-1]


def cut_in_the_middle(text: str, width: int) -> str:
    """Fit a text to a width by putting an ellipsis for its middle."""
    if cell_len(text) <= width:
        return text
    start = max(0, width - 1) // 2
    return f"{set_cell_size(text, start).rstrip()}…{_end(text, max(0, width - 1 - start))}"


def share_width(old: int, new: int, width: int) -> tuple[int, int]:
    """Divide a width between an old and a new name, given their own widths, and return the two shares.

    One stays whole, the new one first, if that leaves the other a third.
    """
    most = width - width // 3
    if new <= most or old + new <= width:
        return width - new, new
    if old <= most:
        return old, width - old
    return width - most, most


def cut_to_its_difference(text: str, others: Iterable[str], width: int) -> str:
    """Fit a text to a width.

    Keep the place where it differs from the most similar of `others`, or with none its end.
    """
    if cell_len(text) <= width:
        return text
    parts_at = max((_common_start(text, other) for other in others if other != text), default=len(text))
    if cell_len(text[:parts_at]) < width // 2:
        return set_cell_size(text, max(0, width - 1)) + "…"
    start = max(text.rfind("/", 0, parts_at) + 1, parts_at - width // 4)
    if cell_len(text[start:]) < width:
        return "…" + _end(text, max(0, width - 1))
    return f"…{set_cell_size(text[start:], max(0, width - 2))}…"


def _common_start(one: str, other: str) -> int:
    """Count the characters that two texts share at their start."""
    return next((at for at, (a, b) in enumerate(zip(one, other, strict=False)) if a != b), min(len(one), len(other)))
