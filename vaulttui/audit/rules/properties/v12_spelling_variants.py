"""Tags, keys, or one key's short values differ only in letter case, a plural `s`, or `-`, `_` and space.

There is one finding for each family, with the notes that use each spelling counted. Tags that differ only in case are
one to Obsidian, and a pair that E9 reports is left to it. A short value has at most 40 characters and is no link;
aliases, titles and CSS classes are not compared. Where a key's values are identifiers (50 or more, and 95% of
them used once), only letter case counts. `f` keeps the commonest spelling, and `p` another.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from heapq import nsmallest

from vaulttui.audit import fixes
from vaulttui.audit.context import AuditScope
from vaulttui.audit.finding import Detail, Finding, RuleInfo
from vaulttui.audit.indexes.spelling_groups import Families
from vaulttui.audit.rule import Related, Rule
from vaulttui.common.paths import fold
from vaulttui.common.translation import phrase, tr
from vaulttui.requests.offers import Offer, Option, Question
from vaulttui.requests.request import Request
from vaulttui.syntax.document import Document
from vaulttui.syntax.yaml.types import ALWAYS_LISTS
from vaulttui.vault.index.vocabulary import tags_in
from vaulttui.vault.model import Delta

_LONGEST_VALUE = 40
_NOT_COMPARED = frozenset(("tags", "aliases", "title", "cssclasses"))
_NOTES_SHOWN = 8
_TAGS, _KEYS = "tag", "key"


class Variants(Detail, frozen=True):
    in_json = ("kind", "field", "variants")
    kind: str  # "tag", "key" or "value".
    field: str  # Whose values they are, in lower case.
    variants: dict[str, int]  # The commonest first.

    def sentence(self) -> str:
        listed = ", ".join(f'"{word}" ({count:,})' for word, count in self.variants.items())
        if self.kind == "tag":
            return tr("These tags seem to be one: {words}", words=listed)
        if self.kind == "key":
            return tr("These keys seem to be one: {words}", words=listed)
        return tr("These values of {key} seem to be one: {words}", key=self.field, words=listed)

    def label(self) -> str:
        return " / ".join(self.variants)

    @property
    def identity(self) -> tuple[str, frozenset[str]]:
        return self.kind, frozenset(self.variants)

    def keeping(self, kept: str) -> Request:
        title = tr('Keep "{word}" everywhere', word=kept)
        return fixes.uniting(self.kind, self.field, list(self.variants), kept, title)


def _words_in(documents: Iterable[Document]) -> dict[str, list[str]]:
    """Once for each note that has them, by the name of their vocabulary: `tag`, `key`, or `value:` and a key."""
    words: defaultdict[str, list[str]] = defaultdict(list)
    values: defaultdict[str, list[object]] = defaultdict(list)
    for document in documents:
        if tags := tags_in(document):
            words[_TAGS] += set(map(fold, tags))
        for key, value in document.properties.items():
            values[key].append(value)
    for key, of_key in values.items():
        words[_KEYS] += [key] * len(of_key)
        if key.lower() not in _NOT_COMPARED:
            words[f"value:{key.lower()}"] += _short_texts(of_key)
    return words


def _short_texts(values: list[object]) -> Iterator[str]:
    for value in values:
        if isinstance(value, list):
            yield from {item for item in value if isinstance(item, str) and _is_short(item)}
        elif isinstance(value, str) and _is_short(value):
            yield value


def _is_short(value: str) -> bool:
    return len(value) <= _LONGEST_VALUE and "[[" not in value and "/" not in value


class SpellingVariants(Rule):
    info = RuleInfo(
        code="V12",
        error_type="spelling_variants",
        severity="Info",
        priority="P2",
        title=phrase("Spellings that drifted"),
        importance=phrase("A query for one spelling misses the notes that use another."),
    )
    looks_at = "none"

    def __init__(self, scope: AuditScope) -> None:
        super().__init__(scope)
        self._families: defaultdict[str, Families] = defaultdict(Families)
        self._found: dict[tuple[str, str], Finding] = {}

    def check_vault(self) -> Iterable[Finding]:
        return [finding for (vocabulary, _), finding in self._found.items() if self._is_drift(vocabulary, finding)]

    def _is_drift(self, vocabulary: str, finding: Finding) -> bool:
        detail = finding.detail_as(Variants)
        if detail.kind == "value" and self._families[vocabulary].are_identifiers:
            return len(set(map(fold, detail.variants))) == 1
        return detail.identity not in self.scope.reported_spellings

    def affected(self, delta: Delta) -> set[str]:
        counted = [path for path in delta.changed if self.info.code in self.scope.rules_for(path)]
        entering = _words_in(map(self.model.document, counted))
        leaving = _words_in(entry.document for path in counted if (entry := delta.changed[path]) and entry.document)
        for vocabulary in entering.keys() | leaving.keys():
            changes = Counter(entering.get(vocabulary, ()))
            changes.subtract(leaving.get(vocabulary, ()))
            for form, spellings in self._families[vocabulary].change(changes).items():
                self._judge(vocabulary, form, spellings)
        return set()

    def _judge(self, vocabulary: str, form: str, spellings: tuple[str, ...]) -> None:
        self._found.pop((vocabulary, form), None)
        if len(spellings) < 2:
            return
        counts = self._families[vocabulary].counts

        def rank(word: str) -> tuple[bool, int, bool, str]:
            is_obsidians = vocabulary == _KEYS and word in ALWAYS_LISTS  # It no longer reads `tag`.
            return not is_obsidians, -counts[word], word != word.lower(), word

        ranked = sorted(spellings, key=rank)
        kind, _, key = vocabulary.partition(":")
        detail = Variants(kind, key, {word: counts[word] for word in ranked})
        self._found[vocabulary, form] = Finding(self.info, "", detail, key=f"{vocabulary} {form}")

    def related(self, findings: list[Finding]) -> Related:
        detail = findings[0].detail_as(Variants)
        rarer = set(list(detail.variants)[1:])
        vocabulary = f"value:{detail.field}" if detail.kind == "value" else detail.kind
        users = []
        for path in self.model.paths():
            used = set(_words_in([self.model.document(path)]).get(vocabulary, ()))
            if used & rarer and self.info.code in self.scope.rules_for(path):
                users.append((path, ", ".join(sorted(used & rarer))))
        return Related(tr("The rarer are in:"), nsmallest(_NOTES_SHOWN, users))

    def offers(self, findings: list[Finding]) -> Iterator[Offer]:
        families = [finding.detail_as(Variants) for finding in findings]
        if len(families) > 1:
            title = tr("Keep the commoner spelling of each")
            yield Offer(
                "fix",
                title,
                lambda: fixes.together([each.keeping(next(iter(each.variants))) for each in families], title),
            )
            return
        (family,) = families
        commonest = next(iter(family.variants))
        options = [
            Option(word, word, tr("used once|used {count:,} times", count=count))
            for word, count in family.variants.items()
        ]
        yield Offer("fix", tr('Keep "{word}" everywhere', word=commonest), lambda: family.keeping(commonest))
        yield Offer(
            "pick", tr("Keep another spelling…"), family.keeping, [Question(tr("Which spelling stays?"), options.copy)]
        )
