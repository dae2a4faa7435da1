"""A note's name is not of the form that the layout asks for.

In `inbox-notes`, that is a name in `notes/` that starts with a year and month. `f` renames it as suggested, and `m` as
you choose.
"""

from collections.abc import Iterator

from vaulttui.audit import fixes
from vaulttui.audit.finding import Detail, Finding, RuleInfo
from vaulttui.audit.rule import Example, Rule
from vaulttui.common.translation import phrase, tr
from vaulttui.requests.offers import Offer
from vaulttui.syntax.document import Document


class WrongName(Detail, frozen=True):
    in_json = ("suggested_name",)
    fault: str
    suggested_name: str | None

    def sentence(self) -> str:
        """Say how the note's name breaks the layout's naming convention."""
        return tr(self.fault)

    def advice(self) -> list[str]:
        """Give the report's line that suggests a better name, if there is one."""
        if not self.suggested_name:
            return []
        return [tr("Suggested name: {name}", name=self.suggested_name)]


class NameOffConvention(Rule):
    info = RuleInfo(
        code="E3",
        error_type="filename_convention_violation",
        severity="Warning",
        priority="P0",
        title=phrase("Names off convention"),
        importance=phrase("The name does not follow the vault's pattern for its type."),
        runs_everywhere=False,
    )
    examples = (
        Example(
            files={"notes/2020-01-kiln.md": "---\ntype: note\n---\n"},
            json_fields="suggested_name",
            fixes=("fix", "move"),
            answers={"move": "Kiln"},
            profile="inbox-notes",
        ),
    )

    def check(self, path: str, document: Document) -> Iterator[Finding]:
        """Report a note whose file name is not of the form that the profile's layout asks for."""
        layout = self.profile.layout
        if layout.is_misnamed(path):
            yield Finding(
                self.info, path, WrongName(layout.naming_fault, layout.suggested_name(path, document.properties))
            )

    def fixes(self, findings: list[Finding]) -> Iterator[Offer]:
        """Offer to rename the notes as suggested, or to move them where the user chooses."""
        names = {each.path: name for each in findings if (name := each.detail_as(WrongName).suggested_name)}
        yield from fixes.offer_suggested_names(names, [each for each in findings if each.path in names])
        yield fixes.offer_to_move(self.model, findings)
