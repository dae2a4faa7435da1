"""Cut out the lines around a finding, for Triage."""

import msgspec

from vaulttui.audit.finding import Finding
from vaulttui.common.text import decode, shortened
from vaulttui.syntax.document import Reference
from vaulttui.syntax.file_kinds import is_parsed, may_hold_secrets
from vaulttui.syntax.spans import BOM
from vaulttui.vault.model import Model

_BEFORE, _AFTER = 60, 160  # Characters of a long line that are kept around the place.


class ExcerptLine(msgspec.Struct):
    """Hold a line of an excerpt, with the span to highlight if it has one."""

    number: int
    text: str
    mark: tuple[int, int] | None = None


def excerpt(model: Model, finding: Finding, around: int) -> list[ExcerptLine]:
    """Return the lines around a finding, or the first of its file.

    Of a file that may hold secrets, return only the link.
    """
    if not is_parsed(finding.path):
        return []
    if may_hold_secrets(finding.path):
        link = _link_at(model, finding)
        return [ExcerptLine(link.line, link.target, (0, len(link.target)))] if link else []
    data = model.content_of(finding.path)
    first = max(1, (finding.line or 1) - around)
    last = first + 2 * around
    found = []
    for number, line in enumerate(data.removeprefix(BOM).split(b"\n", last)[first - 1 : last], first):
        text = decode(line).removesuffix("\r")
        if number == finding.line:
            found.append(_marked(number, text, _link_at(model, finding), data))
        else:
            found.append(ExcerptLine(number, shortened(text, _AFTER)))
    while found and not found[-1].text and not found[-1].mark:
        found.pop()
    return found


def _link_at(model: Model, finding: Finding) -> Reference | None:
    """Find the link that starts at a finding's place, if there is one."""
    references = model.document(finding.path).references
    return next((each for each in references if (each.line, each.column) == (finding.line, finding.column)), None)


def _marked(number: int, text: str, link: Reference | None, data: bytes) -> ExcerptLine:
    """Highlight the link in a line, or with no link the whole line. A long line is cut around it."""
    start, length = 0, len(text)
    if link:
        start, length = link.column - 1, len(decode(data[link.start : link.end]))
    if start > _BEFORE:
        text, start = "…" + text[start - _BEFORE :], _BEFORE + 1
    end = start + min(length, _AFTER)
    return ExcerptLine(number, shortened(text, end + _AFTER), (start, end))
