"""Create the missing notes that broken links name."""

from collections.abc import Hashable, Sequence
from datetime import date
from typing import Self

from vaulttui.audit.context import AuditContext
from vaulttui.audit.fixes.finding_links import links_at
from vaulttui.audit.fixes.missing_properties import add_missing_properties
from vaulttui.audit.rule import new_context
from vaulttui.common.errors import CannotEdit
from vaulttui.common.paths import is_media, join, stem_of, without_md
from vaulttui.common.translation import tr
from vaulttui.edit.draft import Draft
from vaulttui.edit.links.targets import written_path
from vaulttui.edit.moves.new_paths import check_new_path, refuse_taken
from vaulttui.requests.request import Request, describe_files
from vaulttui.vault.config.accepted_findings import FindingId


class CreateTargets(Request, tag="create-targets", frozen=True):
    """Create the note that each of these broken links names, with the properties that the profile requires."""

    links: tuple[FindingId, ...]
    today: str
    name: str = ""  # If there is one note, as its links spell it.

    def title(self) -> str:
        """Word the plan's title: "Create" and the missing note's name, or how many there are."""
        return tr("Create {what}", what=self.name or describe_files(*{link.key for link in self.links}))

    def stage(self, draft: Draft) -> None:
        """Create in the draft the note that each link names, unless the link works by now."""
        context = new_context(draft.model, date.fromisoformat(self.today))
        for source, links in links_at(draft, self.links).items():
            for link in links:
                if draft.resolver.resolve(link, source).is_broken:
                    with draft.attempt(link.target):
                        self._create(draft, context, source, written_path(link, source))

    def group(self) -> Hashable:
        """Give the key that batches the requests whose new notes get the same creation date."""
        return CreateTargets, self.today

    @classmethod
    def stage_all(cls, draft: Draft, requests: Sequence[Self]) -> None:
        """Create the missing notes of all the requests, as if they were one request."""
        cls(tuple(link for request in requests for link in request.links), requests[0].today).stage(draft)

    def _create(self, draft: Draft, context: AuditContext, source: str, target: str) -> None:
        """Write the note that a link in `source` names, with a heading and any required properties.

        A name with no folder goes where the profile or Obsidian puts new notes.
        """
        if is_media(target) or target.lower().endswith((".canvas", ".base")):
            raise CannotEdit(tr("{target} is not a note, so it cannot be made here.", target=target))
        if "/" not in target:
            folder = context.profile.folder_for_new_notes()
            if folder is None:
                folder = context.obsidian.folder_for_new_note(source)
            target = join(folder, target)
        path = check_new_path(draft, without_md(target.removeprefix("/")) + ".md")
        refuse_taken(draft, path)
        data = f"# {stem_of(path)}\n".encode()
        if not context.rules_for(path).isdisjoint(context.profile.rules_for_required_keys):
            given = {"created": self.today}
            if "draft" in context.profile.choices("status", {}):
                given["status"] = "draft"
            data = add_missing_properties(draft, context.profile, path, data, given)
        draft.write(path, data)
