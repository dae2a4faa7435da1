"""Cache an audit's result, and reuse it for as long as nothing that it depends on has changed."""

import hashlib
import sys
from collections.abc import Collection
from datetime import date
from functools import cache
from itertools import chain
from pathlib import Path
from typing import Any

import msgspec

from vaulttui.audit.finding import Detail, Finding
from vaulttui.audit.rule import rule_type
from vaulttui.audit.runner import Audit
from vaulttui.common.text import encode
from vaulttui.common.translation import current_language
from vaulttui.vault.config.accepted_findings import FindingId
from vaulttui.vault.profile.conventions import convention_contents
from vaulttui.vault.profile.manifest import Manifest
from vaulttui.vault.profile.profile import detect_profile
from vaulttui.vault.scan.cache import read_parts, split_into_batches, write_parts
from vaulttui.vault.scan.listing import Listing, is_settled

_FILE = "result"
_MADE_BY = ("common", "syntax", "vault", "audit", "profiles")


class AuditResult(msgspec.Struct):
    """Hold all that a report needs from an audit."""

    profile: str
    notes: int
    manifest: Manifest | None
    warnings: list[str]
    findings: list[Finding]
    elaborated: frozenset[str] = frozenset()  # The rules whose findings have their whole detail already.
    unwritten: frozenset[str] | None = None  # The targets that are not written yet, if they were worked out.

    def with_full_details(self, audit: Audit, codes: Collection[str]) -> "AuditResult":
        """Copy the result with the slow details of these rules' findings filled in, so that a report needs no model."""
        findings = list(self.findings)
        for index, finding in enumerate(findings):
            if finding.code in codes:
                findings[index] = msgspec.structs.replace(finding, detail=audit.full_detail(finding))
        return msgspec.structs.replace(self, findings=findings, elaborated=frozenset(codes))


class _StoredFinding(msgspec.Struct, array_like=True, gc=False):
    identity: FindingId
    cause: str
    line: int | None
    column: int | None
    detail_type: str
    detail: msgspec.Raw


class _StoredResult(msgspec.Struct):
    inputs: bytes
    profile: str
    notes: int
    manifest: Manifest | None
    warnings: list[str]
    findings: list[_StoredFinding]
    elaborated: frozenset[str]
    unwritten: frozenset[str] | None


def inputs_of(root: Path, profile: str | None, listing: Listing) -> bytes:
    """Hash all that an audit's findings depend on, as the key of its cached result.

    It is empty if a file is too new for its size and time to be trusted.
    """
    if not all(is_settled(stamp, listing.taken_ns) for stamp in listing.files.values()):
        return b""
    rest = profile, date.today(), detect_profile(root), convention_contents(root), listing.closed_folders
    digest = hashlib.sha256(ascii(rest).encode())
    digest.update(current_language().encode())  # Warnings, and the reasons that a profile gives, are worded already.
    digest.update(encode("\0".join(listing.files)))
    digest.update(encode("\0".join(listing.folders)))  # A query may name an empty one.
    digest.update(msgspec.json.encode(list(listing.files.values())))
    return digest.digest()


def recall_result(root: Path, inputs: bytes) -> AuditResult | None:
    """Read the cached audit result, if it was made from the same `inputs`, the hash that `inputs_of` gives."""
    if not inputs:
        return None
    parts = read_parts(root, _FILE, _StoredResult, _MADE_BY)
    try:
        first = next(parts, None)
        if not first or first.inputs != inputs:
            return None
        findings = [_from_stored(finding) for part in chain([first], parts) for finding in part.findings]
    except msgspec.DecodeError:
        return None
    return AuditResult(
        first.profile, first.notes, first.manifest, first.warnings, findings, first.elaborated, first.unwritten
    )


def remember_result(root: Path, inputs: bytes, result: AuditResult) -> None:
    """Write an audit's result to the vault's cache, under `inputs`, the hash that `inputs_of` gives."""

    def part(findings: list[Finding]) -> _StoredResult:
        """Make one record of the cache file: the result, with only this batch of its findings."""
        fields: dict[str, Any] = msgspec.structs.asdict(result) | {"findings": list(map(_to_stored, findings))}
        return _StoredResult(inputs, **fields)

    write_parts(root, _FILE, map(part, split_into_batches(result.findings)), _MADE_BY)


def _to_stored(finding: Finding) -> _StoredFinding:
    """Convert a finding for the cache, with its detail packed as MessagePack beside the name of its class."""
    kind = type(finding.detail)
    detail = msgspec.Raw(msgspec.msgpack.encode(finding.detail))
    name = f"{kind.__module__}:{kind.__name__}"
    return _StoredFinding(finding.identity, finding.cause, finding.line, finding.column, name, detail)


def _from_stored(stored: _StoredFinding) -> Finding:
    """Rebuild a finding from its form in the cache, loading its rule and unpacking its detail."""
    identity = stored.identity
    info = rule_type(identity.code).info
    detail = _decoder(stored.detail_type).decode(stored.detail)
    return Finding(info, identity.path, detail, identity.key, stored.cause, stored.line, stored.column, identity.nth)


@cache
def _decoder(detail_type: str) -> "msgspec.msgpack.Decoder[Detail]":
    """Make the decoder for a type of detail, named as `module:class`. Its rule must be loaded already."""
    module, _, name = detail_type.partition(":")
    return msgspec.msgpack.Decoder(getattr(sys.modules[module], name))
