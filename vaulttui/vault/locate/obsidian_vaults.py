"""Find the vaults that Obsidian has opened on this machine."""

import json
import os
from pathlib import Path

import platformdirs


def known_vaults() -> list[Path]:
    """List the vaults that Obsidian has opened and that still exist, the most recently used first."""
    home = Path.home()
    folders = (
        platformdirs.user_config_path("obsidian", appauthor=False, roaming=True),
        home / "Library/Application Support/obsidian",
        home / ".var/app/md.obsidian.Obsidian/config/obsidian",
        home / "snap/obsidian/current/.config/obsidian",
    )
    last_used: dict[str, float] = {}
    for folder in folders:
        try:
            vaults = json.loads((folder / "obsidian.json").read_bytes())["vaults"].values()
            last_used |= {str(vault["path"]): float(vault.get("ts", 0)) for vault in vaults}
        except (OSError, ValueError, LookupError, TypeError, AttributeError):
            continue
    return [Path(path) for path in sorted(last_used, key=last_used.__getitem__, reverse=True) if os.path.isdir(path)]
