"""A property is not as the profile asks, or is a date that another rule needs and cannot read.

`p` sets it and `x` removes it. `f` completes a one-sided supersession, whose JSON also has `other`, `other_field` and
`other_value`.
"""

from collections.abc import Iterator
from functools import partial

from vaulttui.audit import fixes
from vaulttui.audit.context import AuditContext
from vaulttui.audit.finding import Detail, Finding, RuleInfo, exact_paths
from vaulttui.audit.indexes.lookups import NotesBySlug
from vaulttui.audit.rule import Example, Rule, reads, rule_types
from vaulttui.audit.rules.workflow._age import AgeRule
from vaulttui.common.translation import phrase, tr
from vaulttui.requests.offers import Offer, Option, Question
from vaulttui.requests.request import Request
from vaulttui.syntax.document import Document
from vaulttui.syntax.yaml.values import parse_date, possible_dates
from vaulttui.vault.profile.property_fault import Remedy


class BadValue(Detail, frozen=True):
    in_json = ("field", "reason", "allowed")
    field: str
    reason: str
    allowed: list[str]
    remedy: Remedy | None = None

    def sentence(self) -> str:
        """Say what is wrong with the property, in the profile's own words."""
        return self.reason

    def json(self) -> dict[str, object]:
        """Give the finding's JSON fields, with the other note, key and value if setting those would mend it."""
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
        """Say that the property cannot be read as one date, and how to write it."""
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
    examples = (
        Example(
            files={"patterns/cold-proof.md": "---\ntags: [pattern]\nstatus: nearly\n---\n"},
            json_fields="field reason allowed",
            fixes=("pick", "remove"),
            profile="tolvi",
        ),
        Example(
            files={
                "decisions/2025-03-01-yeast.md": "---\ntags: [decision]\ndate: 2025-03-01\nrepo: bakery\n"
                "status: superseded\nsuperseded_by: rye\n---\n",
                "decisions/2025-04-02-rye.md": "---\ntags: [decision]\ndate: 2025-04-02\nrepo: bakery\n"
                "status: active\n---\n",
            },
            json_fields="field reason allowed other other_field other_value",
            fixes=("fix", "pick", "remove"),
            answers={"pick": "oats"},
            leave_the_finding=("pick", "remove"),  # The same note then has another fault.
            profile="tolvi",
        ),
        Example(
            files={"inbox/Kiln.md": "---\ncreated: 06/07/2020\n---\n"},
            json_fields="field value allowed",
            fixes=("pick", "remove"),
            profile="inbox-notes",
        ),
    )
    notes_by_slug = reads(NotesBySlug)

    def __init__(self, context: AuditContext) -> None:
        super().__init__(context)
        running = (kind for code, kind in rule_types().items() if context.runs_anywhere(code))
        self._age_rules = [kind(context) for kind in running if issubclass(kind, AgeRule)]

    def check(self, path: str, document: Document) -> Iterator[Finding]:
        """Report each property that breaks the profile's schema, or is a date that an age rule cannot read."""
        with_slug = partial(self.notes_by_slug.properties_of, asker=path)
        for fault in self.profile.faults(path, document.properties, with_slug):
            detail = BadValue(fault.field, fault.reason, list(fault.allowed), fault.remedy)
            yield Finding(self.info, path, detail, fault.field, fault.reason)
        for rule in self._age_rules:
            typed = rule.typed_date(path, document)
            if typed is not None and not parse_date(typed) and rule.info.code in self.context.rules_for(path):
                yield Finding(self.info, path, UnreadableDate(rule.date_key, str(typed)), rule.date_key)

    def fixes(self, findings: list[Finding]) -> Iterator[Offer]:
        """Offer to correct or remove the property. There is no offer unless all findings are about the same key."""
        key, detail = findings[0].key, findings[0].detail
        if any(finding.key != key for finding in findings):
            return
        if isinstance(detail, BadValue):
            yield from _offers_to_correct(findings, detail)
        else:
            yield _offer_to_pick_date(findings)
        yield Offer("remove", tr("Remove {key}", key=key), lambda: fixes.RemoveProperty(key, exact_paths(findings)))


def _offers_to_correct(findings: list[Finding], detail: BadValue) -> Iterator[Offer]:
    """Offer to set the invalid property, or the matching one in the other note of a superseded decision."""

    def with_value(text: str) -> Request:
        """Make the request that sets the property to the value that the user picked or typed."""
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


def _offer_to_pick_date(findings: list[Finding]) -> Offer:
    """Offer to set the date, with each way to read the present one as an option."""
    detail = findings[0].detail_as(UnreadableDate)
    readings = []
    if len(findings) == 1:
        readings = possible_dates(detail.value)
    options = [Option(str(day), str(day), day.strftime("%d %B %Y")) for day in readings]
    question = Question(tr("A value for {key}", key=detail.field), options.copy if options else None, is_free=True)
    return fixes.offer_to_set_date(detail.field, findings, question)
