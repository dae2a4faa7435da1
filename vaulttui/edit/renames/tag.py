"""Rename a tag, and those nested under it."""

from typing import NamedTuple

from vaulttui.common.errors import Invalid, NotFound
from vaulttui.common.paths import fold
from vaulttui.common.text import nearest
from vaulttui.common.translation import tr
from vaulttui.edit.draft import Draft, FileChoice, OldName
from vaulttui.edit.file_choice import chosen_or_all
from vaulttui.edit.properties.bulk import unparsed_uses_hint
from vaulttui.edit.properties.tags import bare_tag, checked_tag, retag
from vaulttui.edit.queries.comparisons import follow_comparisons
from vaulttui.edit.queries.rewrite import files_using, warn_of_uses
from vaulttui.edit.queries.tag_names import TagRenaming, renamed_tag
from vaulttui.edit.renames.steps import RenameSteps
from vaulttui.storage.undo_hints import Rename
from vaulttui.syntax.document import Use
from vaulttui.vault.index.vocabulary import tags_in


class Tag(NamedTuple):
    """Name a tag, with or without its `#`, for `Draft.rename_uses`."""

    text: str
    exact: bool = False  # Leave the tags that are nested under it.

    def stage_rename(self, draft: Draft, new: "Tag", where: FileChoice, keep_settings: bool) -> None:
        """Stage the rename of this tag to `new`, in the files that `where` selects or in the whole vault."""
        rename = Rename("tag", bare_tag(self.text), checked_tag(new.text), exact=self.exact)
        _TagSteps(draft, rename, where, keep_settings).stage()


class _TagSteps(RenameSteps):
    def prepare(self) -> list[str]:
        """Find the tags to rename, and return all files in scope. Warn if the new tag is in use already.

        Raise if the new name is the same, or nothing has the old tag.
        """
        draft, old, new = self.draft, self.old, self.new
        if old == new:
            raise Invalid(tr("The tag is already named {new}.", new=new), tr("Give another name."))
        self._tags_by_file = {path: tags_in(draft.cached_document(path)) for path in chosen_or_all(draft, self.where)}
        tags = {tag for found in self._tags_by_file.values() for tag in found}
        self._folded_tags = set(map(fold, tags))
        self._renamed_tags = set(filter(self._new_name, tags))
        if not self._renamed_tags and (self.where is not None or not files_using(draft, self._is_old_tag)):
            hint = unparsed_uses_hint(draft, old) or nearest(old, sorted(self._folded_tags)).strip()
            raise NotFound(tr("No note has the tag #{tag}.", tag=old), hint)
        if fold(new) != fold(old) and fold(new) in self._folded_tags:
            draft.warn(tr("#{tag} is in use already, so the two become one.", tag=new))
        return list(self._tags_by_file)

    def rename_in_files(self) -> None:
        """Rename the tag in the text and the `tags` property of each file in scope that has it."""
        for path, tags in self._tags_by_file.items():
            if not self._renamed_tags.isdisjoint(tags):
                with self.draft.attempt(path):
                    retag(self.draft, path, self._new_name)

    def follow_in_queries(self) -> None:
        """Rewrite the queries and settings that name the old tag, and warn of those whose results will change."""
        follow_comparisons(
            self.draft, TagRenaming({*self._folded_tags, fold(self.old)}, self._new_name), self.edit_filter
        )

    def list_queries(self) -> None:
        """Warn of each query and setting that names the old tag, without rewriting it."""
        warn_of_uses(self.draft, self._is_old_tag, f"#{self.old}")

    def old_names(self) -> list[OldName]:
        """List the old tag, as the one name to search the vault for once the plan is complete."""
        return [OldName("tag", self.old, self.new)]

    def _is_old_tag(self, use: Use) -> bool:
        """Tell whether a name in a query or a setting is a tag that this rename changes."""
        return use.subject == "tag" and bool(self._new_name(use.text))

    def _new_name(self, tag: str) -> str | None:
        """Return the tag's new name, or None if it is not renamed."""
        return renamed_tag(tag, self.old, self.new, exact=self.rename.exact)
