"""Hold every document to the Tolvi format."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from vaulttui.common.translation import phrase, tr
from vaulttui.profiles.tolvi import documents
from vaulttui.syntax.yaml.values import Properties
from vaulttui.vault.config.settings import Folders, VaultSettings
from vaulttui.vault.profile.layout import Layout
from vaulttui.vault.profile.profile import NotesWithSlug, Profile
from vaulttui.vault.profile.property_fault import PropertyFault, Remedy

_COUNTERPARTS = {"supersedes": "superseded_by", "superseded_by": "supersedes"}


class TolviLayout(Layout):
    naming_fault = phrase("Its name does not fit its folder")

    def __init__(self, folders: Folders) -> None:
        super().__init__(folders)
        self.folders = list(documents.FOLDERS.values())
        self.homes = documents.FOLDERS

    def is_outside(self, path: str) -> bool:
        """Tell whether a file is anything but a note directly in `decisions/`, `sessions/` or `patterns/`."""
        return documents.type_of(path) is None

    def home_of(self, properties: Properties) -> None:
        """Name no folder as the one where a note belongs, whatever its properties."""
        return None  # noqa: RET501

    def misplaced_type(self, path: str, properties: Properties, *, is_complete: bool) -> str | None:
        """Return the type that a document's tags claim, if they claim another folder's and not its own."""
        return documents.misplaced_type(path, properties)

    def is_misnamed(self, path: str) -> bool:
        """Tell whether a document's name lacks the date or the slug that its folder asks for."""
        return not documents.name_fits(path)

    def suggested_name(self, path: str, properties: Properties) -> str | None:
        """Suggest a file name that fits the document's folder, or None if a date or a slug is lacking."""
        return documents.suggested_name(path, properties)

    def inferred_type(self, path: str) -> str | None:
        """Return `decision`, `session` or `pattern` by the file's folder, or None for any other file."""
        return documents.type_of(path)

    def words_in(self, path: str) -> list[str]:
        """Return no words, since a Tolvi file's path suggests no tags."""
        return []


class TolviProfile(Profile):
    name = "tolvi"
    precedence = 10
    rules = frozenset({"E1", "E2", "E3", "E10", "E11"})
    marker_files = (documents.META_FILE,)
    nested_in = (documents.VAULT_FOLDER,)
    layout_type = TolviLayout
    has_slugs = True
    takes_blank_notes = False
    slug_of = staticmethod(documents.slug_of)

    def __init__(self, root: Path, settings: VaultSettings) -> None:
        super().__init__(root, settings)
        self._meta_faults: list[str] = []
        if self.fits(root):
            self._meta_faults = documents.meta_faults(documents.check_meta(root))

    def warnings(self) -> list[str]:
        """Warn of each wrong or missing value in `.vault-meta.json`."""
        return [tr("In {file}, {fault}.", file=documents.META_FILE, fault=fault) for fault in self._meta_faults]

    def slug_keys(self, path: str) -> tuple[str, ...]:
        """List the properties that name another document by slug: a decision's `supersedes` and `superseded_by`."""
        if documents.type_of(path) != "decision":
            return ()
        return tuple(_COUNTERPARTS)

    def is_foreign(self, target: str) -> bool:
        """Tell whether a link's target is `repo:slug`, in another vault."""
        return documents.is_foreign(target)

    def missing(self, path: str, properties: Properties) -> list[str]:
        """List the properties that the Tolvi format or the vault's settings require, and that the note lacks."""
        return self.with_missing_by_settings(documents.missing(path, properties), properties)

    def faults(self, path: str, properties: Properties, with_slug: NotesWithSlug) -> Iterator[PropertyFault]:
        """Yield what is wrong with a document's properties.

        For a decision, check too that its status, `supersedes` and `superseded_by` agree with each other and with the
        decisions named.
        """
        violations = documents.violations(path, properties)
        for fault in violations:
            if fault.field in ("status", "date"):
                yield fault
            else:
                yield fault._replace(allowed=())  # An unknown key's are keys, and no values to choose from.
        if documents.type_of(path) != "decision":
            return
        if not any(fault.field == "superseded_by" for fault in violations):
            yield from _status_against_successor(properties)
        for key in _COUNTERPARTS:
            slug = properties.get(key)
            if isinstance(slug, str) and documents.is_slug_value(slug):
                yield from _one_sided(path, key, slug, with_slug(slug))

    def choices(self, key: str, properties: Properties) -> list[str]:
        """List the statuses for the key `status`. No other property has a fixed set of values."""
        return list(documents.STATUSES) if key == "status" else []


def _status_against_successor(properties: Properties) -> Iterator[PropertyFault]:
    """Yield a fault if `status` and `superseded_by` contradict each other."""
    status, successor = properties.get("status"), properties.get("superseded_by")
    if status == "superseded" and successor is None:
        yield PropertyFault(
            "superseded_by", tr("`status` is superseded, so `superseded_by` must name the newer decision")
        )
    elif status in documents.SHOWN_STATUSES and successor is not None:
        reason = tr(
            "`status` is {status}, though `superseded_by` names {successor}", status=status, successor=successor
        )
        yield PropertyFault("status", reason, ("superseded",))


def _one_sided(path: str, key: str, slug: str, named: Mapping[str, Properties]) -> Iterator[PropertyFault]:
    """Yield a fault if the decision that `key` names does not name this one in return."""
    own, counterpart = documents.slug_of(path), _COUNTERPARTS[key]
    others = {other: properties for other, properties in named.items() if documents.type_of(other) == "decision"}
    if not others:
        yield PropertyFault(key, tr("`{key}` names {slug}, which no decision has as its slug", key=key, slug=slug))
    elif all(properties.get(counterpart) != own for properties in others.values()):
        reason = tr(
            "`{key}` names {slug}, whose `{counterpart}` is not {own}",
            key=key,
            slug=slug,
            counterpart=counterpart,
            own=own,
        )
        yield PropertyFault(key, reason, remedy=Remedy(min(others), counterpart, own))
