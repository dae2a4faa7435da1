"""Store what the app keeps for the user between runs, outside any vault. Unlike the cache, it cannot be made again."""

import json
import os
from pathlib import Path
from typing import TypeVar

import msgspec
import platformdirs

Stored = TypeVar("Stored", bound=msgspec.Struct)


def state_folder() -> Path:
    """Give the folder, outside any vault, where the app keeps this user's state between runs. It may not exist."""
    return platformdirs.user_state_path("vaulttui", appauthor=False)


def read_state(file: Path, shape: type[Stored]) -> Stored:
    """Read and validate a JSON file of state. Raise OSError or ValueError if that fails."""
    try:
        return msgspec.convert(json.loads(file.read_bytes()), shape)
    except (RecursionError, msgspec.ValidationError) as error:
        raise ValueError(str(error)) from error


def write_state(file: Path, value: msgspec.Struct) -> None:
    """Write a JSON file of state, whole or not at all. Raise OSError if that fails."""
    data = json.dumps(msgspec.to_builtins(value)).encode()  # msgspec's own JSON refuses a name that is not UTF-8.
    file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    partial = file.with_suffix(f".{os.getpid()}.part")
    try:
        with partial.open("wb") as stream:
            stream.write(data)
            stream.flush()
            os.fsync(stream.fileno())
        partial.replace(file)
    finally:
        partial.unlink(missing_ok=True)
