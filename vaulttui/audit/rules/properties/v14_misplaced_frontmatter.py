"""A note's properties start below a blank line, are never closed, or have CR line ends, and so are only text.

Until it is mended, an edit of its properties names the note and leaves it. `f` moves or closes the block.
"""

from collections.abc import Iterator

from vaulttui.audit import fixes
from vaulttui.audit.finding import Detail, Finding, RuleInfo, exact_paths
from vaulttui.audit.rule import Example, Rule
from vaulttui.common.translation import phrase, tr
from vaulttui.requests.offers import Offer
from vaulttui.syntax.document import Document, Misplacement

_SENTENCES = {
    "late": phrase("Its properties do not start on the first line"),
    "unclosed": phrase("Its properties are never closed with ---"),
    "cr": phrase("Its lines end in CR alone, so its properties are not seen"),
}


class MisplacedBlock(Detail, frozen=True):
    in_json = ("reason",)
    reason: Misplacement

    def sentence(self) -> str:
        """Say why the frontmatter is only text: it starts late, is never closed, or has CR line ends."""
        return tr(_SENTENCES[self.reason])

    def label(self) -> str:
        """Give the finding's sentence, as the title of the Triage row that groups the notes with this fault."""
        return self.sentence()


class MisplacedFrontmatter(Rule):
    info = RuleInfo(
        code="V14",
        error_type="misplaced_frontmatter",
        severity="Warning",
        priority="P1",
        title=phrase("Misplaced frontmatter"),
        importance=phrase("Obsidian shows these properties as text, so no search or query finds them."),
    )
    examples = (Example(files={"Kiln.md": "\n---\ntags: [clay]\n---\nHot.\n"}, json_fields="reason", fixes=("fix",)),)
    looks_at = "notes with no properties"

    def check(self, path: str, document: Document) -> Iterator[Finding]:
        """Report a note whose frontmatter starts below the first line, is never closed, or has CR line ends."""
        if reason := document.misplaced_block:
            yield Finding(self.info, path, MisplacedBlock(reason), cause=reason, line=1, column=1)

    def fixes(self, findings: list[Finding]) -> Iterator[Offer]:
        """Offer to move or close each frontmatter block, so that Obsidian reads it."""
        label = tr("Move or close the block|Move or close the blocks of {count:,} notes", count=len(findings))
        yield Offer("fix", label, lambda: fixes.PlaceFrontmatter(exact_paths(findings)))
