"""Edit queries and settings. An edit that would change how one parses is not made, and is named."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from itertools import chain
from typing import Any, TypeVar

from vaulttui.common.translation import tr
from vaulttui.edit.draft import Draft, Rewrite, rewritten
from vaulttui.edit.edit_filter import EditFilter
from vaulttui.edit.special_files import is_symlink_to_note
from vaulttui.syntax.document import Document, Reference, Use
from vaulttui.syntax.parser import parse
from vaulttui.syntax.queries.respell import respelled
from vaulttui.syntax.yaml.edit.quotes import with_quotes

_Change = TypeVar("_Change", bound=tuple[Reference | Use, Any])
_MOST_TRIED_ALONE = 50


def files_using(draft: Draft, fits: Callable[[Use], bool]) -> list[str]:
    """List the files with a use that `fits`, in path order. A use is a name in a query, a setting or a field."""
    paths = {draft.current_path(origin) for origin in chain(draft.compute_once(_origins_with_uses), draft.log.reworded)}
    using = (path for path in paths if not draft.is_vacated(path) and any(map(fits, draft.cached_document(path).uses)))
    return sorted(path for path in using if not is_symlink_to_note(draft, draft.origin(path)))


def warn_of_uses(draft: Draft, fits: Callable[[Use], bool], name: str) -> None:
    """Warn of each query and setting that names what a change renames, and stays as it is."""
    for path in files_using(draft, fits):
        for line in sorted({use.line for use in draft.cached_document(path).uses if fits(use)}):
            warn_of_use(draft, path, line, name)


def warn_of_use(draft: Draft, path: str, line: int, name: str) -> None:
    """Warn that the query or setting on this line keeps the name."""
    place = f"{draft.origin(path)}:{line}"
    draft.warn(tr("{place}: a query or a setting names {name}, and stays as it is.", place=place, name=name))


def _origins_with_uses(draft: Draft) -> list[str]:
    """List the files that, before the plan, had any name in a query, a setting or an inline field."""
    return draft.model.paths_with_uses()


def rewrite_uses(draft: Draft, path: str, changes: Sequence[tuple[Use, str]], edit_filter: EditFilter) -> None:
    """Replace names in one file's queries, settings or inline fields.

    One that would be misread stays, with a warning.
    """
    if not changes:
        return
    data, subjects = draft.bytes_of(path), {use.subject for use, _ in changes}

    def rewrites(chosen: Sequence[tuple[Use, str]]) -> list[Rewrite]:
        """Make the rewrite for each chosen name, with any quotes that its new text needs."""
        quoted = with_quotes(data, [(use, [respelled(use, text)]) for use, text in chosen])
        return [
            Rewrite(use.subject, use.start, use.end, own, shared, None, use.language) for use, own, shared in quoted
        ]

    def texts(document: Document) -> Counter[str]:
        """Count the document's names of the kinds that are being changed, by their text."""
        return Counter(use.text for use in document.uses if use.subject in subjects)

    def holds(chosen: Sequence[tuple[Use, str]]) -> bool:
        """Tell whether the file, parsed again with these changes, has exactly the names expected."""
        expected = texts(draft.document(path))
        expected.subtract(use.text for use, _ in chosen)
        expected.update(text for _, text in chosen)
        return texts(parse(path, rewritten(data, rewrites(chosen)))) == expected

    sound = keep_safe_changes(draft, path, changes, holds)
    draft.edit(path, rewrites(sound), links_only=True, keeps_links=True, edit_filter=edit_filter)


def keep_safe_changes(
    draft: Draft, path: str, changes: Sequence[_Change], holds: Callable[[Sequence[_Change]], bool]
) -> Sequence[_Change]:
    """Keep the edits of a file's queries that pass the check `holds`, and warn of the rest.

    The edits of one query are kept or dropped together.
    """
    if holds(changes):
        return changes
    by_query: defaultdict[int, list[_Change]] = defaultdict(list)
    for change in changes:
        named, _ = change
        by_query[named.scope if isinstance(named, Use) else named.start].append(change)
    sound: list[_Change] = []
    for group in by_query.values():
        if len(by_query) <= _MOST_TRIED_ALONE and holds(sound + group):
            sound += group
        else:
            first, _ = group[0]
            place = f"{draft.origin(path)}:{first.line}"
            draft.warn(tr("{place} keeps the old name: the new one would be misread there, or clash.", place=place))
            draft.log.reworded.append(draft.origin(path))  # It is named already, and is no fault of the write.
    return sound


def warn_to_reload_obsidian(draft: Draft) -> None:
    """Warn that Obsidian must reload, if the plan changes its settings."""
    if any(path.startswith(".obsidian/") and file.data is not None for path, file in draft.touched()):
        draft.warn(tr("Obsidian's settings change. If it is open, reload it, or it may save its old ones over them."))
