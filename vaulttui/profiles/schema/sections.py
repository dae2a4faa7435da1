"""Cut a schema document into sections of bullets, tables, prose and examples, and read the values that they name."""

import re
from typing import Any

import msgspec
import pyromark

from vaulttui.syntax.markdown.outline import outline, preamble
from vaulttui.syntax.yaml.frontmatter import body_start

NAME = r"\w(?:[\w/+-]*\w)?"
_SPACED_NAME = rf"{NAME}(?: {NAME})*"
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)|%%.*?%%", re.DOTALL)
_MARKER = re.compile(r"\s*(?:[-*+]|\d+[.)])\s*")
_CELL = re.compile(r"((?:`[^`]*`|\\\||[^|])*)\|")
_RULE = re.compile(r"[\s|:-]+")
_CODE = re.compile(r"`([^`]+)`")
_BOLD = re.compile(r"(?:\*\*|__)(.+?)(?:\*\*|__)")
_ASIDE = re.compile(r"\([^()]*\)")
_REMARK = re.compile(r"[—–]|\s--?\s")
_SEPARATOR = re.compile(r"[,|;·→]|->|\s/|/\s|<br\s*/?>|\b(?:or|and)\s")
_HEAD = re.compile(r"((?:`[^`]*`|\([^()]*\)|(?!\s--?\s|->)[^:—–→=])*)(?:\s--?\s|->|.)?(.*)", re.DOTALL)


class ListItem(msgspec.Struct):
    text: str
    children: "list[ListItem]" = []


class SchemaSection(msgspec.Struct):
    title: str
    level: int
    parent: "SchemaSection | None" = None
    bullets: list[ListItem] = []
    tables: list[list[list[str]]] = []  # Rows of cells, the header first.
    prose: list[str] = []
    examples: list[str] = []


def read_sections(text: str) -> list[SchemaSection]:
    """Split a schema document into a section for each heading, after one for any text above the first.

    Frontmatter and comments are left out.
    """
    data = re.sub(r"\r\n?", "\n", text).encode("utf-8", "replace")
    text = data[body_start(data) :].decode().replace("\xa0", " ")
    # After a line end, a rule at the top cannot be taken for frontmatter.
    data = b"\n" + _COMMENT.sub("", text).encode()
    headings = outline(data)
    top = SchemaSection("", 0)
    _read_text(top, preamble(data, headings))
    by_start: dict[int, SchemaSection] = {}
    for heading in headings:
        parent = by_start[heading.parent.start] if heading.parent else top
        section = by_start[heading.start] = SchemaSection(heading.title.split("\n")[0], heading.level, parent)
        _read_text(section, data[heading.text_start : heading.text_end])
    return [top, *by_start.values()]


def _read_text(section: SchemaSection, data: bytes) -> None:
    """Parse the Markdown under a heading into the section's bullets, tables, prose and examples."""
    open_bullets: list[ListItem] = []
    in_example = False
    events: Any = pyromark.events_with_range(data.decode(), options=pyromark.Options.ENABLE_TABLES)
    for event, place in events:
        span = slice(place["start"], place["end"])
        match event:
            case {"Start": {"CodeBlock": kind}}:
                in_example = _may_be_example(kind)
                if in_example:
                    section.examples.append("")
            case {"Text": code} if in_example:
                section.examples[-1] += code
            case {"End": "CodeBlock"}:
                in_example = False
            case {"Start": "Item"}:
                bullet = ListItem(_own_text(data[span][:2000].decode("utf-8", "ignore")))
                if open_bullets:
                    open_bullets[-1].children.append(bullet)
                else:
                    section.bullets.append(bullet)
                open_bullets.append(bullet)
            case {"End": "Item"}:
                open_bullets.pop()
            case {"Start": "Paragraph" | {"Table": _}} if not open_bullets:
                _add_lines(section, data[span].decode().splitlines())


def _may_be_example(code_block: str | dict[str, str]) -> bool:
    """Tell whether a code block may show frontmatter: its language is YAML, Markdown, text or not given."""
    if not isinstance(code_block, dict):  # It is indented, so it names no language.
        return True
    language = code_block["Fenced"].lower().split()
    return not language or language[0] in ("yaml", "yml", "md", "markdown", "text")


def _own_text(item: str) -> str:
    """Return a list item's first paragraph as one line, without its marker or any nested list or code."""
    first, *rest = item.strip().split("\n")
    lines = [_MARKER.sub("", first, count=1)]
    for line in rest:
        if not line.strip() or re.match(r"\s*(?:(?:[-*+]|\d+[.)])\s|```)", line):
            break
        lines.append(line.strip())
    return " ".join(lines)


def _add_lines(section: SchemaSection, lines: list[str]) -> None:
    """Add a paragraph to a section, as prose or as a table.

    Tables are cut by hand, since people put bare pipes in their code spans and miscount their columns.
    """
    lines = [line.strip(" \t>")[:2000] for line in lines]
    rule = next((index for index, line in enumerate(lines) if "|" in line and _RULE.fullmatch(line)), 0)
    if not rule:
        section.prose += lines
        return
    *prose, header = lines[:rule]
    section.prose += prose
    section.tables.append([_cells(line) for line in [header, *lines[rule + 1 :]]])


def _cells(line: str) -> list[str]:
    """Split a table row into cells. A pipe that is escaped, or in backticks, does not split."""
    return [cell.replace("\\|", "|").strip() for cell in _CELL.findall(line.removeprefix("|").removesuffix("|") + "|")]


def strip_markup(text: str) -> str:
    """Strip the marks of code, emphasis and links from a text."""
    return re.sub(r"[`*]|\[\[|\]\]|(?<!\w)_+|(?<!_)_+(?!\w)", "", text).strip()


def head_and_rest(text: str) -> tuple[str, str]:
    """Cut `note: a, b` or `note — a, b` at its colon or dash."""
    match = _HEAD.fullmatch(text)
    assert match
    return match[1].strip(), match[2].strip()


def code_values(text: str) -> list[str]:
    """List the values that a text names in backticks."""
    spans = _CODE.findall(_ASIDE.sub("", text))
    return _names([part for span in spans for part in _SEPARATOR.split(span)], _SPACED_NAME)


def listed_values(text: str) -> list[str]:
    """List the values in a cell or a bullet: those in backticks, else in bold, else words between separators."""
    text = _ASIDE.sub("", text)
    if values := code_values(text) or _names(_SEPARATOR.split(",".join(_BOLD.findall(text))), _SPACED_NAME):
        return values
    return _names(_SEPARATOR.split(_REMARK.split(strip_markup(text))[0]), NAME)


def _names(parts: list[str], pattern: str) -> list[str]:
    """Keep the parts that match the pattern, each once, after stripping quotes and a label such as `type:`."""
    names = (re.sub(r"^(?:type|domain|status):\s*", "", part.strip()).strip("\"'.: ") for part in parts)
    return list(dict.fromkeys(name for name in names if re.fullmatch(pattern, name)))
