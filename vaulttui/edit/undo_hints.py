"""Record what the undo of a plan will need to know."""

import re

import msgspec

from vaulttui.common.paths import fold
from vaulttui.common.text import decode
from vaulttui.edit.draft import Draft
from vaulttui.edit.queries.rewrite import files_using
from vaulttui.storage.undo_hints import Rename, UndoHints
from vaulttui.syntax.document import Use
from vaulttui.syntax.lines import next_line_start
from vaulttui.syntax.queries.dataview.field_names import dataview_alias
from vaulttui.syntax.yaml.values import value_of
from vaulttui.vault.index.vocabulary import items_in, tags_in
from vaulttui.vault.lookup import notes_in


def record_rename(draft: Draft, rename: Rename) -> None:
    """Log a rename, with whether its new name was in use, so that undo can also rewrite queries added later.

    Call it before staging the rename.
    """
    was_taken = bool(notes_with_new_name(draft, rename)) or bool(files_querying_new_name(draft, rename))
    draft.log.renames.append(msgspec.structs.replace(rename, was_taken=was_taken))


def notes_with_new_name(draft: Draft, rename: Rename) -> list[str]:
    """List the notes that have the tag, the property or the value by its new name."""

    def has_it(path: str) -> bool:
        """Tell whether this note has the tag, property or value by its new name."""
        document = draft.cached_document(path)
        if rename.kind == "tag":
            return any(_is_new_tag(tag, rename) for tag in tags_in(document))
        if rename.kind == "value":
            return rename.new in items_in(value_of(document.properties, rename.key))
        fields = (use.text for use in document.uses if use.spelling == "field")
        return any(_is_new_name(key, rename) for key in (*document.properties, *fields))

    return list(filter(has_it, notes_in(draft)))


def uses_of_new_name(draft: Draft, path: str, rename: Rename) -> list[Use]:
    """List where a file's queries or settings have the new name. For a value, that is its key on the same line."""
    uses = [use for use in draft.document(path).uses if _is_about(use, rename)]
    if rename.kind != "value":
        return uses
    data, value = draft.bytes_of(path), re.compile(rf"(?<![\w-]){re.escape(rename.new)}(?![\w-])")
    return [use for use in uses if value.search(decode(data[use.end : next_line_start(data, use.end)]))]


def files_querying_new_name(draft: Draft, rename: Rename) -> list[str]:
    """List the files whose queries or settings have the new name."""
    candidates = files_using(draft, lambda use: _is_about(use, rename))
    return [path for path in candidates if uses_of_new_name(draft, path, rename)]


def _is_about(use: Use, rename: Rename) -> bool:
    """Tell whether a use in a query or a setting has the new name or, for a value, its key."""
    if rename.kind == "tag":
        return use.subject == "tag" and _is_new_tag(use.text, rename)
    if use.subject != "property" or use.spelling == "field":
        return False
    if rename.kind == "value":
        return use.text.lower() == rename.key.lower()
    is_alias = use.any_case and use.text == dataview_alias(rename.new) != dataview_alias(rename.old)
    return is_alias or _is_new_name(use.text, rename)


def _is_new_tag(tag: str, rename: Rename) -> bool:
    """Tell whether a tag is the new one or, unless the rename is exact, nested under it."""
    if not rename.exact:
        tag = "/".join(tag.split("/")[: rename.new.count("/") + 1])
    return _is_new_name(tag, rename)


def _is_new_name(name: str, rename: Rename) -> bool:
    """Tell whether a name is the rename's new one. Letter case counts only if the rename changes nothing else."""
    if fold(rename.old) == fold(rename.new):  # Only its letter case tells it from the old one.
        return name == rename.new
    return fold(name) == fold(rename.new)


def undo_hints_of(draft: Draft) -> UndoHints | None:
    """Gather the draft's hints for undo, or None if it needs none."""
    hints = UndoHints(draft.log.renames, _former_targets(draft))
    return hints if hints.renames or hints.former_targets else None


def _former_targets(draft: Draft) -> dict[str, str]:
    """Map to its digest each unedited file whose incoming links the plan redirects, deletes or moves elsewhere."""
    log = draft.log
    if not draft.has_model:
        return {}
    respelled = set() if draft.keeps_links else set(log.respelled)
    emptied_files = set(log.deleted)
    if any(file.origin is None for _, file in draft.touched()):
        emptied_files.update(log.reworded)
        respelled.update(log.respelled)
    files, targets = draft.model.paths(), set()
    for source in filter(files.__contains__, emptied_files.union(origin for origin, _ in respelled)):
        for link, (target, _) in draft.model.links(source):
            if target in files and (source in emptied_files or (source, link.start) in respelled):
                targets.add(target)
    staying = (path for path in sorted(filter(None, targets)) if draft.exists(path) and not draft.is_edited(path))
    return {path: entry.digest.hex() for path in staying if (entry := draft.model.entry(path))}
