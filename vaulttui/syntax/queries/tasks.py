"""Find what a query of the Tasks plugin names."""

import re

from vaulttui.syntax.document import UseSubject
from vaulttui.syntax.queries.found_names import FoundNames, selection_role
from vaulttui.syntax.quoted_text import QUOTE_WRAPPERS, QuotedText

# A comment within a line, or a backslash that joins two lines.
_IGNORED = re.compile(rb"\{\{!(?:[^{}\n]|\{(?!\{)|\}(?!\}))*+\}\}|(?<!\\)\\\r?\n")
_LINE = re.compile(rb"\S[^\r\n]*+")
_FILTER = re.compile(
    rb"(?i)(path|folder|root|filename|heading|tags?) ++(includes?|(?:does|do) ++not ++include) ++(?=\S)"
)
# As in `filter by function task.file.property('x')`.
_PROPERTY_CALL = re.compile(rb"""\bfile\.(?:property|hasProperty)\(\s*+("[^"\\\n]*+"|'[^'\\\n]*+')\s*+\)""")
_SUBJECTS: dict[bytes, UseSubject] = {
    b"path": "path",
    b"folder": "folder/",
    b"root": "root",
    b"filename": "filename",
    b"heading": "heading",
    b"tag": "tag",
    b"tags": "tag",
}
_CLOSINGS = {b"(": b")", b"[": b"]", b"{": b"}", b'"': b'"'}
_BOOLEAN_START = re.compile(rb'(?:NOT\s*+)?([(\[{"])')


def read_tasks(text: bytes) -> FoundNames:
    """Find what a Tasks query names. Each line stands alone, so one that makes no sense spoils no other."""
    found = FoundNames("tasks")
    text = _IGNORED.sub(lambda ignored: b" " * len(ignored[0]), text)
    for line in _LINE.finditer(text):
        if line[0].startswith(b"#"):
            continue
        start, end = line.start(), line.start() + len(line[0].rstrip())
        for first, last, is_positive in _split_filters(text, start, end):
            _read_filter(found, text, first, last, is_positive)
        for call in _PROPERTY_CALL.finditer(text, start, end):
            opening, past_closing = call.span(1)
            found.add_use("property", QuotedText(text, opening + 1, past_closing - 1, QUOTE_WRAPPERS[text[opening]]))
    return found


def _read_filter(found: FoundNames, text: bytes, start: int, end: int, is_positive: bool) -> None:
    """Add to `found` the text that a filter such as `path includes Glazes` looks for. Other filters add nothing."""
    if test := _FILTER.match(text, start, end):
        role = selection_role(is_positive and test[2].lower().startswith(b"include"))
        found.add_comparison(
            _SUBJECTS[test[1].lower()], "part", QuotedText(text, test.end(), end), any_case=True, role=role
        )


def _split_filters(text: bytes, start: int, end: int) -> list[tuple[int, int, bool]]:
    """List the span of each filter of a line, and whether it surely stands under no NOT."""
    boolean = _BOOLEAN_START.match(text, start, end)
    if not boolean:
        return [(start, end, True)]
    opening = boolean[1]
    closing = _CLOSINGS[opening]
    marks = {b"open": re.escape(opening), b"close": re.escape(closing)}
    # As in Tasks, a filter ends only where an operator follows, so its text may hold the delimiters.
    operators = re.compile(rb"%(close)b\s*+(?:AND|OR|XOR)\s*+(?=(?:NOT\s*+)?%(open)b)" % marks)
    leading = re.compile(rb"(?:NOT\s*+(?=%(open)b)|%(open)b|\s)*+" % marks)
    ends = [(operator.start() + 1, operator.end()) for operator in operators.finditer(text, start, end)]
    filters, opened, closed, is_positive = [], 0, 0, True
    for part_end, next_start in [*ends, (end, end)]:
        lead = leading.match(text, start, part_end)
        assert lead
        inner_end = lead.end() + len(text[lead.end() : part_end].rstrip(closing + b" \t"))
        opened += lead[0].count(opening)
        closed += text.count(closing, inner_end, part_end)
        is_positive &= b"NOT" not in lead[0]
        filters.append((lead.end(), inner_end, is_positive))
        start = next_start
    return filters if opened == closed else []
