"""Build a tree of where the parts of a YAML text lie, as byte offsets, from the tokens of ruamel.yaml's scanner."""

import re
from typing import Any, Literal

import msgspec

from vaulttui.common.errors import CannotEdit
from vaulttui.common.translation import tr
from vaulttui.syntax.yaml.frontmatter import as_ascii

# The scanner refuses most tabs. One that starts the text of a line stays, since a space there would be indentation.
_TAB = re.compile(r"(^ *\t[ \t]*[^\s#])|\t", re.MULTILINE)

_KEY, _COLON, _DASH, _COMMA = "KeyToken", "ValueToken", "BlockEntryToken", "FlowEntryToken"
_FLOW_ENDS = ("FlowSequenceEndToken", "FlowMappingEndToken")

NodeKind = Literal["empty", "scalar", "block scalar", "list", "mapping"]


class YamlNode(msgspec.Struct):
    """Locate a value. It starts at its anchor or tag, and its content at `opening`."""

    kind: NodeKind
    start: int
    opening: int
    end: int
    flow: bool = False
    entries: "list[YamlEntry]" = []


class YamlEntry(msgspec.Struct):
    """Locate a list's item or a mapping's pair. `lead` is the end of its dash or colon, or where that would be."""

    start: int
    lead: int
    value: YamlNode
    key: YamlNode | None = None


def top_node(source: bytes) -> YamlNode:
    """Build the tree of a text that is known to be valid YAML."""
    # Importing ruamel.yaml takes 25 ms, and most runs never need it.
    from ruamel.yaml import YAML
    from ruamel.yaml.error import YAMLError

    text = as_ascii(source)
    if "\t" in text:
        text = _TAB.sub(lambda match: match[1] or " ", text)
    try:
        return _NodeParser(list(YAML(typ="base", pure=True).scan(text))).node()
    except YAMLError as error:
        raise CannotEdit(tr("The frontmatter is laid out in a way that cannot be edited in place.")) from error


class _NodeParser:
    """Parse the scanner's tokens into nodes."""

    def __init__(self, tokens: list[Any]) -> None:
        # The next one is last. The first only opens the stream.
        self._rest = [(type(token).__name__, token) for token in reversed(tokens[1:])]
        self._end = 0  # Of the last token taken that has any text.

    def _is_at(self, *names: str) -> bool:
        """Tell whether the next token has one of these class names."""
        name, _ = self._rest[-1]
        return name in names

    def _start(self) -> int:
        """Return the offset at which the next token starts."""
        _, token = self._rest[-1]
        start: int = token.start_mark.index
        return start

    def _take(self, *names: str) -> Any:
        """Consume and return the next token if it has one of these class names, else return None."""
        if not self._is_at(*names):
            return None
        _, token = self._rest.pop()
        if token.end_mark.index > token.start_mark.index:
            self._end = token.end_mark.index
        return token

    def node(self, after_key: bool = False) -> YamlNode:
        """Consume the next YAML value and return where it and its parts lie. `after_key` is for a key's value."""
        previous_end, start = self._end, self._start()
        while self._take("AnchorToken", "TagToken"):
            pass
        opening = self._start()
        if token := self._take("ScalarToken", "AliasToken"):
            if getattr(token, "style", None) in ("|", ">"):
                return YamlNode("block scalar", start, opening, self._end)
            return YamlNode("scalar", start, opening, self._end)
        if self._take("FlowSequenceStartToken"):
            return self._parse_flow("list", start, opening)
        if self._take("FlowMappingStartToken"):
            return self._parse_flow("mapping", start, opening)
        if self._take("BlockSequenceStartToken", "BlockMappingStartToken"):
            node = self._parse_block(start, opening)
            self._take("BlockEndToken")
            return node
        if after_key and self._is_at(
            _DASH
        ):  # A list under a key need not be indented, and then has no tokens around it.
            return self._parse_block(start, opening)
        if self._end <= previous_end:  # It has not even an anchor or a tag.
            start = previous_end
        return YamlNode("empty", start, self._end, self._end)

    def _parse_block(self, start: int, opening: int) -> YamlNode:
        """Consume the entries of a list or mapping that is laid out by indentation, and return its node."""
        entries = []
        if self._is_at(_DASH):
            while dash := self._take(_DASH):
                entries.append(YamlEntry(dash.start_mark.index, self._end, self.node()))
        else:
            while self._is_at(_KEY, _COLON):
                entries.append(self._parse_pair())
        kind: NodeKind = "mapping" if entries[0].key else "list"
        return YamlNode(kind, start, opening, self._end, entries=entries)

    def _parse_pair(self) -> YamlEntry:
        """Consume one `key: value` of a mapping. A key with no colon gets an empty value."""
        start = self._start()
        self._take(_KEY)
        key = self.node()
        if self._take(_COLON):
            return YamlEntry(start, self._end, self.node(after_key=True), key)
        return YamlEntry(start, self._end, YamlNode("empty", self._end, self._end, self._end), key)

    def _parse_flow(self, kind: NodeKind, start: int, opening: int) -> YamlNode:
        """Consume the rest of a `[list]` or `{mapping}`, past its closing bracket, and return its node."""
        entries = []
        while not self._take(*_FLOW_ENDS):
            first = self._start()
            if kind == "mapping":
                entries.append(self._parse_pair())
            elif self._is_at(_KEY, _COLON):  # `[a: b]` holds a mapping without braces.
                entries.append(YamlEntry(first, first, YamlNode("scalar", first, first, self._parse_pair().value.end)))
            else:
                entries.append(YamlEntry(first, first, self.node()))
            if not (self._take(_COMMA) or self._is_at(*_FLOW_ENDS)):
                raise CannotEdit(tr("The frontmatter has brackets or braces that cannot be edited in place."))
        return YamlNode(kind, start, opening, self._end, flow=True, entries=entries)
