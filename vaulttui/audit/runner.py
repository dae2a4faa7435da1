"""Keep a model's findings up to date. A cold audit is an update in which every file is new."""

from collections.abc import Callable, Iterator
from datetime import date
from itertools import chain

import msgspec

from vaulttui.audit.finding import Detail, Finding, Related, number_repeats
from vaulttui.audit.indexes.index import WHOLE_VAULT
from vaulttui.audit.rule import FileKind, Rule, new_context, rule_types
from vaulttui.syntax.file_kinds import is_note
from vaulttui.vault.model import Delta, Model, is_readable


class Difference(msgspec.Struct):
    """List the findings that an update took away and added. One that changed, if only its line, is in both."""

    removed: list[Finding] = []
    added: list[Finding] = []


class Audit:
    """Run the rules on a model, and hold their findings. Iterate over it to get them all, in no order."""

    def __init__(self, model: Model, today: Callable[[], date] = date.today) -> None:
        self._model = model
        self._today = today
        self._found: dict[str, dict[str, list[Finding]]] = {}  # By path, and by code.
        self._check_everything()

    def __iter__(self) -> Iterator[Finding]:
        for by_code in self._found.values():
            for findings in by_code.values():
                yield from findings

    def of_file(self, path: str) -> list[Finding]:
        """List one file's findings."""
        return list(chain.from_iterable(self._found.get(path, {}).values()))

    def full_detail(self, finding: Finding, *, with_suggestions: bool = False) -> Detail:
        """Give a finding's detail with its slow fields filled in, or if asked, with the suggestions for its link."""
        if with_suggestions and (rule := self.suggesting_rules.get(finding.code)):
            return rule.detail_with_suggestions(finding)
        return finding.detail.complete(finding, self.context)

    def related_files(self, findings: list[Finding]) -> Related | None:
        """List the other files that bear on some findings of one rule."""
        first = findings[0]
        if rule := self.suggesting_rules.get(first.code):
            return rule.other_suggestions(findings)
        return first.detail.related_files(first, self.context)

    def update(self, delta: Delta) -> Difference:
        """Bring the findings up to date after a change in the vault, and return those that came and went.

        Only the affected checks run, or all of them on a new day or under new settings.
        """
        if delta.conventions or self.context.today != self._today():
            before = list(self)
            self._check_everything()
            return Difference(before, list(self))
        return self._follow(delta)

    def _check_everything(self) -> None:
        """Make the rules and their indexes anew, and check the whole vault."""
        from vaulttui.audit.suggesting_rule import SuggestingRule  # A command that audits nothing never loads it.

        self.context = new_context(self._model, self._today())
        self.rules = {code: kind(self.context) for code, kind in rule_types().items()}
        self.suggesting_rules = {code: rule for code, rule in self.rules.items() if isinstance(rule, SuggestingRule)}
        self._running = [rule for code, rule in self.rules.items() if self.context.runs_anywhere(code)]
        self._indexes = list(dict.fromkeys(index for rule in self._running for index in rule.indexes))
        self._rule_lists: dict[tuple[frozenset[str], tuple[FileKind, ...]], list[Rule]] = {}
        self._found = {}
        self._follow(Delta(dict.fromkeys(self._model.paths())), is_first=True)

    def _follow(self, delta: Delta, *, is_first: bool = False) -> Difference:
        """Check again the files that changed, and those that an index says are affected. Return the difference."""
        difference = Difference()
        self.context.follow(delta)
        stale = self._update_indexes(delta)
        for path in delta.changed:  # One file at a time, while its records are in the processor's cache.
            found = self._check(path, self._rules_for(path))
            if found or path in self._found:
                for code in found.keys() | self._found.get(path, {}).keys():
                    self._store(path, code, found.get(code, []), difference)
        for path in set[str]().union(*stale.values()).difference(delta.changed, [WHOLE_VAULT]):
            rules = [rule for rule, paths in stale.items() if path in paths]
            found = self._check(path, [rule for rule in self._rules_for(path) if rule in rules])
            for rule in rules:
                self._store(path, rule.info.code, found.get(rule.info.code, []), difference)
        for rule in self._running:
            if is_first or WHOLE_VAULT in stale.get(rule, ()):
                self._store(WHOLE_VAULT, rule.info.code, list(rule.check_vault()), difference)
        return difference

    def _update_indexes(self, delta: Delta) -> dict[Rule, set[str]]:
        """Give the change to every index. Return, for each rule, the files whose findings may be out of date."""
        answered_anew = {index: index.follow(delta) for index in self._indexes}
        return {
            rule: set[str]().union(*(answered_anew[index] for index in rule.indexes))
            for rule in self._running
            if rule.indexes
        }

    def _rules_for(self, path: str) -> list[Rule]:
        """List the rules that are switched on for a file, and look at its kind."""
        entry = self._model.entry(path)
        if entry is None:
            return []
        kinds: tuple[FileKind, ...] = ("all files",)
        if entry.document is None:
            kinds += ("attachments",)
        elif is_note(path) and is_readable(entry.document):
            kinds += ("readable notes",)
            if not entry.document.properties:
                kinds += ("notes with no properties",)
        if entry.document and entry.document.has_queries:
            kinds += ("files with queries",)
        if self.context.doubtful_links(path):
            kinds += ("files with doubtful links",)
        codes = self.context.rules_for(path)
        if (codes, kinds) not in self._rule_lists:
            chosen = [rule for rule in self._running if rule.info.code in codes and rule.looks_at in kinds]
            self._rule_lists[codes, kinds] = chosen
        return self._rule_lists[codes, kinds]

    def _check(self, path: str, rules: list[Rule]) -> dict[str, list[Finding]]:
        """Run some rules on one file, and return their findings by code."""
        document = self._model.document(path)
        found: dict[str, list[Finding]] = {}
        for rule in rules:
            for finding in rule.check(path, document):
                found.setdefault(rule.info.code, []).append(finding)
        return found

    def _store(self, path: str, code: str, found: list[Finding], difference: Difference) -> None:
        """Replace one rule's findings in one file, and add any change to `difference`."""
        if len(found) > 1:
            number_repeats(found)
        by_code = self._found.setdefault(path, {})
        before = by_code.pop(code, [])
        if found:
            by_code[code] = found
        elif not by_code:
            del self._found[path]
        if before != found:
            difference.removed += before
            difference.added += found
