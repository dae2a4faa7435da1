"""Cut sections out of a note. Each part gets the footnotes and link definitions that it uses."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from vaulttui.syntax.lines import appended, last_line, line_end_of, line_start, next_line_start
from vaulttui.syntax.markdown.body import comment_marks, ends_in_open_block
from vaulttui.syntax.markdown.labels import Labels
from vaulttui.syntax.markdown.outline import Section, outline
from vaulttui.syntax.markdown.structure import LIST_MARK, Structure
from vaulttui.syntax.spans import Splice, span_at, spliced
from vaulttui.syntax.yaml.frontmatter import body_start

REST = -1  # The part that stays in the note. The sections are parts 0, 1 and so on.

_ATX_HEADING = re.compile(rb" {0,3}#{1,6}(?:\s|\Z)")
# A line that would make the next one a part of its quote, table, HTML or definition, or would lose its block id to it.
_CLAIMS_NEXT_LINE = re.compile(rb"[ \t]|[>|<]|\[[^\]]*+\]:|.*?(?:\s\||(?<!\S)\^[A-Za-z0-9-]++\s*+\Z)")


class _Span(NamedTuple):
    start: int
    end: int


def sections_of(data: bytes) -> list[Section]:
    """List the sections that can be cut out whole: a heading in a comment neither opens one nor ends one."""
    start = body_start(data)
    return outline(data, comment_marks(data, start, Structure(data, start)))


class SectionSplit:
    """Split a note into some of its sections and the rest. The sections are in order, and none holds another."""

    def __init__(self, data: bytes, sections: Sequence[Section]) -> None:
        self._data, self._sections, self._line_end = data, sections, line_end_of(data)
        self.spans = [_Span(each.start, _end_of_text(data, each.start, each.end)) for each in sections]
        self._bounds = list(chain(*self.spans))
        labels = Labels(data)
        spans = {key: _Span(*span) for key, span in labels.definition_spans().items()}
        self._definitions = {key: spans[key] for key in sorted(spans, key=spans.__getitem__)}
        needs = self._labels_needed(labels.offsets_of_uses())
        needed = set().union(*needs.values())
        self._copied: defaultdict[int, list[str]] = defaultdict(list)  # By the part that gets them.
        self._dropped: defaultdict[int, list[tuple[int, int]]] = defaultdict(list)  # By the part that had them.
        for key, (start, end) in self._definitions.items():
            home, first = self.part_at(start), line_start(data, start)
            if key in needed and key not in needs[home] and not data[first:start].strip():
                self._dropped[home].append((first, next_line_start(data, end)))
        for part, keys in needs.items():
            foreign = (key for key in keys if self.part_at(self._definitions[key].start) != part)
            self._copied[part] = sorted(foreign, key=self._definitions.__getitem__)

    def part_at(self, offset: int) -> int:
        """Return the number of the section that holds this offset, or `REST`."""
        index = span_at(self._bounds, offset)
        return REST if index < 0 else index // 2

    def spans_that_stay(self) -> list[int]:
        """List the spans of the text that stays in the note after the split, as start, end, start, end….

        They include the definitions that it needs from the sections that leave.
        """
        gone = sorted([*self.spans, *self._dropped[REST]])
        bounds = [0, *chain(*gone), len(self._data) + 1]
        copied = (self._definitions[key] for key in self._copied[REST])
        return sorted([*bounds, *chain(*copied)])

    def _labels_needed(self, uses: list[tuple[int, str]]) -> defaultdict[int, set[str]]:
        """Map each part to the labels that it uses, itself or in a footnote that it uses."""
        keys, starts = list(self._definitions), [start for start, _ in self._definitions.values()]
        used_somewhere = {key for _, key in uses}
        needs: defaultdict[int, set[str]] = defaultdict(set)
        within: defaultdict[str, set[str]] = defaultdict(set)
        for offset, key in uses:
            if key not in self._definitions:
                continue
            index = bisect_right(starts, offset) - 1
            if index >= 0 and offset < self._definitions[keys[index]].end and keys[index] in used_somewhere:
                within[keys[index]].add(key)
            else:
                needs[self.part_at(offset)].add(key)
        for own in needs.values():
            waiting = list(own)
            while waiting:
                more = within[waiting.pop()] - own
                own |= more
                waiting += more
        return needs

    def _definitions_of(self, keys: Sequence[str]) -> bytes:
        """Join the definitions of these labels. A blank line goes between a footnote and a link's definition."""
        text, was_footnote = b"", False
        for key in keys:
            if was_footnote and not key.startswith("^"):
                text += self._line_end
            text += self._data[slice(*self._definitions[key])] + self._line_end
            was_footnote = key.startswith("^")
        return text

    def _removals(self, part: int) -> Iterator[Splice]:
        """Yield the splices that delete the footnotes and link definitions which only other parts now use.

        Those that stood apart take a blank line along.
        """
        data, runs = self._data, list[_Span]()
        for start, end in self._dropped[part]:
            if runs and not data[runs[-1].end : start].strip():
                start = runs.pop().start
            runs.append(_Span(start, end))
        for start, end in runs:
            above = line_start(data, max(start - 1, 0))
            ends_the_part = part != REST and end >= self.spans[part].end
            if not data[above:start].strip() and (ends_the_part or not data[end : next_line_start(data, end)].strip()):
                start = above
            yield Splice(start, end, b"")

    def text_of(self, part: int) -> bytes:
        """Build the text of the new note for a section."""
        start, end = self.spans[part]
        cuts = (Splice(cut.start - start, cut.end - start, b"") for cut in self._removals(part))
        text = spliced(self._data[start:end], cuts)
        definitions = self._definitions_of(self._copied[part])
        if not definitions:
            return text
        if ends_in_open_block(text):
            return definitions + self._line_end + text
        return appended(text, definitions, blank_line=True)

    def cuts(self, replacements: Sequence[bytes]) -> list[Splice]:
        """List the splices that take the sections out of the note, and put these lines in their places."""
        data, line_end = self._data, self._line_end
        left_behind: defaultdict[int, list[str]] = defaultdict(list)
        for key in self._copied[REST]:
            left_behind[self.part_at(self._definitions[key].start)].append(key)
        splices, previous_end, previous_text = list(self._removals(REST)), -1, b""
        for part, ((start, end), text) in enumerate(zip(self.spans, replacements, strict=True)):
            if text and (data.endswith((b"\n", b"\r"), 0, end) or left_behind[part]):
                text += line_end
            if left_behind[part]:
                text = appended(text, self._definitions_of(left_behind[part]), blank_line=True)
            above = data[max(line_start(data, max(start - 1, 0)), body_start(data)) : start]
            if start == previous_end:
                above = last_line(previous_text)
            if text and above.strip() and (_claims_next_line(above) or not replacements[part]):
                text = line_end + text
            below = data[end : next_line_start(data, end)]
            is_underlined = below.strip() and not _ATX_HEADING.match(below) and self.part_at(end) == REST
            if is_underlined and (text or above.strip()):  # That heading would take in the line above it.
                text += line_end
            splices.append(Splice(start, end, text))
            previous_end, previous_text = end, text or above
        return sorted(splices)


def _claims_next_line(line: bytes) -> bool:
    """Tell whether text just under this line would become part of its list, quote, table or other block."""
    return not _ATX_HEADING.match(line) and bool(LIST_MARK.match(line) or _CLAIMS_NEXT_LINE.match(line))


def _end_of_text(data: bytes, start: int, end: int) -> int:
    """Find where a section ends, before its trailing blank lines."""
    return min(end, next_line_start(data, start + len(data[start:end].rstrip())))
