"""A finding, and the table of rules."""

import hashlib
from typing import Literal, NamedTuple

import msgspec

from vaulttui.text import encode

Priority = Literal["P0", "P1", "P2"]
PRIORITIES: tuple[Priority, ...] = ("P0", "P1", "P2")


class Rule(NamedTuple):
    error_type: str
    severity: str
    priority: Priority


# In report order: by priority, then severity, then code.
RULES = {
    "E1": Rule("missing_frontmatter", "Critical", "P0"),
    "E2": Rule("missing_required_fields", "Critical", "P0"),
    "E4": Rule("broken_wikilink", "Critical", "P0"),
    "V1": Rule("invalid_frontmatter", "Critical", "P0"),
    "E3": Rule("filename_convention_violation", "Warning", "P0"),
    "E6": Rule("stale_inbox", "Warning", "P1"),
    "E7": Rule("stale_draft", "Warning", "P1"),
    "E10": Rule("misplaced_file", "Warning", "P1"),
    "E11": Rule("unstructured_path", "Warning", "P1"),
    "E12": Rule("wiki_stale", "Warning", "P1"),
    "V2": Rule("broken_anchor", "Warning", "P1"),
    "V3": Rule("ambiguous_link", "Warning", "P1"),
    "V4": Rule("schema_violation", "Warning", "P1"),
    "V6": Rule("sync_conflict", "Warning", "P1"),
    "V7": Rule("unportable_name", "Warning", "P1"),
    "V10": Rule("unreadable_file", "Warning", "P1"),
    "E5": Rule("orphan_note", "Warning", "P2"),
    "E9": Rule("tag_vocabulary_inconsistency", "Warning", "P2"),
    "E8": Rule("promotion_candidate", "Info", "P2"),
    "V5": Rule("unused_attachment", "Info", "P2"),
    "V8": Rule("empty_note", "Info", "P2"),
    "V9": Rule("duplicate_note", "Info", "P2"),
}
RANK = {code: rank for rank, code in enumerate(RULES)}

# What a finding is, apart from where in its note it stands: code, path, key and nth.
Identity = tuple[str, str, str, int]


class Finding(msgspec.Struct, gc=False):
    code: str
    path: str  # Empty for a finding about the whole vault.
    message: str  # Its key in the catalogue.
    fields: dict[str, object] = {}  # For the message, and for JSON.
    key: str = ""  # What tells it from the file's other findings of this rule.
    cause: str = ""  # Findings with one cause take one decision.
    line: int | None = None
    column: int | None = None
    nth: int = 0  # Among those with the same key.

    @property
    def identity(self) -> Identity:
        return self.code, self.path, self.key, self.nth

    @property
    def id(self) -> str:
        return hashlib.sha256(encode(f"{self.code}\0{self.path}\0{self.key}\0{self.nth}")).hexdigest()[:16]

    @property
    def priority(self) -> Priority:
        return RULES[self.code].priority

    @property
    def order(self) -> tuple[int, str, int, int, str]:
        return RANK[self.code], self.path, self.line or 0, self.column or 0, self.key

    @property
    def is_auto_fixable(self) -> bool:
        return bool(self.fields.get("inferable"))

    def text(self, field: str) -> str:
        value = self.fields.get(field)
        return "" if value is None else str(value)

    def texts(self, field: str) -> list[str]:
        value = self.fields.get(field)
        return [str(item) for item in value] if isinstance(value, list | tuple) else []
