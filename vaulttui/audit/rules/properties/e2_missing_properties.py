"""A valid block lacks a key that the profile requires.

Unless a format or the settings say otherwise, those are `created`, `tags` and `type`, and `status` for a note or a
decision. A blank value counts as absent. `f` adds what can be inferred and asks for the rest; `audit --fix` only adds.

- `type`: from a name that starts with `decision`, `plan`, `capture` or `session`; else from the folder.
- `created`: a date in the name; else the first git commit; else the modified time.
- `tags`: the type, the words of the name, and the folder just under `notes/`. `notes/boats/plan-new-sails.md` gets
  `[plan, new, sails, boats]`.
- `status` is never inferred.
"""

from collections.abc import Iterator
from typing import cast

import msgspec

from vaulttui.audit import fixes
from vaulttui.audit.finding import Detail, Finding, RuleInfo
from vaulttui.audit.rule import AutomaticOffer, Example, Rule
from vaulttui.common.translation import phrase, tr
from vaulttui.requests.offers import Offer
from vaulttui.requests.request import Request
from vaulttui.syntax.document import Document


class MissingKeys(Detail, frozen=True):
    in_json = ("missing", "inferable", "inferred_tags")
    missing: list[str]
    inferable: list[str]
    inferred_tags: list[str] | None

    def sentence(self) -> str:
        """Name the required properties that the note lacks."""
        return tr("It lacks {missing}", missing=", ".join(self.missing))

    def advice(self) -> list[str]:
        """Give the report's line that lists the tags inferred for the note, if there are any."""
        if not self.inferred_tags:
            return []
        return [tr("Inferred tags: {tags}", tags=", ".join(self.inferred_tags))]

    def is_auto_fixable(self) -> bool:
        """Tell whether `audit --fix` can infer at least one of the missing properties."""
        return bool(self.inferable)


class MissingProperties(Rule):
    info = RuleInfo(
        code="E2",
        error_type="missing_required_fields",
        severity="Critical",
        priority="P0",
        title=phrase("Missing properties"),
        importance=phrase("Queries that go by these properties leave this note out."),
        runs_everywhere=False,
    )
    examples = (
        Example(
            files={"inbox/Kiln.md": "---\ntype: capture\n---\n"},
            json_fields="missing inferable inferred_tags",
            fixes=("fix",),
            profile="inbox-notes",
        ),
    )

    def check(self, path: str, document: Document) -> Iterator[Finding]:
        """Report a note whose valid frontmatter lacks properties that the profile requires."""
        if not document.has_frontmatter or document.yaml_error:
            return
        if missing := self.profile.missing(path, document.properties):
            values = self.profile.inferred(path, document.properties, missing)
            tags = cast(list[str] | None, values.get("tags"))
            yield Finding(self.info, path, MissingKeys(missing, list(values), tags), cause=", ".join(missing))

    def fixes(self, findings: list[Finding]) -> Iterator[Offer]:
        """Offer to add the missing properties, asking where need be. `audit --fix` adds only the inferred ones."""

        def add_inferred() -> Request:
            """Make the request that adds only the properties that can be inferred, with no questions."""
            paths = tuple(finding.path for finding in findings if finding.is_auto_fixable)
            return fixes.FillIn(paths, profile=self.profile.name)

        offer = fixes.offer_to_fill_in(self.model, findings)
        yield AutomaticOffer(**msgspec.structs.asdict(offer), automatic_request=add_inferred)
