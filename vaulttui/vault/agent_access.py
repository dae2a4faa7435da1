"""Read the notes that are handed to a language model or an agent, and refuse everything else on the disk."""

import os
import stat
from pathlib import Path

import msgspec

from vaulttui.common.errors import Invalid, NotFound, cause_of
from vaulttui.common.translation import tr
from vaulttui.syntax.yaml.frontmatter import YamlError, read_properties
from vaulttui.vault.scan.file_status import is_dataless

MAX_NOTE_BYTES = 32 << 20


class Source(msgspec.Struct):
    """Hold a note as a language model is given it."""

    slug: str
    doc_type: str
    path: str
    status: str
    text: str


def is_inside(root: Path, path: str) -> bool:
    """Tell whether a path lies, once symlinks are followed, in the vault and in none of its dot folders."""
    real, top = os.path.realpath(os.path.join(root, path)), os.path.join(os.path.realpath(root), "")
    names = [*path.replace("\\", "/").split("/"), *real[len(top) :].split(os.sep)]
    return not os.path.isabs(path) and real.startswith(top) and not any(name.startswith(".") for name in names)


def read_note(root: Path, path: str) -> bytes:
    """Read a file for an agent. Refuse one that is hidden, outside the vault, offloaded or too large."""
    file = os.path.join(root, path)
    try:
        if not is_inside(root, path):
            raise Invalid(
                tr("{path} leads outside the vault, or to a hidden file.", path=path),
                tr("Give a note's path in the vault."),
            )
        status = os.stat(file)
        if not stat.S_ISREG(status.st_mode):
            raise Invalid(tr("{path} is not a file.", path=path))
        if is_dataless(status):  # A search or a recall would otherwise download every note.
            raise NotFound(
                tr("{path} is offloaded: it exists, but is not on this disk.", path=path),
                tr("Download it and try again."),
            )
        if status.st_size > MAX_NOTE_BYTES:
            raise Invalid(tr("{path} is larger than the limit of {limit} MiB.", path=path, limit=MAX_NOTE_BYTES >> 20))
        with open(file, "rb") as stream:
            return stream.read()
    except OSError as error:
        raise NotFound(tr("Cannot read {path}: {cause}.", path=path, cause=cause_of(error))) from error
    except ValueError as error:
        raise Invalid(tr("{path!r} is not a path.", path=path)) from error


def properties_of(path: str, data: bytes) -> dict[str, object]:
    """Parse a note's frontmatter, and raise `Invalid` with its path if that is not valid YAML."""
    try:
        return read_properties(data)
    except YamlError as error:
        raise Invalid(tr("{path} has invalid frontmatter ({cause}).", path=path, cause=error)) from error


def text_for_agent(data: bytes) -> str:
    """Decode a note for an agent: with no BOM, with LF line ends, and trimmed."""
    return data.decode("utf-8-sig", "replace").replace("\r\n", "\n").strip()
