"""The findings of a model, kept up to date. A cold audit is an update in which every file is new."""

from collections.abc import Callable, Iterator
from datetime import date
from itertools import chain

import msgspec

from vaulttui.audit.finding import Detail, Finding, number_alike
from vaulttui.audit.rule import FileKind, Rule, new_scope, rule_types
from vaulttui.syntax.file_kinds import is_note
from vaulttui.vault.model import Delta, Model, is_readable

_WHOLE_VAULT = ""


class Difference(msgspec.Struct):
    """A finding that has changed, if only its line, is in both lists."""

    removed: list[Finding] = []
    added: list[Finding] = []


class Audit:
    def __init__(self, model: Model, today: Callable[[], date] = date.today) -> None:
        self._model = model
        self._today = today
        self._found: dict[str, dict[str, list[Finding]]] = {}  # By path, and by code.
        self._start()

    def __iter__(self) -> Iterator[Finding]:
        for by_code in self._found.values():
            for findings in by_code.values():
                yield from findings

    def of_file(self, path: str) -> list[Finding]:
        return list(chain.from_iterable(self._found.get(path, {}).values()))

    def full_detail(self, finding: Finding, *, with_suggestions: bool = False) -> Detail:
        """Give a finding's detail with what is too slow to work out for one that is not shown."""
        rule = self.rules[finding.code]
        return rule.with_suggestions(finding) if with_suggestions else rule.elaborated(finding)

    def is_unwritten(self, finding: Finding) -> bool:
        """Tell whether a finding is a link to a note that is merely not written yet."""
        return self.rules[finding.code].is_unwritten(finding)

    def update(self, delta: Delta) -> Difference:
        if delta.conventions or self.scope.today != self._today():
            before = list(self)
            self._start()
            return Difference(before, list(self))
        return self._follow(delta)

    def _start(self) -> None:
        self.context = self.scope = new_scope(self._model, self._today())
        self.rules = {code: kind(self.scope) for code, kind in rule_types().items()}
        self._running = [rule for code, rule in self.rules.items() if self.scope.runs_anywhere(code)]
        self._chosen: dict[tuple[frozenset[str], tuple[FileKind, ...]], list[Rule]] = {}
        self._found = {}
        self._follow(Delta(dict.fromkeys(self._model.paths())))

    def _follow(self, delta: Delta) -> Difference:
        difference = Difference()
        self.scope.follow(delta)
        affected = {rule: rule.affected(delta) for rule in self._running}
        for path in delta.changed:  # One file at a time, while its records are at hand.
            found = self._check(path, self._rules_for(path))
            if found or path in self._found:
                for code in found.keys() | self._found.get(path, {}).keys():
                    self._keep(path, code, found.get(code, []), difference)
        for path in set[str]().union(*affected.values()).difference(delta.changed):
            rules = [rule for rule in self._running if path in affected[rule]]
            found = self._check(path, [rule for rule in self._rules_for(path) if rule in rules])
            for rule in rules:
                self._keep(path, rule.info.code, found.get(rule.info.code, []), difference)
        for rule in self._running:
            self._keep(_WHOLE_VAULT, rule.info.code, list(rule.check_vault()), difference)
        return difference

    def _rules_for(self, path: str) -> list[Rule]:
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
        if self.scope.doubtful_links(path):
            kinds += ("files with doubtful links",)
        codes = self.scope.rules_for(path)
        if (codes, kinds) not in self._chosen:
            chosen = [rule for rule in self._running if rule.info.code in codes and rule.looks_at in kinds]
            self._chosen[codes, kinds] = chosen
        return self._chosen[codes, kinds]

    def _check(self, path: str, rules: list[Rule]) -> dict[str, list[Finding]]:
        document = self._model.document(path)
        found: dict[str, list[Finding]] = {}
        for rule in rules:
            for finding in rule.check(path, document):
                found.setdefault(rule.info.code, []).append(finding)
        return found

    def _keep(self, path: str, code: str, found: list[Finding], difference: Difference) -> None:
        if len(found) > 1:
            number_alike(found)
        by_code = self._found.setdefault(path, {})
        before = by_code.pop(code, [])
        if found:
            by_code[code] = found
        elif not by_code:
            del self._found[path]
        if before != found:
            difference.removed += before
            difference.added += found
