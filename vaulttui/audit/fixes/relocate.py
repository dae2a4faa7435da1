"""Give a file a new name or a new folder."""

from collections.abc import Hashable, Sequence
from typing import Self

from vaulttui.common.errors import Invalid, VaultError
from vaulttui.common.paths import folder_of, join, name_of
from vaulttui.common.translation import tr
from vaulttui.edit.draft import Draft
from vaulttui.edit.edit_filter import EditFilter
from vaulttui.edit.moves.move import checked_moves, move_files
from vaulttui.requests.request import BatchPhase, Request
from vaulttui.requests.titles import move_title


class Relocate(Request, tag="relocate", frozen=True):
    """Give a file or folder a new name or a new folder. What is not given stays as the earlier steps left it."""

    path: str
    name: str | None = None
    folder: str | None = None
    keep_words: bool | None = None
    batch_phase = BatchPhase.RELOCATE

    def title(self) -> str:
        """Word the plan's title, from the path and its new name or folder."""
        return move_title(self.path, self.name or f"{self.folder}/")

    def stage(self, draft: Draft) -> None:
        """Rename or move the file or folder in the draft, and update the links to it."""
        path = draft.current_path(self.path)
        move_files(draft, [(path, self.destination(path))], edit_filter=self.edit_filter)

    @property
    def edit_filter(self) -> EditFilter:
        """Give the options for updating links: whether they go on showing the words that they show now."""
        return EditFilter(keeps_words=bool(self.keep_words))

    def destination(self, path: str) -> str:
        """Give the new path for the file that is now at `path`."""
        name = self.name or name_of(path)
        if self.folder is None:
            return join(folder_of(path), name)
        return join(self.folder.strip("/"), name)

    def group(self) -> Hashable:
        """Give the key that batches the moves that agree on `keep_words`."""
        return Relocate, self.edit_filter.keeps_words

    @classmethod
    def stage_all(cls, draft: Draft, requests: Sequence[Self]) -> None:
        """Move all the files at once, and update the links in one pass.

        Each move is first tried without its links, which is quick; one that fails is reported and left out. A folder
        among them raises `Invalid`, since it must move by itself.
        """
        paths = {request.path: draft.current_path(request.path) for request in requests}
        goals: dict[str, str] = {}
        refused = []
        go_back = draft.checkpoint()
        for request in requests:
            path = goals.get(paths[request.path], paths[request.path])
            try:
                moved, folders = checked_moves(draft, [(path, request.destination(path))])
            except VaultError as error:
                refused.append((request.title(), error))
                continue
            if folders:  # What is in a folder may have a step of its own.
                raise Invalid(tr("{path} moves by itself.", path=path))
            draft.move(list(moved.items()))
            goals[paths[request.path]] = moved.get(path, path)
        go_back()
        move_files(draft, list(goals.items()), edit_filter=requests[0].edit_filter)
        for title, why in refused:
            draft.leave_alone(title, why)
