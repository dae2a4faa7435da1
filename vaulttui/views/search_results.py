"""A search's results as the app shows them: their columns, their order, and searches that are saved."""

import re
from collections import Counter
from datetime import datetime
from typing import NamedTuple

from vaulttui.common.paths import fold, stem_of
from vaulttui.common.text import byte_size, decode, encode
from vaulttui.requests.builtin.save_search import SaveSearch
from vaulttui.requests.request import Request
from vaulttui.search.completion import Completion, completions
from vaulttui.search.counts import key_usages
from vaulttui.search.plain_words import is_plain
from vaulttui.search.ranges import number_range
from vaulttui.search.search import Search
from vaulttui.syntax.file_kinds import is_note
from vaulttui.syntax.queries.search import with_folders_quoted
from vaulttui.syntax.settings.table import SEARCHES_FILE
from vaulttui.syntax.yaml.values import parse_date, value_of
from vaulttui.vault.config.saved_searches import Arrangement, SavedSearch, parse_searches
from vaulttui.vault.index.vocabulary import items_in
from vaulttui.vault.model import Model
from vaulttui.workspace import found_files
from vaulttui.workspace.reader import live_vault
from vaulttui.workspace.workspace import Workspace

__all__ = ["Arrangement", "Completion", "SavedSearch", "Search", "is_plain"]

_KEY_IN_QUERY = re.compile(r'(?<![^\s(])\["?([^\[\]:"/]+)"?[:\]]')
_LEAD = 12  # Characters of a snippet before its match.


class Cells:
    """It may be asked without the lock, since a file's entry is replaced and never changed."""

    def __init__(self, model: Model) -> None:
        self._model = model

    def text(self, path: str, column: str) -> str:
        entry = self._model.entry(path)
        if entry is None:
            return ""
        size, modified = entry.size, entry.modified_ns
        if column == "size":
            return byte_size(size)
        if column == "modified":
            return f"{datetime.fromtimestamp(max(0, modified) / 1e9):%Y-%m-%d}"
        return ", ".join(filter(None, items_in(value_of(self._model.document(path).properties, column[1:]))))

    def in_order(self, paths: list[str], arrangement: Arrangement) -> list[str]:
        """The newest and the largest come first. A file with no value comes last, either way."""
        column = arrangement.sort
        if column in ("size", "modified"):
            entries = {path: entry for path in paths if (entry := self._model.entry(path))}
            amounts = {path: entry.size if column == "size" else entry.modified_ns for path, entry in entries.items()}
            return sorted(amounts, key=amounts.__getitem__, reverse=not arrangement.reverse)
        if column == "name":
            return sorted(paths, key=lambda path: fold(stem_of(path)), reverse=arrangement.reverse)
        if not column:
            return sorted(paths, reverse=arrangement.reverse)
        texts = {path: self.text(path, column) for path in paths}
        ranks = {text: _rank(text) for text in set(texts.values())}
        valued = sorted(filter(texts.get, paths), key=lambda path: ranks[texts[path]], reverse=arrangement.reverse)
        return valued + [path for path in paths if not texts[path]]


def _rank(text: str) -> tuple[int, float, str]:
    if number := number_range(text):
        return 0, number.low, ""
    if day := parse_date(text):
        return 1, day.toordinal(), text
    return 2, 0, fold(text)


def start_search(workspace: Workspace, query: str) -> Search:
    """Read a query, for a search that delivers its files in batches. Raise `BadQuery` if it is wrong."""
    return found_files.start_search(live_vault(workspace), query)


def prepared_cells(workspace: Workspace) -> Cells:
    live_vault(workspace).model.catalogue.prepare()
    return Cells(live_vault(workspace).model)


def every_file(workspace: Workspace) -> list[str]:
    """The notes first."""
    catalogue = live_vault(workspace).model.catalogue
    notes = catalogue.kinds["note"]
    return [path for path in catalogue.paths if path in notes] + [path for path in catalogue.paths if path not in notes]


def columns_for(query: str, arrangement: Arrangement) -> tuple[str, ...]:
    """The chosen ones or else what the query asks about, and what the rows are sorted by."""
    columns = list(arrangement.columns)
    if not columns:
        columns += (f".{key}" for key in _KEY_IN_QUERY.findall(query))
        columns += re.findall(r"(?<![^\s(-])(modified|size):", query)
    if arrangement.sort not in ("", "name"):
        columns.append(arrangement.sort)
    return tuple(dict.fromkeys(columns))


def key_counts(workspace: Workspace, paths: list[str]) -> Counter[str]:
    return Counter({usage.name: len(usage.paths) for usage in key_usages(live_vault(workspace).model, set(paths))})


def completions_for(workspace: Workspace, before_cursor: str) -> list[Completion]:
    return completions(live_vault(workspace).model.catalogue, before_cursor)


class FoundText(NamedTuple):
    before: str
    found: str
    after: str


def snippet(workspace: Workspace, path: str, words: str) -> FoundText | None:
    """The first place in a note's text that has the first of some plain words."""
    if not is_note(path):
        return None
    text = live_vault(workspace).model.text_of(path).decode("utf-8", "replace")
    found = re.search(re.escape(words.split()[0]), text, re.IGNORECASE)
    if not found:
        return None
    start, end = found.span()
    before = text[max(0, start - _LEAD - 1) : start].rpartition("\n")[2].lstrip()
    if len(before) > _LEAD:
        before = "…" + before[1:]
    return FoundText(before, found[0], text[end : end + 120].partition("\n")[0].rstrip())


def saved_searches(workspace: Workspace) -> list[SavedSearch]:
    return parse_searches(live_vault(workspace).model.content_of(SEARCHES_FILE))


def saving(workspace: Workspace, name: str, query: str, arrangement: Arrangement) -> Request:
    """Raises if the query is wrong."""
    start_search(workspace, query)
    query = decode(with_folders_quoted(encode(query.strip())))
    return SaveSearch(SavedSearch(arrangement.columns, arrangement.sort, arrangement.reverse, name=name, query=query))
