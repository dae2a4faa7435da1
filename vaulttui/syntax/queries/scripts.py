"""Find what a DataviewJS or Templater script names by a literal argument. No script is run."""

import re
from collections.abc import Callable
from contextlib import suppress

from vaulttui.syntax.queries.dataview.uses import read_dataview, read_dataview_source, read_inline_dataview
from vaulttui.syntax.queries.found_names import FoundNames
from vaulttui.syntax.queries.tokens import NotAQuery
from vaulttui.syntax.quoted_text import QUOTE_WRAPPERS, QuotedText

_STRING = rb""""(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'|`(?:[^`\\$]|\\[\s\S]|\$(?!\{))*+`"""
# Each of the rest is matched only to be passed over, and runs to the end if it is never closed.
_TOKEN = re.compile(
    rb"(?<![\w$])(?P<function>(?:dv|dataview|DataviewAPI)\.(?:io\.)?\w++|tp\.file\.\w++)"
    + rb"\s*+\(\s*+(?P<argument>%b)(?=\s*+[,)])" % _STRING
    + rb"|//.*+|/\*[\s\S]*?(?:\*/|\Z)"
    + rb"|[(,=:!&|?;][ \t]*+/(?![/*])(?:[^/\\\n]|\\.)*+/?"
    + rb"""|"(?:[^"\\\n]|\\.)*+"?|'(?:[^'\\\n]|\\.)*+'?|`(?:[^`\\]|\\[\s\S])*+`?"""
)
_QUERIES: dict[bytes, Callable[[bytes], FoundNames]] = {
    b"pages": read_dataview_source,
    b"pagePaths": read_dataview_source,
    b"query": read_dataview,
    b"tryQuery": read_dataview,
    b"queryMarkdown": read_dataview,
    b"tryQueryMarkdown": read_dataview,
    b"execute": read_dataview,
    b"evaluate": read_inline_dataview,
    b"tryEvaluate": read_inline_dataview,
}


def read_script(text: bytes) -> FoundNames:
    """Find the files, tags and properties that a script names in literal arguments to `dv.` and `tp.file.` calls."""
    found = FoundNames("script")
    for token in _TOKEN.finditer(text):
        if token["function"]:
            start, end = token.span("argument")
            argument = QuotedText(text, start + 1, end - 1, QUOTE_WRAPPERS[text[start]])
            _, _, function = token["function"].partition(b".")
            _read_call(found, function, argument)
    return found


def _read_call(found: FoundNames, function: bytes, argument: QuotedText) -> None:
    """Add to `found` the query, link or path that a Dataview or Templater function gets as its first argument."""
    if function in _QUERIES:
        with suppress(NotAQuery):
            found.add_from_quoted(_QUERIES[function](argument.text), argument)
    elif function in (b"page", b"fileLink", b"file.include", b"file.find_tfile"):
        found.add_link(argument)
    elif function in (b"io.csv", b"io.load"):
        found.add_data_file(argument)
    elif function == b"view":
        found.add_path("view", argument)
    elif function == b"file.exists":
        found.add_path("path", argument, "optional")
    elif function == b"file.move":  # Where the note is to go, so only its folder can be there.
        found.add_path("folder", argument, "optional")
