"""Load YAML values together with the text that someone wrote for them, so that `1.10` is not written back as `1.1`."""

import re
from collections.abc import Iterator
from functools import partial

from vaulttui.common.errors import Invalid
from vaulttui.common.text import decode, encode
from vaulttui.common.translation import tr
from vaulttui.syntax.spans import span_at
from vaulttui.syntax.yaml.edit.nodes import YamlNode, top_node
from vaulttui.syntax.yaml.edit.render import SpelledValue, render_value
from vaulttui.syntax.yaml.errors import describe_yaml_error
from vaulttui.syntax.yaml.frontmatter import YamlError, load_yaml, locate, read_properties

# To YAML a `[[link]]` is a list in a list, and a `#tag` a comment.
_LINK_OR_TAG = re.compile(r"!?\[\[[^\[\]]+\]\]|#\S.*")
_COMMENT = re.compile(rb"(?<!\S)#[^\r\n]*+")


def spelled_value(text: str) -> object:
    """Parse a value that someone typed as YAML, keeping its spelling. A lone `[[link]]` or `#tag` is meant as text."""
    stripped = text.strip()
    if not stripped or _LINK_OR_TAG.fullmatch(stripped):
        return stripped
    try:
        value = load_yaml(text)
    except YamlError as error:
        raise Invalid(
            tr("{text!r} is not a YAML value: {cause}.", text=text, cause=describe_yaml_error(error.cause)),
            tr("Put it in quotes if it is text."),
        ) from error
    source = encode(stripped)
    node = top_node(source)
    if node.end < len(source) and node.kind == "scalar" and "\n" not in stripped:  # A comment follows.
        return SpelledValue(value, stripped)
    return _attach_spelling(source, node, value, keeps_quotes=False)  # Typed quotes only say that it is text.


def typed_value(text: str) -> object:
    """Parse typed YAML into only what JSON can hold. What would not be written back as typed becomes text."""
    return _as_json(spelled_value(text))


def _as_json(value: object) -> object:
    """Unwrap each `SpelledValue` at any depth: a null or a boolean to its value, and any other to its text."""
    if isinstance(value, list):
        return list(map(_as_json, value))
    if isinstance(value, dict):
        return {key: _as_json(item) for key, item in value.items()}
    if not isinstance(value, SpelledValue):
        return value
    means_the_same = value.value is None or isinstance(value.value, bool)
    return value.value if means_the_same else value.text


def spelled_properties(data: bytes) -> dict[str, object]:
    """Read a note's properties, keeping the spelling of each value. They must be valid."""
    block, properties = locate(data), read_properties(data)
    if not block or not properties:
        return {}
    source = data[block.start : block.end]
    spelled = _attach_spelling(source, top_node(source), properties, keeps_quotes=True)
    return spelled if isinstance(spelled, dict) else properties


def _attach_spelling(source: bytes, node: YamlNode, value: object, *, keeps_quotes: bool) -> object:
    """Wrap each part of a value whose source differs from its rendering, so that the source is kept."""
    text = decode(source[node.opening : node.end])
    spelled = partial(_attach_spelling, source, keeps_quotes=keeps_quotes)
    is_one_line = "\n" not in text
    if node.flow and is_one_line and text.startswith(("{{", "[[")):  # A template's placeholder, or a bare link.
        return SpelledValue(value, text)
    if node.kind == "list" and isinstance(value, list) and len(value) == len(node.entries):
        return [spelled(entry.value, item) for entry, item in zip(node.entries, value, strict=True)]
    if node.kind == "mapping" and isinstance(value, dict) and len(value) == len(node.entries):
        pairs = zip(node.entries, value.items(), strict=True)
        return {key: spelled(entry.value, item) for entry, (key, item) in pairs}
    is_own_text = node.kind == "scalar" and is_one_line and node.start == node.opening and not text.startswith("*")
    is_quoted = text.startswith(("'", '"'))
    if is_own_text and text != render_value(value) and (keeps_quotes or not is_quoted):
        return SpelledValue(value, text)
    return value


def comments_in(data: bytes) -> list[bytes]:
    """List the comments of a note's valid frontmatter."""
    block = locate(data)
    if not block:
        return []
    source = data[block.start : block.end]
    texts = [bound for node in _scalars(top_node(source)) for bound in (node.opening, node.end)]
    comments, at = [], 0
    while comment := _COMMENT.search(source, at):
        at = comment.start() + 1
        if span_at(texts, comment.start()) < 0:
            comments.append(comment[0].rstrip())
            at = comment.end()
    return comments


def _scalars(node: YamlNode) -> Iterator[YamlNode]:
    """Yield the node of each scalar, key or value, in or below this node, in the order of the text."""
    if node.kind in ("scalar", "block scalar"):
        yield node
    for entry in node.entries:
        if entry.key:
            yield from _scalars(entry.key)
        yield from _scalars(entry.value)
