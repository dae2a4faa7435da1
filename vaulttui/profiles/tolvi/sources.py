"""Offer a repository vault's documents as the sources of an answer."""

from collections.abc import Collection
from pathlib import Path

from vaulttui.common.errors import Invalid
from vaulttui.common.paths import stem_of
from vaulttui.common.translation import phrase, tr
from vaulttui.profiles.tolvi import documents
from vaulttui.syntax.yaml.values import word
from vaulttui.vault.agent_access import Source, properties_of, text_for_agent


class RepositorySources:
    default_statuses: Collection[str] = documents.SHOWN_STATUSES

    def __init__(self, root: Path) -> None:
        documents.check_meta(root)
        self.root = root

    def check_filters(self, statuses: Collection[str], types: Collection[str]) -> None:
        """Raise `Invalid` if a status or a document type to filter by is not one of Tolvi's."""
        faults = _unknown(phrase("{names} is not a status (choose from {allowed})"), statuses, documents.STATUSES)
        faults += _unknown(phrase("{names} is not a type (choose from {allowed})"), types, documents.FOLDERS)
        if faults:
            raise Invalid("; ".join(faults) + ".")

    def paths(self) -> list[str]:
        """List the paths of all decisions, sessions and patterns."""
        return [path for doc_type in documents.FOLDERS for path in documents.document_paths(self.root, doc_type)]

    def source(self, path: str, data: bytes) -> Source:
        """Turn a document into a source for `ask`. Raise `Invalid` if a property is missing or seriously wrong."""
        properties = properties_of(path, data)
        properties["status"] = word(properties, "status")
        faults = [tr("`{key}` is missing", key=key) for key in documents.missing(path, properties)]
        faults += [fault.reason for fault in documents.serious_violations(path, properties)]
        if faults:
            raise Invalid(tr("{path} is invalid: {faults}.", path=path, faults="; ".join(faults)))
        slug = documents.slug_of(path) or stem_of(path)
        return Source(slug, documents.type_of(path) or "", path, documents.status_of(properties), text_for_agent(data))

    def is_cited_by_stem(self, source: Source) -> bool:
        """Tell whether a citation may use the file's name. A pattern's is its slug, which a decision may share."""
        return source.doc_type != "pattern"

    def is_foreign(self, target: str) -> bool:
        """Tell whether a cited name is `repo:slug`, in another vault."""
        return documents.is_foreign(target)


def _unknown(refusal: str, given: Collection[str], allowed: Collection[str]) -> list[str]:
    """Return the message `refusal`, in a list, if any given value is not allowed. Otherwise the list is empty."""
    unknown = sorted(set(given) - set(allowed))
    if not unknown:
        return []
    return [tr(refusal, names=", ".join(unknown), allowed=", ".join(allowed))]
