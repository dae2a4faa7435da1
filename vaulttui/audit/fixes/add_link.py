"""Link to a note from another."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from typing import Self

from vaulttui.common.errors import CannotEdit
from vaulttui.common.paths import stem_of
from vaulttui.common.text import encode
from vaulttui.common.translation import tr
from vaulttui.edit.draft import Draft
from vaulttui.edit.links.targets import new_link
from vaulttui.requests.request import Request
from vaulttui.syntax.lines import appended, last_line
from vaulttui.syntax.markdown.body import ends_in_open_block
from vaulttui.vault.lookup import find_file, find_note


class AddLink(Request, tag="add-link", frozen=True):
    """End a note with a bullet that links to another."""

    source: str
    target: str

    def title(self) -> str:
        """Word the plan's title: "Link to TARGET from SOURCE"."""
        return tr("Link to {what} from {other}", what=stem_of(self.target), other=stem_of(self.source))

    def stage(self, draft: Draft) -> None:
        """Append a bullet that links to the target to the source note, in the draft."""
        self.stage_all(draft, [self])

    def group(self) -> Hashable:
        """Give the key that batches all requests of this class, so that each note is rewritten once."""
        return AddLink

    @classmethod
    def stage_all(cls, draft: Draft, requests: Sequence[Self]) -> None:
        """Append to each source note a bullet for each of its new links.

        A note that ends inside a code fence or a comment is refused.
        """
        links: defaultdict[str, list[str]] = defaultdict(list)
        for request in requests:
            source, target = find_note(draft, "/" + request.source), find_file(draft, "/" + request.target)
            links[source].append(new_link(draft.resolver, draft.model.conventions.obsidian, source, target))
        for source, added in links.items():
            data = draft.bytes_of(source)
            if ends_in_open_block(data):
                raise CannotEdit(
                    tr("{source} ends inside a code fence or a comment, where a link would be none.", source=source)
                )
            bullets = encode("".join(f"- {link}\n" for link in added))
            ends_in_a_list = last_line(data).lstrip().startswith(b"- ")
            draft.revise(source, appended(data, bullets, blank_line=not ends_in_a_list), "link")
