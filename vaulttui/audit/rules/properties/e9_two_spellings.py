"""A tag and its plural, or a camelCase key and its snake_case twin, are each in several notes.

Several is three or more. `f` keeps the commoner spelling, and `p` the other.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from heapq import nsmallest
from itertools import chain

import msgspec

from vaulttui.audit import fixes
from vaulttui.audit.context import AuditScope
from vaulttui.audit.finding import Detail, Finding, RuleInfo
from vaulttui.audit.rule import Related, Rule
from vaulttui.common.translation import phrase, tr
from vaulttui.requests.offers import Offer
from vaulttui.requests.request import Request
from vaulttui.syntax.yaml.values import Properties, tags_of
from vaulttui.vault.model import Delta

_ENOUGH_NOTES = 3
_NOTES_SHOWN = 8
_WORDS: dict[str, Callable[[Properties], Iterable[str]]] = {"tag": tags_of, "key": iter}
_Pair = tuple[str, str, str]  # "tag" or "key", and the two spellings.


class Spellings(Detail, frozen=True):
    in_json = ("a", "b", "a_files", "b_files", "kind")
    kind: str
    a: str
    b: str
    a_files: int
    b_files: int

    def sentence(self) -> str:
        values = msgspec.structs.asdict(self)
        if self.kind == "tag":
            return tr('The tags "{a}" ({a_files} notes) and "{b}" ({b_files} notes) seem to be one', **values)
        return tr('The keys "{a}" ({a_files} notes) and "{b}" ({b_files} notes) seem to be one', **values)

    def label(self) -> str:
        return f"{self.a} / {self.b}"

    def commoner_and_rarer(self) -> tuple[str, str]:
        if self.a_files > self.b_files:
            return self.a, self.b
        return self.b, self.a

    def renaming(self, kept: str, other: str) -> Request:
        if self.kind == "tag":
            return fixes.RenameTag(other, kept, exact=True)
        return fixes.RenameProperty(other, kept)


def _snake_case(key: str) -> str:
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", key).lower()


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
    looks_at = "none"

    def __init__(self, scope: AuditScope) -> None:
        super().__init__(scope)
        self._notes: dict[str, Counter[str]] = {kind: Counter() for kind in _WORDS}
        self._camel_keys: defaultdict[str, set[str]] = defaultdict(set)  # By their snake_case twin.
        self._found: dict[_Pair, Finding] = {}

    def check_vault(self) -> Iterable[Finding]:
        return self._found.values()

    def affected(self, delta: Delta) -> set[str]:
        counted = [path for path in delta.changed if self.info.code in self.scope.rules_for(path)]
        leaving = [entry.document.properties for path in counted if (entry := delta.changed[path]) and entry.document]
        entering = [self.model.document(path).properties for path in counted]
        for kind, words_of in _WORDS.items():
            changes = Counter(chain.from_iterable(map(words_of, entering)))
            changes.subtract(chain.from_iterable(map(words_of, leaving)))
            self._notes[kind].update(changes)
            for pair in {pair for text, change in changes.items() if change for pair in self._pairs(kind, text)}:
                self._judge(pair)
        return set()

    def _pairs(self, kind: str, text: str) -> Iterator[_Pair]:
        if kind == "tag":
            yield kind, text, text + "s"
            if text.endswith("s"):
                yield kind, text[:-1], text
            return
        snake = _snake_case(text)
        if snake != text.lower() and text[0].islower():
            self._camel_keys[snake].add(text)
        yield from ((kind, camel, snake) for camel in self._camel_keys.get(snake, ()))

    def _judge(self, pair: _Pair) -> None:
        kind, a, b = pair
        counts = self._notes[kind][a], self._notes[kind][b]
        if min(counts) >= _ENOUGH_NOTES:
            self._found[pair] = Finding(self.info, "", Spellings(*pair, *counts), key=" ".join(pair))
            self.scope.reported_spellings.add((kind, frozenset((a, b))))
        else:
            self.scope.reported_spellings.discard((kind, frozenset((a, b))))
            self._found.pop(pair, None)

    def related(self, findings: list[Finding]) -> Related:
        spellings = findings[0].detail_as(Spellings)
        words_of, (_, rarer) = _WORDS[spellings.kind], spellings.commoner_and_rarer()
        users = (path for path in self.model.paths() if rarer in words_of(self.model.document(path).properties))
        return Related(tr("The rarer is in:"), [(path, "") for path in nsmallest(_NOTES_SHOWN, users)])

    def offers(self, findings: list[Finding]) -> Iterator[Offer]:
        pairs = [finding.detail_as(Spellings) for finding in findings]
        if len(pairs) > 1:
            title = tr("Keep the commoner spelling of each")
            renames = [each.renaming(*each.commoner_and_rarer()) for each in pairs]
            yield Offer("fix", title, lambda: fixes.together(renames, title))
            return
        commoner, rarer = pairs[0].commoner_and_rarer()
        yield Offer("fix", tr('Keep "{word}" everywhere', word=commoner), lambda: pairs[0].renaming(commoner, rarer))
        yield Offer("pick", tr('Keep "{word}" everywhere', word=rarer), lambda: pairs[0].renaming(rarer, commoner))
