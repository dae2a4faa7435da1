"""Read Tolvi's `config.yaml`, and find a repository vault in Tolvi's order."""

import os
from pathlib import Path

import msgspec

from vaulttui.common.errors import NoVault, SettingsError
from vaulttui.common.translation import tr
from vaulttui.profiles.tolvi.documents import META_FILE, VAULT_FOLDER
from vaulttui.syntax.yaml.frontmatter import YamlError, load_yaml
from vaulttui.vault.locate.typed_folder import existing_folder


class RecallSettings(msgspec.Struct, frozen=True):
    session_count: int = 3
    decision_count: int = 10
    max_bytes: int = 8000  # 0 is no cap.
    include_patterns: bool = False

    def __post_init__(self) -> None:
        if min(self.session_count, self.decision_count, self.max_bytes) < 0:
            raise ValueError(tr("A count or size cannot be negative"))

    def overridden(self, **given: object) -> "RecallSettings":
        """Copy the settings with the given values in place of their own. A value of None changes nothing."""
        return msgspec.structs.replace(self, **{name: value for name, value in given.items() if value is not None})


class TolviSettings(msgspec.Struct, frozen=True):
    """Hold our part of the file. It is shared with another program, so other keys are ignored."""

    anthropic_api_key: str = ""
    model: str = ""
    default_vault: str = ""
    recall: RecallSettings = RecallSettings()


def settings_file() -> Path:
    """Return the path of Tolvi's settings: `$TOLVI_CONFIG`, or else `tolvi/config.yaml` in the config folder."""
    if named := os.environ.get("TOLVI_CONFIG"):
        return Path(os.path.expanduser(named))
    return Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config", "tolvi", "config.yaml")


def _without_blanks(value: object) -> object:
    """Drop the keys whose value is null from nested mappings, so that their defaults apply."""
    if isinstance(value, dict):
        return {key: _without_blanks(item) for key, item in value.items() if item is not None}
    return value


def tolvi_settings() -> TolviSettings:
    """Read Tolvi's `config.yaml`. Return the defaults if there is none, and raise `SettingsError` if it is wrong."""
    file = settings_file()
    try:
        return msgspec.convert(
            _without_blanks(load_yaml(file.read_text("utf-8-sig"))) or {}, TolviSettings, strict=False
        )
    except (FileNotFoundError, NotADirectoryError):
        return TolviSettings()
    except YamlError as error:
        cause = tr("line {line} is not valid YAML", line=error.line)  # The parser's own words might quote the key.
    except (OSError, ValueError, msgspec.ValidationError) as error:
        cause = str(error)
    raise SettingsError(f"{file}: {cause}.", tr("Correct the file and try again."))


def chosen_key_and_model() -> tuple[str, str]:
    """Give the API key and the model, from a variable or else the file. Each is empty if neither has it."""
    settings = tolvi_settings()
    key = os.environ.get("ANTHROPIC_API_KEY", "").strip() or settings.anthropic_api_key.strip()
    return key, os.environ.get("TOLVI_MODEL") or settings.model


def key_setting() -> str:
    """Word where the API key belongs in the file, for a message."""
    return tr("anthropic_api_key in {file}", file=settings_file())


def is_repo_vault(folder: Path) -> bool:
    """Tell whether a folder is a repository vault, which is one with `.vault-meta.json`."""
    return os.path.exists(folder / META_FILE)


def _vault_at(folder: Path) -> Path | None:
    """Return the folder, or else its `vault/`, if that is a repository vault. Otherwise return None."""
    return next((place.resolve() for place in (folder, folder / VAULT_FOLDER) if is_repo_vault(place)), None)


def _named(path: str, named_by: str) -> Path:
    """Resolve a path that the user gave. A repository's folder stands for the vault in it."""
    folder = existing_folder(path, named_by)
    return _vault_at(folder) or folder


def folders_upward(start: Path | None = None) -> list[Path]:
    """List the folders from `start`, or the working folder, up to home."""
    here, home = (start or Path.cwd()).resolve(), Path.home().resolve()
    folders = [here, *here.parents]
    if home in folders:
        return folders[: folders.index(home) + 1]
    return folders


def nearest_repo_vault(given: str | None = None, start: Path | None = None) -> Path | None:
    """Find the repository vault: at `given`, else at `$TOLVI_VAULT`, else from `start` upward.

    Return None if the search finds none. A folder that is named is returned even if it is no vault.
    """
    if given is not None:
        return _named(given, tr("The command"))
    if named := os.environ.get("TOLVI_VAULT"):
        return _named(named, "TOLVI_VAULT")
    return next(filter(None, map(_vault_at, folders_upward(start))), None)


def default_vault() -> Path | None:
    """Return the folder that `default_vault` names in Tolvi's settings, or None if it is not set."""
    named = tolvi_settings().default_vault
    if not named:
        return None
    return _named(named, tr("default_vault in {file}", file=settings_file()))


def required_vault(root: Path | None) -> Path:
    """Return the vault that was found, or raise `NoVault` with advice if it is None."""
    if root is None:
        raise NoVault(
            tr(
                "No repository vault was found: no {file} or vault/{file} is in this folder or above it.",
                file=META_FILE,
            ),
            tr("Run `vaulttui init`, pass --vault PATH, or set TOLVI_VAULT."),
        )
    return root
