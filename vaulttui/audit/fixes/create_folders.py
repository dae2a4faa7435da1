"""Create the missing folders that queries and settings name."""

from vaulttui.common.translation import tr
from vaulttui.edit.draft import Draft
from vaulttui.edit.moves.new_paths import check_new_path, refuse_taken
from vaulttui.requests.request import Request


class CreateFolders(Request, tag="create-folders", frozen=True):
    folders: tuple[str, ...]

    def title(self) -> str:
        """Word the plan's title: "Create" and the folders' paths."""
        return tr("Create {what}", what=", ".join(f"{folder}/" for folder in self.folders))

    def stage(self, draft: Draft) -> None:
        """Add each empty folder to the draft. One whose path is invalid or taken is reported and skipped."""
        for folder in self.folders:
            with draft.attempt(folder):
                path = check_new_path(draft, folder)
                refuse_taken(draft, path)
                draft.log.new_folders.append(path)
