"""A property is not as the profile asks, or is a date that another rule needs and cannot read.

`p` sets it and `x` removes it. `f` completes a one-sided supersession, whose JSON also has `other`, `other_field` and
`other_value`.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial

from vaulttui.audit import fixes
from vaulttui.audit.context import AuditScope
from vaulttui.audit.finding import Detail, Finding, RuleInfo, exact_paths
from vaulttui.audit.rule import Rule, rule_types
from vaulttui.audit.rules.workflow._age import AgeRule
from vaulttui.common.paths import fold
from vaulttui.common.translation import phrase, tr
from vaulttui.requests.offers import Offer, Option, Question
from vaulttui.requests.request import Request
from vaulttui.syntax.document import Document
from vaulttui.syntax.yaml.values import Properties, date_readings, parse_date
from vaulttui.vault.model import Delta
from vaulttui.vault.profile.property_fault import Remedy


class BadValue(Detail, frozen=True):
    in_json = ("field", "reason", "allowed")
    field: str
    reason: str
    allowed: list[str]
    remedy: Remedy | None = None

    def sentence(self) -> str:
        return self.reason

    def json(self) -> dict[str, object]:
        fields = super().json()
        if self.remedy:
            fields |= {"other": self.remedy.path, "other_field": self.remedy.key, "other_value": self.remedy.value}
        return fields


class UnreadableDate(Detail, frozen=True):
    in_json = ("field", "value", "allowed")
    field: str
    value: str
    allowed: list[str] = []

    def sentence(self) -> str:
        return tr(
            '{field} is "{value}", which cannot be read as one date; write it as YYYY-MM-DD',
            field=self.field,
            value=self.value,
        )


class InvalidProperty(Rule):
    info = RuleInfo(
        code="V4",
        error_type="schema_violation",
        severity="Warning",
        priority="P1",
        title=phrase("Invalid properties"),
        importance=phrase("Queries and rules cannot rely on this value."),
    )

    def __init__(self, scope: AuditScope) -> None:
        super().__init__(scope)
        running = (kind for code, kind in rule_types().items() if scope.runs_anywhere(code))
        self._age_rules = [kind(scope) for kind in running if issubclass(kind, AgeRule)]
        self._askers: defaultdict[str, set[str]] = defaultdict(set)  # The notes that looked at each slug.

    def check(self, path: str, document: Document) -> Iterator[Finding]:
        for fault in self.profile.faults(path, document.properties, partial(self._with_slug, path)):
            detail = BadValue(fault.field, fault.reason, list(fault.allowed), fault.remedy)
            yield Finding(self.info, path, detail, fault.field, fault.reason)
        for rule in self._age_rules:
            typed = rule.typed_date(path, document)
            if typed is not None and not parse_date(typed) and rule.info.code in self.scope.rules_for(path):
                yield Finding(self.info, path, UnreadableDate(rule.date_key, str(typed)), rule.date_key)

    def _with_slug(self, asker: str, slug: str) -> dict[str, Properties]:
        self._askers[fold(slug)].add(asker)
        return {path: self.model.document(path).properties for path in self.model.resolver.with_slug(slug)}

    def affected(self, delta: Delta) -> set[str]:
        askers: set[str] = set()
        if self._askers:
            for slug in filter(None, map(self.profile.slug_of, delta.changed)):
                askers.update(self._askers.pop(fold(slug), ()))
        return askers

    def offers(self, findings: list[Finding]) -> Iterator[Offer]:
        key, detail = findings[0].key, findings[0].detail
        if any(finding.key != key for finding in findings):
            return
        if isinstance(detail, BadValue):
            yield from _correcting(findings, detail)
        else:
            yield _choosing_a_date(findings)
        yield Offer("remove", tr("Remove {key}", key=key), lambda: fixes.RemoveProperty(key, exact_paths(findings)))


def _correcting(findings: list[Finding], detail: BadValue) -> Iterator[Offer]:
    def with_value(text: str) -> Request:
        if detail.allowed:
            return fixes.SetProperty(detail.field, text, exact_paths(findings))
        return fixes.SetProperty.from_texts(
            {"key": [detail.field], "value": [text], "paths": exact_paths(findings)}, {}
        )

    if len(findings) == 1 and (remedy := detail.remedy):
        label = tr("Set {key} in the other decision", key=remedy.key)
        yield Offer("fix", label, lambda: fixes.SetProperty(remedy.key, remedy.value, ("/" + remedy.path,)))
    question = fixes.value_question(detail.field, detail.allowed, is_free=False)
    yield Offer("pick", tr("Set {key}…", key=detail.field), with_value, [question])


def _choosing_a_date(findings: list[Finding]) -> Offer:
    detail = findings[0].detail_as(UnreadableDate)
    readings = []
    if len(findings) == 1:
        readings = date_readings(detail.value)
    options = [Option(str(day), str(day), day.strftime("%d %B %Y")) for day in readings]
    question = Question(tr("A value for {key}", key=detail.field), options.copy if options else None, is_free=True)
    return fixes.dating(detail.field, findings, question)
