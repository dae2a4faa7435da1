"""`add-tag`."""

from typing import Annotated

from vaulttui.common.paths import fold
from vaulttui.common.translation import phrase, tr
from vaulttui.edit.draft import Draft
from vaulttui.edit.properties.bulk import revise_properties
from vaulttui.edit.properties.tags import bare_tag, checked_tag
from vaulttui.requests.fields import ExistingTag, NotesAndFolders
from vaulttui.requests.file_choice import Where, chosen_notes, titled_choice
from vaulttui.requests.refactoring import Refactoring
from vaulttui.syntax.yaml.properties import extend_property
from vaulttui.vault.index.vocabulary import tags_in


class AddTag(Refactoring, tag="add-tag", frozen=True):
    """Add a tag to the `tags` property of some notes, unless they have it already."""

    tag: Annotated[str, ExistingTag("The tag, with or without its #.", or_new=True)]
    paths: NotesAndFolders = ()
    where: Where = None

    examples = ("keep Kiln", "archive --where 'in:Clippings modified:<2025'")
    label = phrase("Add a tag…")
    verb = "tag"

    def title(self) -> str:
        return tr("Add the tag #{tag} to {what}", tag=bare_tag(self.tag), what=titled_choice(self.paths, self.where))

    def stage(self, draft: Draft) -> None:
        tag = checked_tag(self.tag)
        notes = chosen_notes(draft, self.paths, self.where)
        lacking = (path for path in notes if fold(tag) not in map(fold, tags_in(draft.cached_document(path))))
        revise_properties(draft, lacking, lambda data: extend_property(data, "tags", [tag]))
