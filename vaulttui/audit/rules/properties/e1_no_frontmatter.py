"""A note has no frontmatter block, not even a misplaced one.

`f` adds the properties that can be inferred, and asks for the rest.
"""

from collections.abc import Iterator

from vaulttui.audit import fixes
from vaulttui.audit.finding import Detail, Finding, RuleInfo
from vaulttui.audit.rule import Example, Rule
from vaulttui.common.paths import folder_of
from vaulttui.common.translation import phrase, tr
from vaulttui.requests.offers import Offer
from vaulttui.syntax.document import Document


class NoBlock(Detail, frozen=True):
    def sentence(self) -> str:
        """Say that the note has no frontmatter."""
        return tr("It has no frontmatter")


class NoFrontmatter(Rule):
    info = RuleInfo(
        code="E1",
        error_type="missing_frontmatter",
        severity="Critical",
        priority="P0",
        title=phrase("No frontmatter"),
        importance=phrase("Searches and scripts that go by properties pass this note over."),
        runs_everywhere=False,
    )
    examples = (Example(files={"inbox/Kiln.md": "Hot."}, fixes=("fix",), profile="inbox-notes"),)
    looks_at = "notes with no properties"

    def check(self, path: str, document: Document) -> Iterator[Finding]:
        """Report a note that has no frontmatter block, not even a misplaced one."""
        if not document.has_frontmatter and not document.misplaced_block:
            yield Finding(self.info, path, NoBlock(), cause=folder_of(path))

    def fixes(self, findings: list[Finding]) -> Iterator[Offer]:
        """Offer to add the required properties, asking for those that cannot be inferred."""
        yield fixes.offer_to_fill_in(self.model, findings)
