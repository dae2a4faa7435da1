"""Hold every note to the vault's own schema."""

from collections.abc import Iterator
from functools import cached_property

from vaulttui.common.errors import VaultError
from vaulttui.common.translation import tr
from vaulttui.profiles.schema.model import SCHEMA_FILE, Schema
from vaulttui.syntax.yaml.values import Properties
from vaulttui.vault.profile.profile import NotesWithSlug, Profile
from vaulttui.vault.profile.property_fault import PropertyFault

_SCHEMA_RULES = frozenset({"E1", "E2", "V4", "E5", "E9"})
_OWN_FILES = ("CLAUDE.md", "log.md", "index.md")


class SchemaProfile(Profile):
    name = "schema"
    precedence = 20
    rules = _SCHEMA_RULES
    marker_files = (SCHEMA_FILE,)

    @cached_property
    def _reading(self) -> Schema | VaultError:
        """Load the vault's schema once. If it cannot be read, return the error rather than raise it."""
        from vaulttui.profiles.schema.reader import load_schema  # 30 ms, and every vault loads this profile.

        try:
            return load_schema(self.root)
        except VaultError as error:
            return error

    @property
    def schema(self) -> Schema | None:
        """Return the vault's schema, or None if it cannot be read."""
        if isinstance(self._reading, VaultError):
            return None
        return self._reading

    def unusable_files(self) -> dict[str, str]:
        """Map the schema document's path to the reason why it cannot be used, if it cannot."""
        if isinstance(self._reading, VaultError):
            return {SCHEMA_FILE: self._reading.message}
        return {}

    def warnings(self) -> list[str]:
        """Warn that notes are not checked against the schema, if it cannot be read."""
        return [
            tr("{reason} Notes are not checked against the schema.", reason=reason)
            for reason in self.unusable_files().values()
        ]

    def exemptions(self, path: str) -> frozenset[str]:
        """Return the codes of the rules that skip this file.

        This profile's rules skip `CLAUDE.md`, `log.md`, `index.md` and all in folders that start with `_`.
        """
        if path in _OWN_FILES or any(folder.startswith("_") for folder in path.split("/")[:-1]):
            return _SCHEMA_RULES
        return frozenset()

    def missing(self, path: str, properties: Properties) -> list[str]:
        """List the properties that the schema or the vault's settings require, and that the note lacks."""
        own = self.schema.missing(properties) if self.schema else []
        return self.with_missing_by_settings(own, properties)

    def faults(self, path: str, properties: Properties, with_slug: NotesWithSlug) -> Iterator[PropertyFault]:
        """Yield a fault for each property that breaks the schema, with the allowed values if it has a fixed set."""
        if not self.schema:
            return
        for violation in self.schema.violations(properties):
            if violation.rule == "enum":
                yield PropertyFault(violation.field, violation.message, tuple(violation.allowed))
            else:
                yield PropertyFault(violation.field, violation.message)

    def choices(self, key: str, properties: Properties) -> list[str]:
        """List the values that the schema allows for a property in a note of this type. It is empty if any will do."""
        if not self.schema:
            return super().choices(key, properties)
        fields = self.schema.fields_for(properties.get("type"))
        return next((field.choices for field in fields if field.name == key), [])

    def inferred_type(self, path: str) -> str | None:
        """Guess a note's type from its path. Return None if the schema has no such type."""
        kind = super().inferred_type(path)
        if self.schema and kind not in self.schema.types:
            return None
        return kind
