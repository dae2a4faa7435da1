"""Convert between Markdown and the plain text that it shows, for the text of links and headings."""

import re
from html import unescape

from vaulttui.syntax.markdown.attributes import without_attribute_list

# What Markdown, Obsidian or Dataview would take as markup and not show.
_MARKUP = re.compile(
    r"[\[\]\\`*$]|<(?=\S)|(?<![^\W_])_|_(?![^\W_])|~(?=~)|=(?==)|&(?=#?\w+;)|(?<!\S)#(?=\S)|\A\^|(?<=:):"
)
_ESCAPE = re.compile(r"\\([!-/:-@\[-`{-~])")
_ENTITY = re.compile(r"&#?\w+;")
_LONE_MARK = re.compile(r"(?<!\S)[*_](?!\S)|\$(?=\d)|\[[^\[\]\\`*_<$]*+\]")
_WIKILINK = re.compile(r"!?\[\[(?:[^\[\]|]*+\|)?([^\[\]]*+)\]\]")
_MARKDOWN_LINK = re.compile(r"!?\[([^\[\]]*+)\]\([^()]*+\)")
# A footnote's mark, an HTML tag, a heading's `{#id}` or block id, a comment, and the marks of emphasis and code.
_UNSEEN = re.compile(
    r"\[\^[^\]]*+\]|</?[a-zA-Z][^<>]*+>|\{#[^{}]*+\}|\s\^[\w-]++$|%%.*?%%|[*`]|~~|==|(?<!\w)_++|_++(?!\w)"
)


def as_markdown(text: str) -> str:
    """Escape plain text, so that Markdown shows it as it is."""
    return _MARKUP.sub(lambda mark: "\\" + mark[0], text)


def as_plain(markdown: str) -> str | None:
    """Return the plain text that this Markdown shows, or None if it has formatting."""
    if not _MARKUP.search(markdown):
        return markdown
    if _MARKUP.search(_LONE_MARK.sub("x", _ENTITY.sub("x", _ESCAPE.sub("x", markdown)))):
        return None
    return re.sub(f"{_ESCAPE.pattern}|{_ENTITY.pattern}", lambda match: match[1] or unescape(match[0]), markdown)


def plain_words(markdown: str) -> str:
    """Strip the markup from a heading, leaving its words."""
    text = _MARKDOWN_LINK.sub(r"\1", _WIKILINK.sub(r"\1", without_attribute_list(markdown)))
    return " ".join(unescape(_ESCAPE.sub(r"\1", _UNSEEN.sub("", text))).split())
