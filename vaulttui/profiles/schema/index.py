"""Add a bullet to a schema vault's `index.md`, under a second-level heading."""

import re
from bisect import bisect_right
from collections.abc import Callable
from itertools import pairwise, takewhile

import msgspec

from vaulttui.common.paths import fold
from vaulttui.common.text import decode, encode, nearest
from vaulttui.common.translation import tr
from vaulttui.profiles.schema.model import Violation, quote_value
from vaulttui.syntax.lines import appended, next_line_start
from vaulttui.syntax.markdown.outline import outline
from vaulttui.syntax.markdown.structure import Structure
from vaulttui.syntax.spans import span_at
from vaulttui.syntax.yaml.frontmatter import body_start

INDEX_FILE = "index.md"
NO_SUCH_PLACE = "index_place"  # The rule that a missing heading or parent bullet breaks.

_LINE = re.compile(rb"[^\n]*\n|[^\n]+")
_BULLET = re.compile(r"([ \t]*)([-*+]|\d{1,9}[.)])(?:[ \t]+(.*))?")
_RULE = re.compile(r"\s*([-*_])(?:\s*\1){2,}")
_MARKS = re.compile(r"[\[\]*`]")


class Bullet(msgspec.Struct):
    """Locate one bullet. `end` is past its nested bullets and any other lines that continue it."""

    indent: str
    marker: str
    text: str
    start: int
    end: int
    children: "list[Bullet]" = []

    @property
    def is_numbered(self) -> bool:
        return self.marker[0].isdigit()


def entry_text(text: str) -> str:
    """Strip the list marker that a caller may have put before a bullet's text."""
    return re.sub(r"^[-*+][ \t]+", "", text.strip())


def with_bullet(index: bytes, section: str, subsection: str | None, text: str) -> bytes | Violation:
    """Return the index with a bullet added, or the violation that says why it has no place.

    An index that has the bullet already comes back unchanged.
    """
    headings = outline(index)
    wanted = section.strip().removeprefix("## ")
    second_level = [number for number, heading in enumerate(headings) if heading.level == 2]
    titles = [headings[number].title for number in second_level]
    at = _position(wanted, titles)
    if at is None:
        return _no_place(
            "index_section",
            tr(
                "{index_file} has no second-level heading {heading}.",
                index_file=INDEX_FILE,
                heading=quote_value(section),
            ),
            section,
            titles,
        )
    heading, *following = headings[second_level[at] :]
    start, end = heading.text_start, heading.text_end
    subheadings = list(takewhile(lambda later: later.level > 2, following))
    bullets = _bullets(index, start, end)
    names = [bullet.text for bullet in bullets]
    if subsection is None and any(bullet.children for bullet in bullets):
        message = tr(
            "The section {section} of {index_file} has nested bullets, so index_subsection must name a "
            'parent bullet, or be "" for the top level. Bullets: {names}.',
            section=wanted,
            index_file=INDEX_FILE,
            names=", ".join(names),
        )
        return Violation("index_subsection", "required", None, names, message)
    if not subsection or not subsection.strip():
        return _in_section(index, start, end, text)
    names += [subheading.title for subheading in subheadings]
    at = _position(entry_text(subsection), names)
    if at is None:
        return _no_place(
            "index_subsection",
            tr(
                "The section {section} of {index_file} has no bullet {bullet}.",
                section=wanted,
                index_file=INDEX_FILE,
                bullet=quote_value(subsection),
            ),
            subsection,
            names,
        )
    if at >= len(bullets):
        subheading = subheadings[at - len(bullets)]
        return _in_section(index, subheading.text_start, subheading.text_end, text)
    return _under(index, bullets[at], bullets, text)


def _under(index: bytes, parent: Bullet, siblings: list[Bullet], text: str) -> bytes:
    """Insert a bullet as a child of `parent`, indented like the section's other children."""
    if parent.children:
        return _among(index, parent.children, text)
    nested = [child for bullet in siblings for child in bullet.children]
    indent = parent.indent + " " * (len(parent.marker) + 1)
    if nested:
        indent = nested[0].indent
    marker = "-" if parent.is_numbered else parent.marker
    return _inserted(index, parent.end, f"{indent}{marker} {text}")


def _no_place(field: str, message: str, wanted: str, names: list[str]) -> Violation:
    """Make the violation for a heading or a bullet that `index.md` lacks, and list the `names` that it has."""
    names = [name for name in names if name]
    if names:
        message += nearest(wanted, names) + " " + tr("There are: {names}.", names=", ".join(names))
    return Violation(field, NO_SUCH_PLACE, wanted, names, message)


def _plain(text: str) -> str:
    """Normalise a heading or a bullet for comparing: no brackets, asterisks or backticks, and in lower case."""
    return fold(_MARKS.sub("", text)).strip()


def _label(text: str) -> str:
    """Give a bullet's text without the remark that follows it."""
    return re.split(r"\s[-—–(]|:", _plain(text))[0].strip()


def _displayed(text: str) -> str:
    """Normalise a heading or a bullet for comparing, with each `[[target|text]]` reduced to its text."""
    return _plain(re.sub(r"\[\[[^\[\]|]*\|", "", text))


def _position(wanted: str, names: list[str]) -> int | None:
    """Return the index of the heading or bullet text that matches `wanted`, or None. Each try compares more loosely."""
    plain = _plain(wanted)
    for form, sought in ((str.strip, wanted), (_plain, plain), (_displayed, plain), (_label, plain)):
        forms = list(map(form, names))
        if sought and sought in forms:
            return forms.index(sought)
    return None


def _bullets(index: bytes, start: int, end: int) -> list[Bullet]:
    """Parse the bullets between two byte offsets of `index.md`.

    Return the top-level ones, which hold their children.
    """
    verbatim = Structure(index, body_start(index)).bounds
    top: list[Bullet] = []
    open_bullets: list[Bullet] = []
    for match in _LINE.finditer(index, start, end):
        line = decode(match[0]).rstrip()
        if not line:
            continue
        found = _BULLET.fullmatch(line)
        if found and span_at(verbatim, match.start() + len(found[1])) < 0 and not _RULE.fullmatch(line):
            bullet = Bullet(found[1], found[2], found[3] or "", match.start(), match.end())
            while open_bullets and len(open_bullets[-1].indent.expandtabs(4)) + 2 > len(bullet.indent.expandtabs(4)):
                open_bullets.pop()
            if open_bullets:
                open_bullets[-1].children.append(bullet)
            else:
                top.append(bullet)
            open_bullets.append(bullet)
        elif not line[0].isspace():
            continues = open_bullets and open_bullets[-1].end == match.start() and line[0].isalnum()
            if not continues:
                open_bullets.clear()
        for bullet in open_bullets:
            bullet.end = match.end()
    return top


def _among(index: bytes, bullets: list[Bullet], text: str) -> bytes:
    """Return `index.md` with a bullet added to this list, in order if it is sorted, unless the list has it."""
    if any(bullet.text == text for bullet in bullets):
        return index
    at = _sorted_place(bullets, text)
    if at == 0:
        first = bullets[0]
        return _inserted(index, first.start, f"{first.indent}{first.marker} {text}")
    previous = bullets[at - 1]
    marker = previous.marker
    if previous.is_numbered:
        marker = f"{int(marker[:-1]) + 1}{marker[-1]}"
    return _inserted(index, previous.end, f"{previous.indent}{marker} {text}")


def _sorted_place(bullets: list[Bullet], text: str) -> int:
    """Find the place that keeps the bullets in their order. If they are in none, it is the end."""
    orders: tuple[Callable[[str], str], ...] = (_plain, _displayed, fold, str)
    for order in orders:
        keys = [order(bullet.text) for bullet in bullets]
        if all(earlier <= later for earlier, later in pairwise(keys)):
            return bisect_right(keys, order(text))
    return len(bullets)


def _in_section(index: bytes, start: int, end: int, text: str) -> bytes:
    """Return `index.md` with a top-level bullet added to the section between two byte offsets."""
    if bullets := _bullets(index, start, end):
        return _among(index, bullets, text)
    content = re.sub(rb"(?m)^---+\s*\Z", b"", index[start:end]).rstrip()  # A closing rule stays last.
    at = start
    if content:
        at = next_line_start(index, start + len(content))
    if index[at : next_line_start(index, at)].strip():
        text += "\n"
    return _inserted(index, at, f"\n- {text}")


def _inserted(index: bytes, at: int, text: str) -> bytes:
    """Return `index.md` with a line of text inserted at a byte offset."""
    return appended(index[:at], encode(text + "\n")) + index[at:]
