"""Windows or Android refuses a name, or two paths differ only in letter case or Unicode form.

`f` renames it as suggested, and `m` as you choose.
"""

from collections.abc import Iterator

from vaulttui.audit import fixes
from vaulttui.audit.finding import Detail, Finding, RuleInfo
from vaulttui.audit.indexes.duplicates import CollidingPaths
from vaulttui.audit.rule import Example, Rule, reads
from vaulttui.common.paths import portable, unportable_part
from vaulttui.common.translation import phrase, tr
from vaulttui.requests.offers import Offer
from vaulttui.syntax.document import Document


class RefusedName(Detail, frozen=True):
    in_json = ("part", "name", "suggested_name")
    part: str
    name: str  # The path of the file, or of the folder above it that has the fault.
    suggested_name: str

    def sentence(self) -> str:
        """Say which part of the name Windows or Android refuses."""
        return tr('Windows or Android refuses "{part}" in a name', part=self.part)

    def advice(self) -> list[str]:
        """Give the report's line that suggests a name that every system takes."""
        return [tr("Suggested name: {name}", name=self.suggested_name)]


class SharedPath(Detail, frozen=True):
    in_json = ("other",)
    other: str

    def sentence(self) -> str:
        """Name the other path, which differs from this file's only in letter case or Unicode form."""
        return tr("Its path differs from {other} only in case or form", other=self.other)

    def compared_with(self) -> str:
        """Give the file whose path collides with this one's, so that the two can be compared."""
        return self.other


class UnportableName(Rule):
    info = RuleInfo(
        code="V7",
        error_type="unportable_name",
        severity="Warning",
        priority="P1",
        title=phrase("Unportable names"),
        importance=phrase("The vault cannot be synced whole to every device."),
    )
    examples = (
        Example(
            files={"Why?.md": "Hot."},
            json_fields="part name suggested_name",
            fixes=("fix", "move"),
            answers={"move": "Why"},
        ),
        Example(
            files={"Kiln.md": "Hot.", "kiln.md": "Cold."},
            json_fields="other",
            fixes=("move",),
            answers={"move": "Forge"},
        ),
    )
    looks_at = "all files"
    colliding_paths = reads(CollidingPaths)

    def check(self, path: str, document: Document) -> Iterator[Finding]:
        """Report a path that Windows or Android refuses, or that differs from another only in case or form."""
        if part := unportable_part(path):
            names = path.split("/")
            depth = next(depth for depth, name in enumerate(names) if unportable_part(name))
            refused = "/".join(names[: depth + 1])
            yield Finding(self.info, path, RefusedName(part, refused, portable(names[depth])), cause=refused)
        if other := self.colliding_paths.original_of(path):
            yield Finding(self.info, path, SharedPath(other), key="twin")  # Accepted findings store this key.

    def fixes(self, findings: list[Finding]) -> Iterator[Offer]:
        """Offer to change the refused names as suggested, or to move the files where the user chooses."""
        refused = [finding for finding in findings if isinstance(finding.detail, RefusedName)]
        details = (finding.detail_as(RefusedName) for finding in refused)
        yield from fixes.offer_suggested_names({each.name: each.suggested_name for each in details}, refused)
        yield fixes.offer_to_move(self.model, findings)
