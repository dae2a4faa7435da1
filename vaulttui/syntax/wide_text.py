"""Recognise UTF-16 and UTF-32 files, which an edit in UTF-8 would spoil."""

from codecs import BOM_UTF16_BE, BOM_UTF16_LE

from vaulttui.common.errors import CannotEdit
from vaulttui.common.translation import tr


def is_wide_text(data: bytes) -> bool:
    """Tell whether the data is UTF-16 or UTF-32, as far as its start shows."""
    head = data[:64]
    return head.startswith((BOM_UTF16_LE, BOM_UTF16_BE)) or (len(head) > 1 and 3 * head.count(0) >= len(head))


def refuse_wide_text(data: bytes) -> None:
    """Raise `CannotEdit` for UTF-16 or UTF-32, since UTF-8 written into such a file would spoil it."""
    if is_wide_text(data):
        raise CannotEdit(tr("It is not UTF-8 text, and an edit would spoil it."), tr("Save it as UTF-8 first."))
