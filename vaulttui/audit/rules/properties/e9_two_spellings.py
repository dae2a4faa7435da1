"""A tag and its plural, or a camelCase key and its snake_case twin, are each in several notes.

Several is three or more. `f` keeps the commoner spelling, and `p` the other.
"""

from collections.abc import Iterator
from heapq import nsmallest

import msgspec

from vaulttui.audit import fixes
from vaulttui.audit.context import AuditContext
from vaulttui.audit.finding import Detail, Finding, Related, RuleInfo
from vaulttui.audit.indexes.index import WHOLE_VAULT
from vaulttui.audit.indexes.spelling_pairs import WORDS_BY_KIND, SpellingPairs
from vaulttui.audit.rule import Example, Rule, reads
from vaulttui.common.translation import phrase, tr
from vaulttui.requests.offers import Offer
from vaulttui.requests.request import Request

_NOTES_SHOWN = 8


class Spellings(Detail, frozen=True):
    in_json = ("a", "b", "a_files", "b_files", "kind")
    kind: str
    a: str
    b: str
    a_files: int
    b_files: int

    def sentence(self) -> str:
        """Say that two tags or keys seem to be one, with the number of notes that use each."""
        values = msgspec.structs.asdict(self)
        if self.kind == "tag":
            return tr('The tags "{a}" ({a_files} notes) and "{b}" ({b_files} notes) seem to be one', **values)
        return tr('The keys "{a}" ({a_files} notes) and "{b}" ({b_files} notes) seem to be one', **values)

    def label(self) -> str:
        """Give both spellings, as in `pot / pots`, as the title of their Triage row."""
        return f"{self.a} / {self.b}"

    def related_files(self, finding: Finding, context: AuditContext) -> Related:
        """List the first few notes that use the rarer spelling, for Triage to show beside the finding."""
        model, words_of = context.model, WORDS_BY_KIND[self.kind]
        _, rarer = self.commoner_and_rarer()
        users = (path for path in model.paths() if rarer in words_of(model.document(path).properties))
        return Related(tr("The rarer is in:"), [(path, "") for path in nsmallest(_NOTES_SHOWN, users)])

    def commoner_and_rarer(self) -> tuple[str, str]:
        """Give the two spellings, the one in more notes first. A tie goes to the plural or the snake_case."""
        if self.a_files > self.b_files:
            return self.a, self.b
        return self.b, self.a

    def keep_spelling(self, kept: str, other: str) -> Request:
        """Make the request that renames `other` to `kept` everywhere."""
        if self.kind == "tag":
            return fixes.RenameTag(other, kept, exact=True)
        return fixes.RenameProperty(other, kept)


class TwoSpellings(Rule):
    info = RuleInfo(
        code="E9",
        error_type="tag_vocabulary_inconsistency",
        severity="Warning",
        priority="P2",
        title=phrase("Two spellings"),
        importance=phrase("A search for one spelling misses the notes that use the other."),
        runs_everywhere=False,
    )
    examples = (
        Example(
            files={
                f"{tag} {number}.md": f"---\ntags: [{tag}]\n---\n" for tag in ("pot", "pots") for number in range(3)
            },
            json_fields="a b a_files b_files kind",
            fixes=("fix", "pick"),
        ),
    )
    looks_at = "none"
    pairs = reads(SpellingPairs)

    def check_vault(self) -> Iterator[Finding]:
        """Report each singular and plural tag, and each camelCase and snake_case key, that are both in use."""
        for pair, counts in self.pairs.note_counts.items():
            yield Finding(self.info, WHOLE_VAULT, Spellings(*pair, *counts), key=" ".join(pair))

    def fixes(self, findings: list[Finding]) -> Iterator[Offer]:
        """Offer to rename the rarer spelling to the commoner; for a single pair, also the other way round."""
        pairs = [finding.detail_as(Spellings) for finding in findings]
        if len(pairs) > 1:
            title = tr("Keep the commoner spelling of each")
            renames = [each.keep_spelling(*each.commoner_and_rarer()) for each in pairs]
            yield Offer("fix", title, lambda: fixes.together(renames, title))
            return
        (pair,) = pairs
        commoner, rarer = pair.commoner_and_rarer()
        yield Offer("fix", tr('Keep "{word}" everywhere', word=commoner), lambda: pair.keep_spelling(commoner, rarer))
        yield Offer("pick", tr('Keep "{word}" everywhere', word=rarer), lambda: pair.keep_spelling(rarer, commoner))
