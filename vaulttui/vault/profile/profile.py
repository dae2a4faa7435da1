"""Define what a profile is. Each kind of vault has a package in `profiles/` that extends `Profile`."""

import os
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import ClassVar

from vaulttui.common.paths import name_of
from vaulttui.common.plugins import declared_in, module_names
from vaulttui.syntax.yaml.values import Properties, is_blank, value_of, word
from vaulttui.vault.config.settings import VaultSettings
from vaulttui.vault.profile.layout import FOLDER_INDEX, Layout, date_in_name
from vaulttui.vault.profile.property_fault import PropertyFault

# Gives the properties of each note that has a slug, by path.
NotesWithSlug = Callable[[str], Mapping[str, Properties]]


class Profile:
    """Say what one kind of vault asks of its notes. Override what differs from these defaults."""

    name: ClassVar[str]
    precedence: ClassVar[int]  # Of those that fit a vault, the lowest wins.
    rules: ClassVar[frozenset[str]]  # Beside those that run everywhere.
    rules_for_required_keys: ClassVar = frozenset({"E1", "E2"})  # The `required` setting switches these on.
    marker_files: ClassVar[tuple[str, ...]] = ()  # One of these makes a folder a vault of this kind.
    nested_in: ClassVar[tuple[str, ...]] = ()  # The folders in which a project keeps such a vault.
    watched_folders: ClassVar[tuple[str, ...]] = ()  # `fits` looks at these too.
    layout_type: ClassVar[type[Layout]] = Layout
    has_slugs: ClassVar[bool] = False
    expects_manifest: ClassVar[bool] = False
    lists_notes_in_bases: ClassVar[bool] = False
    takes_any_value: ClassVar[bool] = False  # Its choices for a property are only the usual ones.
    takes_blank_notes: ClassVar[bool] = True  # A note can be made from a link's name alone.

    def __init__(self, root: Path, settings: VaultSettings) -> None:
        self.root = root
        self.layout = self.layout_type(settings.audit.folders)
        self._required = settings.audit.required

    @classmethod
    def fits(cls, root: Path) -> bool:
        """Tell whether a folder is a vault of this kind."""
        return any(os.path.isfile(root / name) for name in cls.marker_files)

    def unusable_files(self) -> dict[str, str]:
        """Map each of the profile's own files that cannot be used to the reason."""
        return {}

    def warnings(self) -> list[str]:
        """List what the profile has to warn of in this vault as a whole. By default, there is nothing."""
        return []

    def exemptions(self, path: str) -> frozenset[str]:
        """Give the codes of the rules that pass over this file."""
        return frozenset()

    # Links

    @staticmethod
    def slug_of(path: str) -> str | None:
        """Give a second name by which a wikilink finds the note, if it has one."""
        return None

    def slug_keys(self, path: str) -> tuple[str, ...]:
        """Give the properties in which this note names notes like itself by their slugs."""
        return ()

    def is_foreign(self, target: str) -> bool:
        """Tell whether a link leads into another vault."""
        return False

    def can_be_orphan(self, path: str) -> bool:
        """Tell whether a note should be reported if nothing links to it. By default, all but `_index.md` are."""
        return name_of(path) != FOLDER_INDEX

    def folder_for_new_notes(self) -> str | None:
        """Give the folder for new notes, or None to leave it to Obsidian's setting."""
        return None

    # Properties

    def missing(self, path: str, properties: Properties) -> list[str]:
        """List the required properties that a note lacks, or has left blank."""
        if self._required is not None:
            return lacking(properties, self._required)
        required = ["created", "tags", "type"]
        if word(properties, "type") in ("note", "decision"):
            required.append("status")
        return lacking(properties, required)

    def with_missing_by_settings(self, missing: list[str], properties: Properties) -> list[str]:
        """Add the keys that the settings require and a note lacks to those that the profile itself found missing."""
        return list(dict.fromkeys(missing + lacking(properties, self._required or ())))

    def faults(self, path: str, properties: Properties, with_slug: NotesWithSlug) -> Iterable[PropertyFault]:
        """Find what is wrong with the properties that a note has."""
        return ()

    def choices(self, key: str, properties: Properties) -> list[str]:
        """List the values that a property may take, or usually does. The list is empty if any will do."""
        usual = {"type": list(self.layout.homes), "status": ["raw", "draft", "evergreen", "archived"]}
        return usual.get(key, [])

    def inferred_type(self, path: str) -> str | None:
        """Guess a note's `type` property from its name's prefix or its folder. Give None if neither tells."""
        return self.layout.inferred_type(path)

    def inferred(self, path: str, properties: Properties, missing: list[str]) -> dict[str, object]:
        """Guess values for a note's `missing` properties from its name, folder and type, where that is possible.

        `created` is None if only the file's history can tell.
        """
        kind = word(properties, "type") or self.inferred_type(path)
        day = date_in_name(path)
        values: dict[str, object] = {}
        if "type" in missing and kind:
            values["type"] = kind
        if "created" in missing:
            values["created"] = str(day) if day else None
        if "tags" in missing:
            values["tags"] = self.layout.inferred_tags(path, kind)
        if "date" in missing and day:
            values["date"] = str(day)
        return values


def lacking(properties: Properties, keys: Iterable[str]) -> list[str]:
    """List those of the keys that have no value, or a blank one."""
    return [key for key in keys if is_blank(value_of(properties, key))]


@cache
def profile_types() -> dict[str, type[Profile]]:
    """Map each profile's name to its class, in the order in which they are tried."""
    found = [kind for name in module_names("profiles") for kind in declared_in(f"profiles.{name}.profile", Profile)]
    return {kind.name: kind for kind in sorted(found, key=lambda kind: kind.precedence)}


def detect_profile(root: Path) -> str:
    """Give the name of the first profile that fits the vault."""
    return next(name for name, kind in profile_types().items() if kind.fits(root))
