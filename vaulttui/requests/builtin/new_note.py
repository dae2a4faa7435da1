"""Create a note in a vault that has no schema."""

from vaulttui.common.errors import Invalid
from vaulttui.common.paths import join, stem_of, without_md
from vaulttui.common.text import encode
from vaulttui.common.translation import tr
from vaulttui.edit.draft import Draft
from vaulttui.edit.moves.new_paths import check_new_path, refuse_taken
from vaulttui.requests.request import Request
from vaulttui.syntax.yaml.edit.properties import set_property


class NewNote(Request, tag="new-note", frozen=True):
    """Create a note. A name with no slash goes to the folder of its type, or to Obsidian's folder for new notes."""

    name: str
    body: str
    tags: list[str]
    properties: dict[str, str]
    today: str

    def title(self) -> str:
        """Word the plan's title, as in "Create Kiln"."""
        return tr("Create {what}", what=self.name)

    def stage(self, draft: Draft) -> None:
        """Create the note in the draft, with its properties and tags. Raise if its path is invalid or taken."""
        if not self.name:
            raise Invalid(tr("The note needs a name."))
        conventions = draft.model.conventions
        kind = self.properties.get("type")
        folder = conventions.profile.layout.homes.get(kind or "") or conventions.obsidian.folder_for_new_note("")
        if "/" in self.name:
            path = self.name.removeprefix("/")
        else:
            path = join(folder, self.name)
        path = check_new_path(draft, without_md(path) + ".md")
        refuse_taken(draft, path)
        if namesakes := draft.resolver.fitting(stem_of(path)):
            draft.warn(tr("{path} has the same name, so links to it may become ambiguous.", path=namesakes[0]))
        data = encode((self.body.strip("\n") or f"# {stem_of(path)}") + "\n")
        properties: dict[str, object] = dict(self.properties)
        if kind:
            properties |= {"created": self.today, "tags": [kind]}
        if self.tags:
            properties["tags"] = self.tags
        for key, value in properties.items():
            data = set_property(data, key, value)
        draft.write(path, data)
