"""Keep each QuickAdd capture going to the same place: its note or folder, and the heading that it goes under."""

import unicodedata
from collections.abc import Mapping

from vaulttui.common.paths import fold, is_under
from vaulttui.common.translation import tr
from vaulttui.edit.draft import Draft, Rewrite
from vaulttui.edit.edit_filter import EditFilter
from vaulttui.edit.queries.renames import with_moved_folder
from vaulttui.edit.queries.rewrite import rewrite_uses
from vaulttui.syntax.document import Heading, Use
from vaulttui.syntax.file_kinds import is_note
from vaulttui.syntax.settings.table import QUICKADD_FILE
from vaulttui.syntax.spans import Splice
from vaulttui.vault.index.resolver import Resolver
from vaulttui.vault.lookup import notes_in


def disambiguate_targets(
    draft: Draft, moved: Mapping[str, str], folders: Mapping[str, str], edit_filter: EditFilter
) -> None:
    """Add `/` or `.md` to a QuickAdd capture's target, if a move would make it fit both a note and a folder."""
    if not _has_quickadd(draft):
        return
    resolver = draft.resolver
    new_folders = {fold(old): new for old, new in folders.items()}
    arriving_files, arriving_folders = set(map(fold, moved.values())), set(map(fold, folders.values()))

    def needed_ending(target: str) -> bytes:
        """Give the `.md` or `/` that keeps this target unambiguous after the move, or nothing if it needs neither."""
        new = with_moved_folder(target, new_folders) or target
        if not resolver.has_folder(target):  # A note that the capture will make.
            return b".md" if fold(new) in arriving_folders and fold(target) not in new_folders else b""
        namesake = resolver.find_ignoring_case(new + ".md")
        return b"/" if fold(new + ".md") in arriving_files or (namesake and namesake not in moved) else b""

    with draft.attempt(QUICKADD_FILE):
        rewrites = []
        for link in draft.document(QUICKADD_FILE).references:
            is_open = link.form == "capture" and not resolver.resolve(link, QUICKADD_FILE).path
            if is_open and (ending := needed_ending(link.target)):
                splice = Splice(link.end, link.end, ending)
                rewrites.append(Rewrite(link.form, link.start, link.end, [splice], (), None, link.language))
        if rewrites:
            draft.edit(QUICKADD_FILE, rewrites, links_only=True, keeps_links=True, edit_filter=edit_filter)


def follow_capture_headings(draft: Draft, old_headings: Mapping[str, list[Heading]], edit_filter: EditFilter) -> None:
    """Update the QuickAdd captures that insert under a renamed heading, or warn of those that cannot follow.

    `old_headings` maps each changed note to its headings as they were.
    """
    if not _has_quickadd(draft):
        return
    with draft.attempt(QUICKADD_FILE):
        changes = []
        for use in _capture_headings(draft):
            new_texts = _new_texts(draft, use, old_headings)
            if not new_texts:
                continue
            if len(set(new_texts.values())) == 1 and not _is_kept_elsewhere(draft, use, new_texts):
                changes.append((use, next(iter(new_texts.values()))))
            else:
                _warn_of_loss(draft, use, min(new_texts))
        rewrite_uses(draft, QUICKADD_FILE, changes, edit_filter)


def warn_of_lost_capture_headings(draft: Draft) -> None:
    """Warn of each QuickAdd capture that inserts under a heading which the plan takes out of its note."""
    if not _has_quickadd(draft) or not (uses := _capture_headings(draft)):
        return
    for path, file in draft.touched():
        if not (file.origin and file.data is not None and is_note(path)):
            continue
        for use in uses:
            if not _may_capture_to(draft.resolver, use, path):
                continue
            had_it = _find_heading(use, draft.original_document(file.origin).headings) is not None
            if had_it and _find_heading(use, draft.document(path).headings) is None:
                _warn_of_loss(draft, use, path)
                uses = [other for other in uses if other is not use]


def has_its_heading(draft: Draft, use: Use) -> bool:
    """Tell whether a QuickAdd capture writes to an existing note that has the heading which it inserts under."""
    note = draft.resolver.find(use.within[0], "", "capture").path if use.within else None
    return note is not None and _find_heading(use, draft.cached_document(note).headings) is not None


def _has_quickadd(draft: Draft) -> bool:
    """Tell whether the vault has the QuickAdd plugin's settings file. False if the draft has not loaded the model."""
    return draft.has_model and draft.model.has(QUICKADD_FILE) and draft.exists(QUICKADD_FILE)


def _capture_headings(draft: Draft) -> list[Use]:
    """List the places in QuickAdd's settings that name a heading for a capture to insert under."""
    return [use for use in draft.cached_document(QUICKADD_FILE).uses if use.subject == "capture heading"]


def _new_texts(draft: Draft, use: Use, old_headings: Mapping[str, list[Heading]]) -> dict[str, str]:
    """Map each note in which the heading that a QuickAdd capture inserts under was renamed to the new heading."""
    texts = {}
    for path, before in old_headings.items():
        index = _find_heading(use, before)
        if index is not None and _may_capture_to(draft.resolver, use, path):
            text = draft.document(path).headings[index].text
            if text != before[index].text:
                texts[path] = text
    return texts


def _is_kept_elsewhere(draft: Draft, use: Use, changed: Mapping[str, str]) -> bool:
    """Tell whether a note that the QuickAdd capture may write to, other than those `changed`, has the old heading."""
    if use.within and draft.resolver.find(use.within[0], "", "capture").path in changed:
        return False  # Its one note exists, so its template is not used.
    others = (path for path in notes_in(draft) if path not in changed)
    keeping = (path for path in others if _find_heading(use, draft.cached_document(path).headings) is not None)
    return any(_may_capture_to(draft.resolver, use, path) for path in keeping)


def _find_heading(use: Use, headings: list[Heading]) -> int | None:
    """Find the index of the heading that a QuickAdd capture inserts under, by its level and text."""
    level, text = len(use.pattern), unicodedata.normalize("NFC", use.text)
    for index, heading in enumerate(headings):
        if heading.level == level and unicodedata.normalize("NFC", heading.text) == text:
            return index
    return None


def _may_capture_to(resolver: Resolver, use: Use, path: str) -> bool:
    """Tell whether a QuickAdd capture may write to this note. One with no known target may write to any."""
    return not use.within or any(_may_mean(resolver, target, path) for target in use.within)


def _may_mean(resolver: Resolver, target: str, path: str) -> bool:
    """Tell whether a capture's target, which may be a folder or hold a placeholder, can be this note."""
    fixed, placeholder, _ = target.partition("{{")
    if placeholder or target.endswith("/"):
        return fold(path).startswith(fold(fixed))
    if note := resolver.find(target, "", "capture").path:
        return note == path
    return is_under(fold(path), fold(target))


def _warn_of_loss(draft: Draft, use: Use, path: str) -> None:
    """Warn that a QuickAdd capture looks for a heading which the note at `path` will no longer have."""
    draft.warn(
        tr(
            '{place}: a capture looks for the heading "{heading}", which {path} will no longer have.',
            place=f"{QUICKADD_FILE}:{use.line}",
            heading=use.text,
            path=path,
        )
    )
