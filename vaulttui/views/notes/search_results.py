"""Run searches for Notes, and provide their columns, order, snippets and saved searches."""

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

_KEY_IN_QUERY = re.compile(r'(?<![^\s(])\["?([^\[\]:"/]+)"?[:\]]')
_LEAD = 12  # Characters of a snippet before its match.


class ColumnValues:
    """Look up a file's value for a column. It needs no lock, since a file's entry is replaced and never changed."""

    def __init__(self, model: Model) -> None:
        self._model = model

    def text(self, path: str, column: str) -> str:
        """Format a file's value for a column: `size`, `modified`, or a property's key after a dot."""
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
        """Sort paths by the chosen column.

        The newest and the largest come first, and a file with no value always last.
        """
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
    """Return a value's sort key: numbers first, then dates, then text."""
    if number := number_range(text):
        return 0, number.low, ""
    if day := parse_date(text):
        return 1, day.toordinal(), text
    return 2, 0, fold(text)


def is_query(typed: str) -> bool:
    """Tell whether the text uses the search language, and is not just plain words."""
    return not is_plain(typed)


class BatchedSearch:
    """Run a query one batch of files at a time, so that the vault is never held for long."""

    def __init__(self, workspace: Workspace, query: str) -> None:
        """Read the query. Raise `BadQuery` if it is wrong."""
        self._search = found_files.start_search(live_vault(workspace), query)
        self._batches = self._search.batches()

    def next_batch(self) -> list[str] | None:
        """Return the paths that match in the next batch, which may be none; or None at the end."""
        return next(self._batches, None)

    def warnings(self) -> list[str]:
        """Say what could not be searched."""
        return self._search.warnings()


def prepare_columns(workspace: Workspace) -> ColumnValues:
    """Build the indexes that a search needs, and return the lookup for the columns."""
    live_vault(workspace).model.catalogue.prepare()
    return ColumnValues(live_vault(workspace).model)


def every_file(workspace: Workspace) -> list[str]:
    """List every file, the notes first."""
    catalogue = live_vault(workspace).model.catalogue
    notes = catalogue.kinds["note"]
    return [path for path in catalogue.paths if path in notes] + [path for path in catalogue.paths if path not in notes]


def columns_for(query: str, arrangement: Arrangement) -> tuple[str, ...]:
    """Choose the columns: the user's, or else those that the query asks about; and the one that is sorted by."""
    columns = list(arrangement.columns)
    if not columns:
        columns += (f".{key}" for key in _KEY_IN_QUERY.findall(query))
        columns += re.findall(r"(?<![^\s(-])(modified|size):", query)
    if arrangement.sort not in ("", "name"):
        columns.append(arrangement.sort)
    return tuple(dict.fromkeys(columns))


def key_counts(workspace: Workspace, paths: list[str]) -> Counter[str]:
    """Count how many of these files have each property."""
    return Counter({usage.name: len(usage.paths) for usage in key_usages(live_vault(workspace).model, set(paths))})


def completions_for(workspace: Workspace, before_cursor: str) -> list[Completion]:
    """List the ways to complete the query's last word."""
    return completions(live_vault(workspace).model.catalogue, before_cursor)


class Snippet(NamedTuple):
    """Hold a match, with the text before and after it on its line."""

    before: str
    found: str
    after: str


def first_match_in(workspace: Workspace, path: str, words: str) -> Snippet | None:
    """Find where a note's text first has the first of these words, with some context."""
    if not is_note(path):
        return None
    text = live_vault(workspace).model.text_of(path).decode("utf-8", "replace")
    first_word, *_ = words.split()
    found = re.search(re.escape(first_word), text, re.IGNORECASE)
    if not found:
        return None
    start, end = found.span()
    _, _, before = text[max(0, start - _LEAD - 1) : start].rpartition("\n")
    after, _, _ = text[end : end + 120].partition("\n")
    before = before.lstrip()
    if len(before) > _LEAD:
        before = "…" + before[1:]
    return Snippet(before, found.group(), after.rstrip())


def saved_searches(workspace: Workspace) -> list[SavedSearch]:
    """Read the searches that the user has saved in this vault."""
    return parse_searches(live_vault(workspace).model.content_of(SEARCHES_FILE))


def save_search_request(workspace: Workspace, name: str, query: str, arrangement: Arrangement) -> Request:
    """Build the request that saves a search. Raise `BadQuery` if the query is wrong."""
    found_files.start_search(live_vault(workspace), query)
    query = decode(with_folders_quoted(encode(query.strip())))
    return SaveSearch(SavedSearch(arrangement.columns, arrangement.sort, arrangement.reverse, name=name, query=query))
