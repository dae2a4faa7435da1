"""The manifest marks a file for promotion or, with no manifest, many notes link to one that is not evergreen.

The marks are `promotion_candidate` in `.vault-bridge/manifest.json`, from `schema_version` 3 on; an older manifest
marks nothing. With none, or a broken one, a note or a decision needs links from three notes. `f` sets the status to
`evergreen`, and `p` to another.
"""

import unicodedata
from collections.abc import Iterator

from vaulttui.audit import fixes
from vaulttui.audit.finding import Detail, Finding, RuleInfo
from vaulttui.audit.indexes.links import Backlinks
from vaulttui.audit.rule import Example, Rule, reads
from vaulttui.common.translation import phrase, tr
from vaulttui.requests.offers import Offer
from vaulttui.syntax.document import Document
from vaulttui.syntax.file_kinds import is_note
from vaulttui.syntax.yaml.values import word
from vaulttui.vault.index.link_graph import LINKED

_WELL_LINKED = 3


class MarkedInManifest(Detail, frozen=True):
    in_json = ("references_in", "access_count")
    references_in: int
    access_count: int

    def sentence(self) -> str:
        """Say that the manifest marks the file for promotion, with its counts of references and accesses."""
        return tr(
            "Marked for promotion: references_in {references_in}, access_count {access_count}",
            references_in=self.references_in,
            access_count=self.access_count,
        )


class WellLinked(Detail, frozen=True):
    in_json = ("references_in",)
    references_in: int

    def sentence(self) -> str:
        """Say how many notes link to this one."""
        return tr("{references_in} notes link to it", references_in=self.references_in)


class ReadyToPromote(Rule):
    info = RuleInfo(
        code="E8",
        error_type="promotion_candidate",
        severity="Info",
        priority="P2",
        title=phrase("Ready to promote"),
        importance=phrase("Many notes lean on this one; it may deserve to be evergreen."),
        headline=phrase("Promotion candidates: {count:,}"),
        runs_everywhere=False,
    )
    examples = (
        Example(
            files={
                "Kiln.md": "---\ntype: note\n---\n",
                "Ash.md": "[[Kiln]]",
                "Pot.md": "[[Kiln]]",
                "Urn.md": "[[Kiln]]",
            },
            json_fields="references_in",
            fixes=("fix", "pick", "move", "delete"),
            answers={"pick": "evergreen", "move": "Forge"},
            leave_the_finding=("move",),
            profile="inbox-notes",
        ),
        Example(
            files={
                "Kiln.md": "Hot.",
                ".vault-bridge/manifest.json": '{"schema_version": 3, '
                '"files": [{"path": "Kiln.md", "promotion_candidate": true}]}',
            },
            json_fields="references_in access_count",
            fixes=("fix", "pick", "move", "delete"),
            answers={"pick": "evergreen", "move": "Forge"},
            leave_the_finding=("fix", "pick"),
            profile="inbox-notes",
        ),
    )
    looks_at = "all files"
    backlinks = reads(Backlinks)

    def check(self, path: str, document: Document) -> Iterator[Finding]:
        """Report a file that the manifest marks for promotion to `evergreen`.

        With no manifest, report a note or decision that is not evergreen though three or more notes link to it.
        """
        if manifest := self.context.manifest:
            if counts := manifest.candidates.get(unicodedata.normalize("NFC", path)):
                yield Finding(self.info, path, MarkedInManifest(**counts))
            return
        if (
            word(document.properties, "type") not in ("note", "decision")
            or word(document.properties, "status") == "evergreen"
        ):
            return
        incoming = self.backlinks.of(path)
        count = sum(strength == LINKED and is_note(source) for source, strength in incoming.items())
        if count >= _WELL_LINKED:
            yield Finding(self.info, path, WellLinked(count))

    def fixes(self, findings: list[Finding]) -> Iterator[Offer]:
        """Offer to set the notes' status to `evergreen` or another, or to move or delete them."""
        yield from fixes.offer_to_set_status(self.profile, findings, "evergreen")
        yield fixes.offer_to_move(self.model, findings)
        yield fixes.offer_to_delete(findings)
