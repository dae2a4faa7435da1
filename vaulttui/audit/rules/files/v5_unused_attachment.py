"""Nothing names an image, a sound, a video or a PDF.

Its name in code, a query or a plain property is enough. The rule is silent while any note, canvas or folder is
unreadable or not downloaded, since that might name the attachment. `d` deletes it.
"""

from collections.abc import Iterator

from vaulttui.audit import fixes
from vaulttui.audit.finding import Detail, Finding, RuleInfo
from vaulttui.audit.indexes.attachment_names import AttachmentNames
from vaulttui.audit.indexes.links import Backlinks
from vaulttui.audit.rule import Example, Rule, reads
from vaulttui.common.paths import folder_of, is_media
from vaulttui.common.translation import phrase, tr
from vaulttui.requests.offers import Offer
from vaulttui.syntax.document import Document


class NotNamedAnywhere(Detail, frozen=True):
    def sentence(self) -> str:
        """Say that no file names the attachment."""
        return tr("Nothing names it")


class UnusedAttachment(Rule):
    info = RuleInfo(
        code="V5",
        error_type="unused_attachment",
        severity="Info",
        priority="P2",
        title=phrase("Unused attachments"),
        importance=phrase("It takes space, and no note shows it."),
    )
    examples = (
        Example(
            files={"Kiln.md": "Hot.", "kiln.png": ""},
            fixes=("move", "delete"),
            answers={"move": "art/"},
            leave_the_finding=("move",),
        ),
    )
    looks_at = "attachments"
    backlinks = reads(Backlinks)
    names = reads(AttachmentNames)

    def check(self, path: str, document: Document) -> Iterator[Finding]:
        """Report an image, sound, video or PDF that no file links to or names in its text."""
        if is_media(path) and not self.backlinks.of(path) and not self.names.may_be_named(path):
            yield Finding(self.info, path, NotNamedAnywhere(), cause=folder_of(path) + "/")

    def fixes(self, findings: list[Finding]) -> Iterator[Offer]:
        """Offer to move or to delete the unused attachments."""
        yield fixes.offer_to_move(self.model, findings)
        yield fixes.offer_to_delete(findings)
