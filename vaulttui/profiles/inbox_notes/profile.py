"""Hold every note to the inbox, notes and wiki layout."""

import os
from pathlib import Path

from vaulttui.common.paths import is_under
from vaulttui.vault.profile.profile import Profile


class InboxNotesProfile(Profile):
    name = "inbox-notes"
    precedence = 30
    rules = frozenset({"E1", "E2", "E3", "E5", "E6", "E7", "E8", "E9", "E10", "E11", "E12"})
    watched_folders = (".vault-bridge", ".ovm", "inbox", "notes")
    expects_manifest = True
    takes_any_value = True

    @classmethod
    def fits(cls, root: Path) -> bool:
        """Tell whether the folder holds `.vault-bridge` or `.ovm`, or both `inbox` and `notes`."""
        try:
            with os.scandir(root) as entries:  # A listing gives the true letter case on any disk.
                folders = {entry.name for entry in entries if entry.is_dir()}
        except OSError:
            return False
        return ".vault-bridge" in folders or ".ovm" in folders or folders >= {"inbox", "notes"}

    def can_be_orphan(self, path: str) -> bool:
        """Tell whether a note may be reported as an orphan: it is in the notes folder, and is no folder's index."""
        return is_under(path, self.layout.notes) and super().can_be_orphan(path)

    def folder_for_new_notes(self) -> str:
        """Return the layout's notes folder, whatever Obsidian's setting says."""
        return self.layout.notes
