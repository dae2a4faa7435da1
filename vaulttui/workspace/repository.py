"""Find a repository vault, and recall where its work stands. It loads no model, since it runs as a hook."""

from pathlib import Path
from typing import ClassVar, Self

from vaulttui.profiles.tolvi import documents
from vaulttui.profiles.tolvi.recall import Recall, recall
from vaulttui.profiles.tolvi.settings import (
    default_vault,
    is_repo_vault,
    nearest_repo_vault,
    required_vault,
    tolvi_settings,
)


class RepositoryVault:
    """Stand for a Tolvi vault of decisions, sessions and patterns, kept beside code."""

    FOLDERS: ClassVar = documents.FOLDERS  # By the type of document.
    META_FILE: ClassVar = documents.META_FILE
    STATUSES: ClassVar = documents.STATUSES
    HIDDEN_STATUSES: ClassVar = documents.HIDDEN_STATUSES

    def __init__(self, root: Path) -> None:
        self.root = root

    @classmethod
    def nearest(cls, given: str | None = None, *, or_default: bool = False) -> Self | None:
        """Find the vault at `given`, or else around the working folder. `or_default` falls back on the setting."""
        root = nearest_repo_vault(given)
        if root is None and or_default:
            root = default_vault()
        return cls(root) if root else None

    @classmethod
    def find(cls, given: str | None = None, *, or_default: bool = False) -> Self:
        """Find the vault at `given`, or else around the working folder, and raise `NoVault` if there is none.

        `or_default` falls back on the `default_vault` setting.
        """
        found = cls.nearest(given, or_default=or_default)
        return cls(required_vault(found.root if found else None))

    @property
    def exists(self) -> bool:
        """Tell whether the folder really is a repository vault, with `.vault-meta.json`."""
        return is_repo_vault(self.root)

    def recall(self, **overrides: object) -> Recall:
        """Gather the latest sessions and decisions. An override of None leaves the user's setting."""
        return recall(self.root, tolvi_settings().recall.overridden(**overrides))
