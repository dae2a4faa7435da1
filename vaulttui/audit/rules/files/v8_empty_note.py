"""A note has neither properties nor text.

`d` deletes it.
"""

from collections.abc import Iterator

from vaulttui.audit import fixes
from vaulttui.audit.finding import Detail, Finding, RuleInfo
from vaulttui.audit.rule import Example, Rule
from vaulttui.common.translation import phrase, tr
from vaulttui.requests.offers import Offer
from vaulttui.syntax.document import Document


class Blank(Detail, frozen=True):
    def sentence(self) -> str:
        """Say that the note has neither properties nor text."""
        return tr("It has neither properties nor text")


class EmptyNote(Rule):
    info = RuleInfo(
        code="V8",
        error_type="empty_note",
        severity="Info",
        priority="P2",
        title=phrase("Empty notes"),
        importance=phrase("It hides a broken link, and says nothing."),
    )
    examples = (Example(files={"Kiln.md": ""}, fixes=("delete",)),)
    looks_at = "notes with no properties"

    def check(self, path: str, document: Document) -> Iterator[Finding]:
        """Report a note that has neither properties nor text."""
        if document.is_empty:
            yield Finding(self.info, path, Blank())

    def fixes(self, findings: list[Finding]) -> Iterator[Offer]:
        """Offer to delete the empty notes."""
        yield fixes.offer_to_delete(findings)
