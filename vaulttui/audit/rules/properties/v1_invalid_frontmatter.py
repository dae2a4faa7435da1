"""A note's frontmatter does not parse.

`f` quotes the value, if that is all it needs, and `e` opens your editor at the line.
"""

from collections.abc import Iterator

from vaulttui.audit import fixes
from vaulttui.audit.finding import Detail, Finding, RuleInfo, exact_paths, identities
from vaulttui.audit.rule import Example, Rule
from vaulttui.common.translation import phrase, tr
from vaulttui.requests.offers import Offer
from vaulttui.syntax.document import Document
from vaulttui.syntax.yaml.errors import describe_yaml_error

_TRIED_AHEAD = 200


class BadYaml(Detail, frozen=True):
    in_json = ("reason",)
    reason: str

    def sentence(self) -> str:
        """Say why the frontmatter does not parse as YAML."""
        return tr("The frontmatter does not parse: {reason}", reason=describe_yaml_error(self.reason))


class InvalidFrontmatter(Rule):
    info = RuleInfo(
        code="V1",
        error_type="invalid_frontmatter",
        severity="Critical",
        priority="P0",
        title=phrase("Invalid frontmatter"),
        importance=phrase("Obsidian ignores all of this note's properties, tags and aliases."),
    )
    examples = (Example(files={"Kiln.md": "---\ntitle: Kiln: hot\n---\n"}, json_fields="reason", fixes=("fix",)),)
    looks_at = "notes with no properties"

    def check(self, path: str, document: Document) -> Iterator[Finding]:
        """Report a note whose frontmatter is invalid YAML, unless it is a template's."""
        if document.yaml_error and not document.yaml_is_template:
            line, reason = document.yaml_error
            yield Finding(self.info, path, BadYaml(reason), cause=describe_yaml_error(reason), line=line, column=1)

    def fixes(self, findings: list[Finding]) -> Iterator[Offer]:
        """Offer to quote the invalid values, in the notes where that mends the YAML.

        More than `_TRIED_AHEAD` notes are all included untried.
        """
        quotable = findings
        if len(findings) <= _TRIED_AHEAD:
            quotable = [each for each in findings if fixes.quote_invalid_values(self.model.content_of(each.path))]
        if not quotable:
            return
        label = tr("Quote the value|Quote the values in {count:,} notes", count=len(quotable))
        note = ""
        if others := len(findings) - len(quotable):
            note = tr("{count:,} more needs editing|{count:,} more need editing", count=others)
        yield Offer(
            "fix", label, lambda: fixes.QuoteValues(exact_paths(quotable)), note=note, covers=identities(quotable)
        )
