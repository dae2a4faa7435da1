"""Read the documents that a question is asked of, and find which of them an answer cites."""

import re
from collections import Counter
from collections.abc import Callable, Collection
from pathlib import Path
from typing import Protocol

import msgspec

from vaulttui.common.errors import VaultError
from vaulttui.common.paths import fold, stem_of, without_md
from vaulttui.common.translation import tr
from vaulttui.profiles.tolvi.settings import is_repo_vault
from vaulttui.profiles.tolvi.sources import RepositorySources
from vaulttui.syntax.file_kinds import is_note
from vaulttui.syntax.yaml.values import word
from vaulttui.vault.agent_access import Source, properties_of, read_note, text_for_agent
from vaulttui.vault.scan.listing import scan

EVERY_STATUS = {"any", "all"}

# Models put citations in backticks too, so code counts. A shell's `[[ -f x ]]` starts with a space, and does not.
_CITATION = re.compile(r"\[\[([^\s\[\]|#][^\[\]|#\n]*+)[^\[\]\n]*+\]\]")


class Citation(msgspec.Struct, frozen=True):
    slug: str
    doc_type: str
    path: str
    status: str


class VaultSources(Protocol):
    """Say what one kind of vault gives a model to read."""

    root: Path
    default_statuses: Collection[str]

    def check_filters(self, statuses: Collection[str], types: Collection[str]) -> None:
        """Raise `Invalid` for a status or a type that no document can have."""

    def paths(self) -> list[str]:
        """List the paths of the files that may be sent to the model as documents."""

    def source(self, path: str, data: bytes) -> Source:
        """Make a document of a file, or raise a `VaultError` if it is not to be sent."""

    def is_cited_by_stem(self, source: Source) -> bool:
        """Tell whether a citation may use the file's name in place of the slug."""

    def is_foreign(self, target: str) -> bool:
        """Tell whether a link leads into another vault."""


class NoteSources:
    """Give every note of a vault with no format of its own. The filters read the `status` and `type` properties."""

    default_statuses: Collection[str] = EVERY_STATUS

    def __init__(self, root: Path) -> None:
        self.root = root

    def check_filters(self, statuses: Collection[str], types: Collection[str]) -> None:
        """Accept any status and type to filter by, since a plain vault has no fixed list of them."""

    def paths(self) -> list[str]:
        """Scan the vault, and list the paths of all its notes in order."""
        return sorted(filter(is_note, scan(self.root).files))

    def source(self, path: str, data: bytes) -> Source:
        """Make the document that the model reads from a note's bytes. Its file's name is the slug to cite it by."""
        properties = properties_of(path, data)
        note_type = word(properties, "type") or "note"
        return Source(stem_of(path), note_type, path, word(properties, "status"), text_for_agent(data))

    def is_cited_by_stem(self, source: Source) -> bool:
        """Return True: an answer may cite any note by its file's name."""
        return True

    def is_foreign(self, target: str) -> bool:
        """Return False: in a plain vault, no citation is taken to lead into another vault."""
        return False


def sources_of(root: Path) -> VaultSources:
    """Choose how to read a vault's documents for a question: as a repository vault's, or as plain notes."""
    if is_repo_vault(root):
        return RepositorySources(root)
    return NoteSources(root)


def read_sources(
    vault: VaultSources, statuses: Collection[str], excluded_types: Collection[str], warn: Callable[[str], None]
) -> list[Source]:
    """Read the documents that pass the filters. With no `statuses`, take those that the vault shows by default."""
    vault.check_filters(set(statuses) - EVERY_STATUS, excluded_types)
    sources = [source for source in _read_all(vault, warn) if source.doc_type not in excluded_types]
    statuses = statuses or vault.default_statuses
    if EVERY_STATUS.intersection(statuses):
        return sources
    return [source for source in sources if source.status in statuses]


def _read_all(vault: VaultSources, warn: Callable[[str], None]) -> list[Source]:
    """Read every document, warning of those skipped. Where slugs clash, the paths stand in for them."""
    sources = []
    for path in vault.paths():
        try:
            sources.append(vault.source(path, read_note(vault.root, path)))
        except VaultError as error:
            warn(tr("Skipped: {message}", message=error.message))
    uses = Counter(fold(source.slug) for source in sources)
    for source in sources:
        if uses[fold(source.slug)] > 1:
            source.slug = without_md(source.path)
    return sources


def citations_in(answer: str, sent: list[Source], vault: VaultSources) -> tuple[list[Citation], list[str]]:
    """List an answer's citations of documents that were sent, and the other names cited, each once and in order."""
    by_name: dict[str, Source] = {}
    stems = Counter(fold(stem_of(source.path)) for source in sent)
    for source in sent:
        by_name[fold(source.slug)] = by_name[fold(without_md(source.path))] = source
        stem = fold(stem_of(source.path))
        if stems[stem] == 1 and vault.is_cited_by_stem(source):
            by_name.setdefault(stem, source)
    verified: dict[str, Citation] = {}
    unverified: dict[str, str] = {}
    for target in _CITATION.findall(answer):
        name = target.rstrip("\\ ")
        if cited := by_name.get(fold(without_md(name))):
            verified[cited.path] = Citation(cited.slug, cited.doc_type, cited.path, cited.status)
        elif not vault.is_foreign(name):
            unverified.setdefault(fold(name), name)
    return list(verified.values()), list(unverified.values())
