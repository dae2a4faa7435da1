"""Full-text search."""

from pathlib import Path

from vaulttui.profiles.tolvi.documents import HIDDEN_STATUSES, check_meta
from vaulttui.profiles.tolvi.settings import is_repo_vault, nearest_repo_vault
from vaulttui.search.fulltext.index import Hit, SearchIndex
from vaulttui.vault.locate.finder import find_vault
from vaulttui.vault.scan.listing import Stamp
from vaulttui.workspace.workspace import Workspace

__all__ = ["HIDDEN_STATUSES", "Hit", "SearchIndex"]


def vault_to_search(given: str | None) -> Path:
    root = nearest_repo_vault(given) or find_vault()
    if is_repo_vault(root):
        check_meta(root)
    return root


def file_stamps(workspace: Workspace) -> dict[str, Stamp]:
    """For `SearchIndex.refresh`, so that it need not scan."""
    with workspace.lock:
        return {path: entry.stamp for path, entry in workspace.model.files.items()}
