"""The links to notes that are merely not written yet, which a summary counts apart from the broken ones.

Telling them apart takes the index of suggestions, which is slow to build. So the answer is cached.
"""

import hashlib
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from vaulttui.vault.model import Model
from vaulttui.vault.profile.conventions import convention_contents
from vaulttui.vault.scan.cache import read_parts, write_parts

if TYPE_CHECKING:
    from vaulttui.audit.runner import Audit

FEWEST_COUNTED_APART = 4  # Notes. Fewer are quicker to deal with among the broken links.
_FILE = "unwritten"
_MADE_BY = ("common", "syntax", "vault", "audit", "profiles")


class UnwrittenTargets(msgspec.Struct, frozen=True):
    targets: frozenset[str]
    files_digest: bytes  # Of every file's stamp, which is known without a model. Empty if those vouch for nothing.
    names_digest: bytes  # See `digest_names`.
    commits: int  # A new commit may show that a target was renamed.


def find_unwritten_targets(audit: "Audit") -> frozenset[str]:
    """Find the targets that Triage would gather as not written yet, accepted or not."""
    examples = {finding.key: finding for finding in audit if finding.unwritten_target}
    return frozenset(target for target, finding in examples.items() if audit.rules[finding.code].is_unwritten(finding))


def digest_names(model: Model) -> bytes:
    """Digest the vault's paths, properties, headings and links. An edit of prose alone leaves it the same."""
    digest = hashlib.sha256(ascii((date.today(), model.profile.name, convention_contents(model.root))).encode())
    for path in sorted(model.paths()):
        document = model.document(path)
        links = [(link.form, link.target, link.subpath, link.end - link.start) for link in document.references]
        headings = [(heading.level, heading.text) for heading in document.headings]
        facts = path, document.properties, links, headings, [block.id for block in document.blocks]
        try:
            digest.update(msgspec.msgpack.encode(facts))
        except (UnicodeError, OverflowError, TypeError):  # A name that is not UTF-8, or a number past 64 bits.
            digest.update(ascii(facts).encode())
    return digest.digest()


def recall_unwritten(root: Path, commits: int) -> UnwrittenTargets | None:
    """Read the last answer, unless git has moved on since. The caller compares its digests."""
    try:
        stored = next(read_parts(root, _FILE, UnwrittenTargets, _MADE_BY), None)
    except msgspec.DecodeError:
        return None
    return stored if stored and stored.commits == commits else None


def remember_unwritten(root: Path, unwritten: UnwrittenTargets) -> None:
    write_parts(root, _FILE, [unwritten], _MADE_BY)
