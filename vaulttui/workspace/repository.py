"""A repository vault: finding it, and recalling where its work stands. It loads no model."""

from pathlib import Path

from vaulttui.profiles.tolvi.recall import Recall, as_context, as_hook_reply, as_text, recall
from vaulttui.profiles.tolvi.settings import default_vault, nearest_repo_vault, required_vault, tolvi_settings

__all__ = ["Recall", "as_context", "as_hook_reply", "as_text", "nearest_repo_vault"]


def repository_vault(given: str | None) -> Path:
    return required_vault(nearest_repo_vault(given))


def vault_to_recall(given: str | None, *, or_default: bool) -> Path | None:
    root = nearest_repo_vault(given)
    if root is None and or_default:
        return default_vault()
    return root


def recalled(root: Path | None, **overrides: object) -> tuple[Recall, int]:
    """With the cap on a hook's context. An override of None leaves the user's setting."""
    settings = tolvi_settings().recall.overridden(**overrides)
    return recall(required_vault(root), settings), settings.max_bytes
