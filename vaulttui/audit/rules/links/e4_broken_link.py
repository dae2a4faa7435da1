"""A link leads to no file.

In an Obsidian vault, so does one that [only GitHub could follow](links.md#markdown-destinations).
`f` takes the [suggestion](suggestions.md#broken-links), and on several targets only the sure ones. `p` picks a file,
`c` creates the note, and `x` makes the link plain text.
"""

from collections.abc import Iterator

from vaulttui.audit import fixes
from vaulttui.audit.finding import Finding, RuleInfo, identities
from vaulttui.audit.rule import Example, is_placeholder
from vaulttui.audit.rules.links._missing_target import MissingFile, MissingTargetRule
from vaulttui.audit.suggestions.ranking import Evidence, Suggestion, never_sure
from vaulttui.common.translation import phrase, tr
from vaulttui.requests.offers import Offer
from vaulttui.syntax.document import Reference
from vaulttui.vault.config.accepted_findings import target_key
from vaulttui.vault.index.resolver import Resolution


class MisencodedLink(MissingFile, frozen=True):
    """Describe a Markdown link that finds its file only once it is fully decoded and has lost its `?query`."""

    file: str
    fitting: int

    def sentence(self) -> str:
        """Say which name Obsidian looks for, and which file the link would find if it were fully decoded."""
        return tr('Obsidian looks for "{target}", and not for {file}', target=self.target, file=self.file)


class BrokenLink(MissingTargetRule):
    info = RuleInfo(
        code="E4",
        error_type="broken_wikilink",
        severity="Critical",
        priority="P0",
        title=phrase("Broken links"),
        importance=phrase("It leads nowhere, and no backlink shows it."),
        counts_links=True,
        accepts_targets=True,
    )
    examples = (
        Example(
            files={"Log.md": "[[tide-table]]", "Tide table.md": "High."},
            json_fields="target",
            fixes=("fix", "pick", "create", "remove"),
        ),
    )

    def check_link(self, source: str, link: Reference, resolution: Resolution) -> Finding | None:
        """Report a link that leads to no file in Obsidian. Template placeholders and links to other vaults pass."""
        file, fitting = resolution
        if file is not None and not self._leads_only_on_github(source, link):
            return None
        if is_placeholder(link, link.target) or self.profile.is_foreign(link.target):
            return None
        key = target_key(link.target)
        if file is None:
            return Finding(self.info, source, MissingFile(link.target), key, key, link.line, link.column)
        detail = MisencodedLink(link.target, file, fitting)
        return Finding(self.info, source, detail, key, f"{key}\0{file}", link.line, link.column)

    def _leads_only_on_github(self, source: str, link: Reference) -> bool:
        """Tell whether a link that resolves does so only by a decoding that Obsidian does not try."""
        if not link.fallback or not self.model.conventions.obsidian.is_present:
            return False
        return self.model.resolver.find(link.target, source, link.form).path is None

    def suggestions(self, finding: Finding) -> list[Suggestion]:
        """List the files that a broken link may have meant.

        For a wrongly encoded one, that is the file it decodes to.
        """
        detail = finding.detail
        if not isinstance(detail, MisencodedLink):
            return super().suggestions(finding)
        if "#" in detail.file:  # However it is spelled, Obsidian cannot follow it.
            return []
        evidence = Evidence()
        evidence.add(detail.file, "name", "encoding")
        return evidence.ranked() if detail.fitting == 1 else never_sure(evidence.ranked())

    def may_mean_a_template(self, finding: Finding) -> bool:
        """Return False: a template is never suggested for a broken link."""
        return False

    def offers_to_create(self, findings: list[Finding]) -> Iterator[Offer]:
        """Offer to create the missing notes, unless one of the links is only wrongly encoded, and its file exists."""
        if not any(isinstance(finding.detail, MisencodedLink) for finding in findings):
            yield from super().offers_to_create(findings)

    def is_unwritten(self, finding: Finding) -> bool:
        """Tell whether the link seems to be to a note yet to be written, and not to a lost or misspelled one."""
        return not isinstance(finding.detail, MisencodedLink) and self.context.suggester.is_unwritten(finding.key)

    def fixes(self, findings: list[Finding]) -> Iterator[Offer]:
        """Offer to point the links at a suggested or picked file, to create the note, or to make them plain text."""
        yield from super().fixes(findings)
        yield Offer("remove", tr("Make plain text"), lambda: fixes.MakeText(identities(findings)))
