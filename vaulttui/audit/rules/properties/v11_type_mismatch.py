"""A value does not fit the type that `.obsidian/types.json` gives its key.

An empty value fits every type, and so does a template's placeholder. A date fits only as `2026-03-04`, with or
without a time. `f` converts the values that have one clear reading, and `p` gives the key another type.
"""

from collections.abc import Iterator
from typing import get_args

from vaulttui.audit import fixes
from vaulttui.audit.finding import Detail, Finding, RuleInfo, by_cause, exact_paths
from vaulttui.audit.rule import Example, Rule
from vaulttui.common.text import shortened
from vaulttui.common.translation import phrase, tr
from vaulttui.requests.offers import Offer, Option, Question
from vaulttui.requests.request import Request
from vaulttui.syntax.document import Document
from vaulttui.syntax.yaml.types import PropertyType, fits, type_of


class Mismatch(Detail, frozen=True):
    in_json = ("field", "expected", "found")
    field: str
    expected: PropertyType
    found: str
    value: str

    def sentence(self) -> str:
        """Say which type the property should have, and which type and value it has."""
        return tr(
            "{key} has the type {expected}, but its value is {found}: {value}",
            key=self.field,
            expected=self.expected,
            found=self.found,
            value=self.value,
        )

    def label(self) -> str:
        """Give `key: expected type`, as the title of the Triage row that groups this property's findings."""
        return f"{self.field}: {self.expected}"


def _is_placeholder(value: object) -> bool:
    """Tell whether a template fills in a value. To YAML, `{{date}}` is a mapping."""
    if isinstance(value, str):
        return "{{" in value or "<%" in value
    return isinstance(value, dict) and all(item is None for item in value.values())


class TypeMismatch(Rule):
    info = RuleInfo(
        code="V11",
        error_type="property_type_mismatch",
        severity="Warning",
        priority="P2",
        title=phrase("Value of the wrong type"),
        importance=phrase("Obsidian shows a warning for it, and queries sort and compare it wrongly."),
    )
    examples = (
        Example(
            files={".obsidian/types.json": '{"types": {"cone": "number"}}', "Kiln.md": "---\ncone: '6'\n---\n"},
            json_fields="field expected found",
            fixes=("fix", "pick", "create", "remove"),
            answers={"pick": "text", "create": "10"},
        ),
    )

    def check(self, path: str, document: Document) -> Iterator[Finding]:
        """Report each property whose value does not fit the type that Obsidian's `types.json` gives it."""
        types = self.context.obsidian.types
        if not types:
            return
        for key, value in document.properties.items():
            wanted = types.get(key.lower())
            if wanted and not fits(value, wanted) and not _is_placeholder(value):
                detail = Mismatch(key, wanted, type_of(value), shortened(str(value), 60))
                yield Finding(self.info, path, detail, key.lower(), key.lower())

    def fixes(self, findings: list[Finding]) -> Iterator[Offer]:
        """Offer to convert the values that have one clear reading; for one key, also to retype, set or remove it."""
        if clear := list(filter(self._has_one_reading, findings)):
            title = tr("Convert the value|Convert {count:,} values", count=len(clear))
            covered = [finding.identity for finding in clear]
            yield Offer(
                "fix", title, lambda: fixes.together(list(map(_convert_values, by_cause(clear))), title), covers=covered
            )
        if len(by_cause(findings)) > 1:
            return
        detail = findings[0].detail_as(Mismatch)
        key, paths = detail.field, exact_paths(findings)
        others = [Option(name, name) for name in get_args(PropertyType) if name != detail.expected]

        def with_type(name: str) -> Request:
            """Make the request that gives the property the type that the user picked."""
            return fixes.Retype.from_words([key, name], {})

        def with_value(text: str) -> Request:
            """Make the request that sets the property, in the findings' notes, to the YAML that the user typed."""
            return fixes.SetProperty.from_words([key, text, *paths], {})

        yield Offer(
            "pick", tr("Give {key} another type…", key=key), with_type, [Question(tr("Which type?"), others.copy)]
        )
        yield Offer("create", tr("Set {key}…", key=key), with_value, [Question(tr("Its value, as YAML"), is_free=True)])
        yield Offer("remove", tr("Remove {key}", key=key), lambda: fixes.RemoveProperty(key, paths))

    def _has_one_reading(self, finding: Finding) -> bool:
        """Tell whether the value converts to its key's type in only one way."""
        detail = finding.detail_as(Mismatch)
        value = self.model.document(finding.path).properties.get(detail.field)
        return finding.key == "tags" or fixes.can_convert_value(value, detail.expected)


def _convert_values(findings: list[Finding]) -> Request:
    """Make the request that converts one key's values in the findings' notes."""
    detail = findings[0].detail_as(Mismatch)
    return fixes.Retype(detail.field, detail.expected, where=tuple(finding.path for finding in findings))
