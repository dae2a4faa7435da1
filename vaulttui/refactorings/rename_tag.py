"""`rename-tag`."""

from typing import Annotated

from vaulttui.common.errors import Invalid, NotFound
from vaulttui.common.paths import fold
from vaulttui.common.text import nearest
from vaulttui.common.translation import phrase, tr
from vaulttui.edit.draft import Draft, OldName
from vaulttui.edit.edit_filter import Reach
from vaulttui.edit.properties.bulk import unparsed_uses_hint, warn_of_unparsed_uses
from vaulttui.edit.properties.tags import bare_tag, checked_tag, retag
from vaulttui.edit.queries.comparisons import follow_comparisons
from vaulttui.edit.queries.rewrite import files_using, list_uses
from vaulttui.edit.queries.tag_names import TagRenaming, renamed_tag
from vaulttui.edit.undo_hints import record_rename
from vaulttui.edit.unread_files import warn_of_unread
from vaulttui.requests.fields import ExistingTag, Flag, KeepSettings, NewSpelling
from vaulttui.requests.file_choice import Where, chosen_or_all, limited_title
from vaulttui.requests.refactoring import Refactoring
from vaulttui.storage.undo_hints import Rename
from vaulttui.syntax.document import Use
from vaulttui.vault.index.vocabulary import tags_in


class RenameTag(Refactoring, tag="rename-tag", frozen=True):
    """Rename a tag and those nested under it, in properties, text, queries and settings."""

    old: Annotated[str, ExistingTag("The tag, with or without its #.", prompt=phrase("Which tag?"))]
    new: Annotated[str, NewSpelling("Its new name. If that tag exists, the two become one.")]
    exact: Annotated[bool, Flag(phrase("Leave the tags that are nested under it."))] = False
    keep_settings: KeepSettings = False
    where: Where = None
    examples = ("glazes glaze",)
    label = phrase("Rename a tag…")

    def title(self) -> str:
        title = tr("Rename the tag #{what} to #{other}", what=bare_tag(self.old), other=bare_tag(self.new))
        return limited_title(title, self.where)

    def stage(self, draft: Draft) -> None:
        old, new = bare_tag(self.old), checked_tag(self.new)
        if old == new:
            raise Invalid(tr("The tag is already named {new}.", new=new), tr("Give another name."))
        used = {path: tags_in(draft.cached_document(path)) for path in chosen_or_all(draft, self.where)}
        names = {name for tags in used.values() for name in tags}
        renamed = {name for name in names if self._renamed(name)}
        is_queried = files_using(draft, self._is_meant_by)
        if not renamed and (not is_queried or self.where is not None):
            hint = unparsed_uses_hint(draft, old) or nearest(old, sorted(set(map(fold, names)))).strip()
            raise NotFound(tr("No note has the tag #{tag}.", tag=old), hint)
        if fold(new) != fold(old) and fold(new) in map(fold, names):
            draft.warn(tr("#{tag} is in use already, so the two become one.", tag=new))
        if self.where is None:
            record_rename(draft, Rename("tag", old, new, exact=self.exact))
        for path, tags in used.items():
            if not renamed.isdisjoint(tags):
                with draft.attempt(path):
                    retag(draft, path, self._renamed)
        if self.where is None:
            renaming = TagRenaming({*map(fold, names), fold(old)}, self._renamed)
            follow_comparisons(draft, renaming, Reach(keeps_settings=self.keep_settings))
            draft.log.old_names.append(OldName("tag", old, new))
        else:
            list_uses(draft, self._is_meant_by, f"#{old}")
        warn_of_unparsed_uses(draft, old, used)
        warn_of_unread(draft)

    def _is_meant_by(self, use: Use) -> bool:
        return use.subject == "tag" and bool(self._renamed(use.text))

    def _renamed(self, name: str) -> str | None:
        """None for a tag that is not concerned."""
        return renamed_tag(name, bare_tag(self.old), bare_tag(self.new), exact=self.exact)
