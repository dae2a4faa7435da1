"""Declare the refactoring `delete`."""

from collections.abc import Hashable, Iterator, Sequence
from typing import Annotated, Self

import msgspec

from vaulttui.requests.authoring import (
    BatchPhase,
    Draft,
    ExistingFile,
    Flag,
    FormContext,
    Offer,
    Option,
    Question,
    Refactoring,
    Request,
    Where,
    delete_files,
    describe_choice,
    describe_files,
    name_of,
    phrase,
    tr,
)


class Delete(Refactoring, tag="delete", frozen=True):
    """Delete files, after showing what links to them. History keeps a copy."""

    paths: Annotated[
        tuple[str, ...],
        ExistingFile("Names, or paths from the vault's root.", phrase("Delete what?"), "PATH...", is_subject=True),
    ] = ()
    unlink: Annotated[bool, Flag(phrase("Turn the links to it into text."))] = False
    where: Where = None

    examples = ("Untitled --unlink", "--where 'finding:V5 size:>2MB' --preview")
    example_vault = {"Untitled.md": "", "Pot.md": "[[Untitled]]"}
    label = phrase("Delete…")
    verb = "delete"
    batch_phase = BatchPhase.REMOVE

    def title(self) -> str:
        """Word the plan's title, as in "Delete 3 files"."""
        return tr("Delete {what}", what=describe_choice(self.paths, self.where))

    def stage(self, draft: Draft) -> None:
        """Delete the chosen files in the draft. Links to them become text with `unlink`, and are otherwise reported."""
        delete_files(draft, self.paths, self.where, unlink=self.unlink)

    def group(self) -> Hashable | None:
        """Return the key by which a batch joins deletes with the same `unlink`, or None for one that uses `where`."""
        if self.where is not None:
            return None
        return Delete, self.unlink

    @classmethod
    def stage_all(cls, draft: Draft, requests: Sequence[Self]) -> None:
        """Stage several requests of a batch as one delete of all their files."""
        cls(tuple(path for request in requests for path in request.paths), requests[0].unlink).stage(draft)

    @classmethod
    def forms(cls, form: FormContext) -> Iterator[Offer]:
        """Offer the app's form for deleting files. If others link to them, it also asks what becomes of the links."""
        (offer,) = super().forms(form)
        paths = set(form.marked or filter(None, [form.path]))
        count = len({source for path in paths for source in form.model.backlinks(path)} - paths)
        if not count:
            yield offer
            return

        def request(answer: str) -> Request:
            return msgspec.structs.replace(offer.request(), unlink=answer == "text")

        name = name_of(describe_files(*paths))
        prompt = tr("{count:,} file links to {name}|{count:,} files link to {name}", count=count, name=name)
        options = [
            Option("text", tr("Delete, and make those links plain text")),
            Option("broken", tr("Delete, and leave them broken")),
        ]
        yield msgspec.structs.replace(offer, request=request, questions=[Question(prompt, options.copy)])
