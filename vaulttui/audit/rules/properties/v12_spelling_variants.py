"""Tags, keys, or one key's short values differ only in letter case, a plural `s`, or `-`, `_` and space.

There is one finding for each family, with the notes that use each spelling counted. Tags that differ only in case are
one to Obsidian, and a pair that E9 reports is left to it. A short value has at most 40 characters and is no link;
aliases, titles and CSS classes are not compared. Where a key's values are identifiers (50 or more, and 95% of
them used once), only letter case counts. `f` keeps the commonest spelling, and `p` another.
"""

from collections.abc import Iterator
from heapq import nsmallest

from vaulttui.audit import fixes
from vaulttui.audit.context import AuditContext
from vaulttui.audit.finding import Detail, Finding, Related, RuleInfo
from vaulttui.audit.indexes.index import WHOLE_VAULT
from vaulttui.audit.indexes.spelling_groups import SpellingGroup, SpellingGroups, words_in
from vaulttui.audit.indexes.spelling_pairs import SpellingPairs
from vaulttui.audit.rule import Example, Rule, reads
from vaulttui.common.paths import fold
from vaulttui.common.translation import phrase, tr
from vaulttui.requests.offers import Offer, Option, Question
from vaulttui.requests.request import Request
from vaulttui.syntax.yaml.types import ALWAYS_LISTS

_NOTES_SHOWN = 8


class Variants(Detail, frozen=True):
    in_json = ("kind", "field", "variants")
    kind: str  # "tag", "key" or "value".
    field: str  # Whose values they are, in lower case.
    variants: dict[str, int]  # The commonest first.

    def sentence(self) -> str:
        """List the spellings of a tag, key or value that seem to be one, each with its number of notes."""
        listed = ", ".join(f'"{word}" ({count:,})' for word, count in self.variants.items())
        if self.kind == "tag":
            return tr("These tags seem to be one: {words}", words=listed)
        if self.kind == "key":
            return tr("These keys seem to be one: {words}", words=listed)
        return tr("These values of {key} seem to be one: {words}", key=self.field, words=listed)

    def label(self) -> str:
        """Give all the spellings, as in `done / Done`, as the title of their Triage row."""
        return " / ".join(self.variants)

    def related_files(self, finding: Finding, context: AuditContext) -> Related:
        """List the first few notes that use a rarer spelling, each with the ones it uses, for Triage to show."""
        _commonest, *rarer = self.variants
        vocabulary = f"value:{self.field}" if self.kind == "value" else self.kind
        users = []
        for path in context.model.paths():
            used = set(words_in([context.model.document(path)]).get(vocabulary, ())).intersection(rarer)
            if used and finding.code in context.rules_for(path):
                users.append((path, ", ".join(sorted(used))))
        return Related(tr("The rarer are in:"), nsmallest(_NOTES_SHOWN, users))

    def keep_spelling(self, kept: str) -> Request:
        """Make the request that renames every other spelling to this one."""
        title = tr('Keep "{word}" everywhere', word=kept)
        return fixes.unify_spellings(self.kind, self.field, list(self.variants), kept, title)


def _rank_spellings(group: SpellingGroup) -> dict[str, int]:
    """Order a group's counts with the spelling to keep first: Obsidian's own, or else the commonest."""

    def rank(word: str) -> tuple[bool, int, bool, str]:
        """Give the sort key: Obsidian's own key first, then the commoner spelling, then lower case."""
        is_obsidians = group.vocabulary == "key" and word in ALWAYS_LISTS  # It no longer reads `tag`.
        return not is_obsidians, -group.note_counts[word], word != word.lower(), word

    return {word: group.note_counts[word] for word in sorted(group.note_counts, key=rank)}


class SpellingVariants(Rule):
    info = RuleInfo(
        code="V12",
        error_type="spelling_variants",
        severity="Info",
        priority="P2",
        title=phrase("Spellings that drifted"),
        importance=phrase("A query for one spelling misses the notes that use another."),
    )
    examples = (
        Example(
            files={"Kiln.md": "---\nstate: done\n---\n", "Pot.md": "---\nstate: Done\n---\n"},
            json_fields="kind field variants",
            fixes=("fix", "pick"),
        ),
    )
    looks_at = "none"
    spellings = reads(SpellingGroups)
    reported_pairs = reads(SpellingPairs, of_rule="E9")

    def check_vault(self) -> Iterator[Finding]:
        """Report each tag, key or short value that the vault spells in several ways."""
        for group in self.spellings.groups():
            kind, _, key = group.vocabulary.partition(":")
            if self._should_report(kind, group):
                detail = Variants(kind, key, _rank_spellings(group))
                yield Finding(self.info, WHOLE_VAULT, detail, key=f"{group.vocabulary} {group.form}")

    def _should_report(self, kind: str, group: SpellingGroup) -> bool:
        """Tell whether some spellings are truly one word, and are not a pair that rule E9 reports already."""
        if kind == "value" and group.is_among_identifiers:
            return len(set(map(fold, group.note_counts))) == 1
        return not self.reported_pairs.has(kind, group.note_counts)

    def fixes(self, findings: list[Finding]) -> Iterator[Offer]:
        """Offer to rename all spellings to the commonest; for a single finding, also to one that the user picks."""
        groups = [finding.detail_as(Variants) for finding in findings]
        if len(groups) > 1:
            title = tr("Keep the commoner spelling of each")
            yield Offer(
                "fix",
                title,
                lambda: fixes.together([each.keep_spelling(next(iter(each.variants))) for each in groups], title),
            )
            return
        (group,) = groups
        commonest = next(iter(group.variants))
        options = [
            Option(word, word, tr("used once|used {count:,} times", count=count))
            for word, count in group.variants.items()
        ]
        yield Offer("fix", tr('Keep "{word}" everywhere', word=commonest), lambda: group.keep_spelling(commonest))
        yield Offer(
            "pick",
            tr("Keep another spelling…"),
            group.keep_spelling,
            [Question(tr("Which spelling stays?"), options.copy)],
        )
