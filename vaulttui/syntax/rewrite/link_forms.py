"""Convert a link to its other form: read what it shows, and write it as a wikilink or in Markdown."""

import re
from functools import lru_cache

from vaulttui.common.text import decode
from vaulttui.syntax.document import WIKI_FORMS, Reference
from vaulttui.syntax.links.patterns import PLACEHOLDER
from vaulttui.syntax.markdown.link_text import as_markdown, as_plain
from vaulttui.syntax.rewrite.rewriter import percent_encoded

# What may follow an address. Anything else is a title.
_BARE_ENDING = re.compile(rb">?\s*+\)")
# Whether a wikilink can hold it is decided by where its `]]` would be taken to be.
_ENDS_A_WIKILINK = re.compile(r"\[\[|\]\]|[\r\n]|[\]\\]\Z")


def is_embed(link: Reference) -> bool:
    """Tell whether a link shows its file in place, as `![[…]]` and `![…](…)` do."""
    return link.form in ("embed", "image")


def default_display_text(target: str, subpath: str) -> str:
    """Return what a wikilink with no display text shows."""
    if not subpath:
        return target
    return " > ".join(filter(None, (target, *subpath_parts(subpath))))


def subpath_parts(subpath: str) -> list[str]:
    """Split `A # B` into its headings. The space around a `#` is no part of them."""
    return [part.strip() for part in subpath.split("#")]


def shown_text(data: bytes, link: Reference) -> str | None:
    """Return the text that a link shows, or None if the other form could not show the same.

    An embed's is its size or its description, if it has one.
    """
    text: str | None
    if link.form in WIKI_FORMS:
        text = _display_text(data, link)
    else:
        text = _bracketed_text(data, link)
    if text is None or (("{{" in text or "<%" in text) and PLACEHOLDER.search(text)):
        return None
    return text


def _display_text(data: bytes, link: Reference) -> str:
    """Return the text that a wikilink shows."""
    pipe = data.find(b"|", link.target_end, link.end)
    if pipe >= 0 and (text := decode(data[pipe + 1 : link.end - 2]).strip()):
        return text.replace("\\|", "|")
    if link.form == "embed":
        return ""
    return default_display_text(link.target, link.subpath)


def _bracketed_text(data: bytes, link: Reference) -> str | None:
    """Return the text that a Markdown link shows, or None if it has a title, formatting or no text."""
    if not _BARE_ENDING.fullmatch(data, max(link.target_end, link.subpath_end), link.end):
        return None
    start, end = data.index(b"[", link.start) + 1, data.rfind(b"](", link.start, link.target_start)
    text = as_plain(decode(data[start:end]))
    if text is None or not (text.strip() or is_embed(link)):
        return None
    return text.strip()


def wikilink(target: str, parts: list[str], text: str, *, embeds: bool, in_table: bool) -> str | None:
    """Write a wikilink to a target and the parts of a subpath. Return None if no wikilink can hold them."""
    subpath = "#".join(parts)
    inside = f"{target}#{subpath}" if parts else target
    if "|" in subpath or not inside:
        return None
    if text and (embeds or text != default_display_text(target, subpath)):
        inside += f"|{text}"
    if _ENDS_A_WIKILINK.search(inside):
        return None
    if in_table:
        inside = inside.replace("|", "\\|")
    return f"![[{inside}]]" if embeds else f"[[{inside}]]"


def destination(target: str, parts: list[str]) -> str:
    """Write the URL of a Markdown link to a target and the parts of a subpath."""
    if not parts:
        return _encoded_target(target)
    return "#".join([_encoded_target(target), *(percent_encoded(part, ()) for part in parts)])


@lru_cache(maxsize=1 << 12)
def _encoded_target(target: str) -> str:
    """Percent-encode a path. A colon is encoded too, lest it read as a scheme, unless the path starts with a dot."""
    if target.startswith(("./", "../")):  # Obsidian does not decode `%3A`.
        return percent_encoded(target, ())
    return percent_encoded(target, ()).replace(":", "%3A")


def markdown_link(address: str, text: str, *, embeds: bool, in_table: bool) -> str:
    """Write a Markdown link or image that shows this plain text."""
    text = as_markdown(text)
    if in_table:
        text = text.replace("|", "\\|")
    return f"![{text}]({address})" if embeds else f"[{text}]({address})"
