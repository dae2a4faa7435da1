"""`move`."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Annotated, Self

from vaulttui.common.errors import Invalid
from vaulttui.common.translation import phrase, tr
from vaulttui.edit.draft import Draft
from vaulttui.edit.moves.move import moved_path, typed_goal
from vaulttui.edit.sections.anchors import rename_anchor
from vaulttui.refactorings._moves import MoveOptions, move_title
from vaulttui.refactorings.move_batch import MoveBatch
from vaulttui.requests.fields import ExistingFile, FormContext, Input, NewName, NewSpelling, exact_name
from vaulttui.requests.file_choice import Where, chosen_files, refuse_both, titled_choice
from vaulttui.requests.offers import Offer, Question
from vaulttui.requests.options import anchor_options
from vaulttui.requests.request import Request
from vaulttui.syntax.file_kinds import has_anchors
from vaulttui.vault.lookup import find_file, find_folder, matching_files


def _lacks_a_name() -> Invalid:
    return Invalid(
        tr("Both the old name and the new one are needed."), tr("Write `move OLD NEW` or `move 'OLD::NEW'`.")
    )


class Move(MoveOptions, tag="move", frozen=True):
    """Rename or move a file, folder, heading, block or view. Links, queries and settings follow.

    NEW without a slash renames in place; with one it is a path from the vault's root; ending in one it is a folder
    to move into.

    With --where, NEW may have fields: {name}, {folder}, {title}, {n} or {n:03}, {modified:%Y}, a property as
    {.status} or {.created:%Y/%m}, and {1} for a group of --match. An attachment also has {note}, {note.folder} and
    {attachments}. |slug and |lower change a field, as in {title|slug}.
    """

    old: Annotated[
        str,
        ExistingFile(
            "A name, a path from the vault's root, or Note#Heading.",
            prompt=phrase("Rename or move what?"),
            is_subject=True,
            or_folder=True,
        ),
    ] = ""
    new: Annotated[str, NewName("A new name, a new path, or a folder that ends in /.", is_argument=True)] = ""
    where: Where = None
    match: Annotated[
        str, Input(phrase("A regular expression to find in each name. Its groups are {1}, {2}…"), metavar="REGEX")
    ] = ""

    examples = (
        "Kiln 'Wood kiln'",
        "Kiln archive/ --preview",
        "'Kiln#Firing' 'Kiln#Slow firing'",
        "--where in:Clippings 'Archive/{.created:%Y}/'",
        "--where is:note --match '^\\d+ (.*)' '{1}'",
    )
    label = phrase("Rename or move…")
    verb = "move"
    menu_rank = -2
    aliases = ("rename",)
    can_edit_a_list = True
    variants = {"batch": MoveBatch}

    def title(self) -> str:
        return move_title(titled_choice([self.old], self.where), self.new)

    def stage(self, draft: Draft) -> None:
        refuse_both([self.old], self.where)
        if self.where is not None:
            self.move(draft, self._pairs_by_pattern(draft, chosen_files(draft, self.where)))
        elif not self.old or not self.new:
            raise _lacks_a_name()
        elif "#" in self.old and not matching_files(draft, self.old) and find_folder(draft, self.old) is None:
            draft.keep_mtime |= self.keep_mtime
            rename_anchor(draft, self.old, self.new, self.reach)
        elif self.match:
            self.move(draft, self._pairs_by_pattern(draft, [find_file(draft, self.old)]))
        else:
            old, is_folder = moved_path(draft, self.old)
            self.move(draft, [(old, typed_goal(draft, old, self.new, is_folder))])

    def _pairs_by_pattern(self, draft: Draft, paths: list[str]) -> list[tuple[str, str]]:
        from vaulttui.edit.moves.bulk import destinations  # Its library is slow to load.

        pairs = []
        for old, new, obstacle in destinations(draft, paths, self.new, self.match):
            if obstacle:
                draft.leave_alone(old, obstacle)
            elif old != new:
                pairs.append((old, new))
        return pairs

    @classmethod
    def from_words(cls, words: Sequence[str], options: Mapping[str, object]) -> Self:
        if "where" in options:
            return super().from_words(words, options)
        if len(words) == 1 and words[0].count("::") == 1:
            words = [name.strip() for name in words[0].split("::")]
        if len(words) < 2 or not all(words):
            raise _lacks_a_name()
        return super().from_words(words, options)

    @classmethod
    def forms(cls, form: FormContext) -> Iterator[Offer]:
        yield from super().forms(form)
        model, path = form.model, form.path
        if not path or not has_anchors(path):
            return

        def renamed(old: str, new: str) -> Request:
            return cls(f"{exact_name(model, path)}#{old}", f"#{new}")

        anchor = Question(tr("Which heading or block?"), lambda: anchor_options(model, path))
        yield Offer(
            "pick", tr("Rename a heading or block…"), renamed, [anchor, NewSpelling("").question(form)], about=path
        )
