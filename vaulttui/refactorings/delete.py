"""`delete`."""

from collections.abc import Hashable, Iterator, Sequence
from typing import Annotated, Self, cast

import msgspec

from vaulttui.common.errors import Invalid
from vaulttui.common.paths import name_of
from vaulttui.common.translation import phrase, tr
from vaulttui.edit.draft import Draft
from vaulttui.edit.links.find_links import Links, links_to
from vaulttui.edit.moves.relink import as_text, change_links
from vaulttui.edit.special_files import downloaded
from vaulttui.requests.fields import ExistingFile, Flag, FormContext
from vaulttui.requests.file_choice import Where, chosen_files, refuse_both, titled_choice
from vaulttui.requests.offers import Offer, Option, Question
from vaulttui.requests.refactoring import Refactoring
from vaulttui.requests.request import Request, Turn, titled
from vaulttui.vault.lookup import refuse_offloaded, select_files


class Delete(Refactoring, tag="delete", frozen=True):
    """Delete files, after showing what links to them. History keeps a copy."""

    paths: Annotated[
        tuple[str, ...],
        ExistingFile("Names, or paths from the vault's root.", phrase("Delete what?"), "PATH...", is_subject=True),
    ] = ()
    unlink: Annotated[bool, Flag(phrase("Turn the links to it into text."))] = False
    where: Where = None

    examples = ("Untitled --unlink", "--where 'finding:V5 size:>2MB' --preview")
    label = phrase("Delete…")
    verb = "delete"
    turn = Turn.REMOVE

    def title(self) -> str:
        return tr("Delete {what}", what=titled_choice(self.paths, self.where))

    def stage(self, draft: Draft) -> None:
        paths = self._files(draft)
        links = links_to(draft, paths)
        for path in paths:
            refuse_offloaded(draft, path)
            links.pop(path, None)
        for path in paths:
            draft.delete(path)
        if self.unlink:
            change_links(draft, links, as_text(draft))
        else:
            _report_backlinks(draft, links)

    def _files(self, draft: Draft) -> list[str]:
        refuse_both(self.paths, self.where)
        if self.where is None:
            if not self.paths:
                raise Invalid(tr("No file was named."), tr("Give names or paths, or a search."))
            return draft.selected(select_files(draft, self.paths))
        return downloaded(draft, chosen_files(draft, self.where))

    def group(self) -> Hashable | None:
        if self.where is not None:
            return None
        return Delete, self.unlink

    @classmethod
    def stage_all(cls, draft: Draft, requests: Sequence[Self]) -> None:
        cls(tuple(path for request in requests for path in request.paths), requests[0].unlink).stage(draft)

    @classmethod
    def forms(cls, form: FormContext) -> Iterator[Offer]:
        """For a file that others link to, it asks what becomes of the links."""
        (offer,) = super().forms(form)
        paths = set(form.marked or filter(None, [form.path]))
        count = len({source for path in paths for source in form.model.backlinks(path)} - paths)
        if not count:
            yield offer
            return

        def request(answer: str) -> Request:
            return msgspec.structs.replace(offer.request(), unlink=answer == "text")

        name = name_of(titled(*paths))
        prompt = tr("{count:,} file links to {name}|{count:,} files link to {name}", count=count, name=name)
        options = [
            Option("text", tr("Delete, and make those links plain text")),
            Option("broken", tr("Delete, and leave them broken")),
        ]
        yield msgspec.structs.replace(offer, request=request, questions=[Question(prompt, options.copy)])


def _report_backlinks(draft: Draft, links: Links) -> None:
    places = [
        {"path": source, "line": link.line, "column": link.column}
        for source, references in links.items()
        for link in references
        if link.kind != "mention"
    ]
    draft.report["backlinks"] = [*cast(list[object], draft.report.get("backlinks", [])), *places]
