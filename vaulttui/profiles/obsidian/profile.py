"""Define the profile of any vault that no other profile fits."""

from pathlib import Path

from vaulttui.vault.profile.profile import Profile


class ObsidianProfile(Profile):
    name = "obsidian"
    precedence = 100
    rules = frozenset({"E5", "E9"})
    lists_notes_in_bases = True

    @classmethod
    def fits(cls, root: Path) -> bool:
        """Accept any folder, since this profile is the one tried last."""
        return True
