"""`remove-tag`."""

from typing import Annotated

from vaulttui.common.errors import Invalid
from vaulttui.common.paths import fold
from vaulttui.common.translation import phrase, tr
from vaulttui.edit.draft import Draft
from vaulttui.edit.properties.bulk import warn_of_unparsed_uses
from vaulttui.edit.properties.tags import REMOVED, bare_tag, retag
from vaulttui.edit.unread_files import name_unread
from vaulttui.requests.fields import ExistingTag, NotesAndFolders
from vaulttui.requests.file_choice import Where, chosen_files, chosen_notes, refuse_both, titled_choice
from vaulttui.requests.refactoring import Refactoring
from vaulttui.vault.index.vocabulary import tags_in


class RemoveTag(Refactoring, tag="remove-tag", frozen=True):
    """Take a tag out of the properties and the text of some notes. The tags that are nested under it stay."""

    tag: Annotated[str, ExistingTag("The tag, with or without its #.")]
    paths: NotesAndFolders = ()
    where: Where = None

    examples = ("draft Kiln", "todo --where 'in:Archive'")
    label = phrase("Remove a tag…")
    verb = "tag"

    def title(self) -> str:
        what = titled_choice(self.paths, self.where)
        return tr("Remove the tag #{tag} from {what}", tag=bare_tag(self.tag), what=what)

    def stage(self, draft: Draft) -> None:
        tag = bare_tag(self.tag)
        if not tag:
            raise Invalid(tr("{text} cannot be a tag.", text=repr(self.tag)))
        paths = self._files(draft)
        tagged = [path for path in paths if fold(tag) in map(fold, tags_in(draft.cached_document(path)))]
        for path in tagged:
            with draft.attempt(path):
                retag(draft, path, self._removed)
        if not tagged:
            draft.warn(tr("None of these files has the tag #{tag}.", tag=tag))
        warn_of_unparsed_uses(draft, tag, paths)
        name_unread(draft, paths)

    def _files(self, draft: Draft) -> list[str]:
        """A search may select canvases, whose cards have tags too."""
        refuse_both(self.paths, self.where)
        if self.where is None:
            return chosen_notes(draft, self.paths, None)
        return chosen_files(draft, self.where)

    def _removed(self, name: str) -> str | None:
        return REMOVED if fold(name) == fold(bare_tag(self.tag)) else None
