"""Run the steps of a rename in order, with the bookkeeping that every kind of name needs."""

from abc import ABC, abstractmethod

from vaulttui.edit.draft import Draft, FileChoice, OldName
from vaulttui.edit.edit_filter import EditFilter
from vaulttui.edit.properties.bulk import warn_of_unparsed_uses
from vaulttui.edit.undo_hints import record_rename
from vaulttui.edit.unread_files import warn_of_unread
from vaulttui.storage.undo_hints import Rename


class RenameSteps(ABC):
    """Carry out one rename. Subclass it for a new kind of name; `stage` calls the steps and keeps the books."""

    def __init__(self, draft: Draft, rename: Rename, where: FileChoice, keep_settings: bool) -> None:
        self.draft, self.rename, self.where = draft, rename, where
        self.old, self.new = rename.old, rename.new
        self.edit_filter = EditFilter(keeps_settings=keep_settings)

    def stage(self) -> None:
        """Stage the rename. If `where` limits it, the old name lives on, so queries are listed and not rewritten."""
        paths = self.prepare()
        if self.where is None:
            record_rename(self.draft, self.rename)
            self.rename_in_files()
            self.follow_in_queries()
            self.draft.log.old_names += self.old_names()
        else:
            self.rename_in_files()
            self.list_queries()
        warn_of_unparsed_uses(self.draft, self.old, paths)
        self.warn_of_unread(paths)

    @abstractmethod
    def prepare(self) -> list[str]:
        """Find where the old name is used, and return the files in scope. Raise if the rename cannot be done."""

    @abstractmethod
    def rename_in_files(self) -> None:
        """Rename the tag, property or value in the frontmatter and the text of the files in scope."""

    @abstractmethod
    def follow_in_queries(self) -> None:
        """Update the queries and settings after a rename in the whole vault."""

    @abstractmethod
    def list_queries(self) -> None:
        """Warn of each query and setting that keeps the old name."""

    @abstractmethod
    def old_names(self) -> list[OldName]:
        """List the spellings to search the vault for, once the plan is complete."""

    def warn_of_unread(self, paths: list[str]) -> None:
        """Name the files that could not be read. Any file may hold a query, so by default this is not just `paths`."""
        warn_of_unread(self.draft)
