"""A note's type belongs in another folder of the layout.

In `inbox-notes`, sessions and captures belong in `inbox/`; notes, decisions and plans in `notes/`; wiki pages in
`wiki/`. `f` moves it there, and `m` where you choose.
"""

from collections.abc import Iterator

from vaulttui.audit import fixes
from vaulttui.audit.finding import Detail, Finding, RuleInfo
from vaulttui.audit.rule import Example, Rule
from vaulttui.common.translation import phrase, tr
from vaulttui.requests.offers import Offer
from vaulttui.syntax.document import Document


class WrongFolder(Detail, frozen=True):
    in_json = ("type", "expected_folder")
    type: str
    expected_folder: str

    def sentence(self) -> str:
        """Say in which folder notes of this type belong."""
        return tr("The type {type} belongs in {expected_folder}/", type=self.type, expected_folder=self.expected_folder)


class MisplacedNote(Rule):
    info = RuleInfo(
        code="E10",
        error_type="misplaced_file",
        severity="Warning",
        priority="P1",
        title=phrase("Misplaced notes"),
        importance=phrase("Its folder and its type disagree."),
        runs_everywhere=False,
    )
    examples = (
        Example(
            files={"notes/Kiln.md": "---\ntype: capture\ncreated: 2020-01-01\ntags: [clay]\n---\n"},
            json_fields="type expected_folder",
            fixes=("fix", "move"),
            answers={"move": "inbox/"},
            profile="inbox-notes",
        ),
    )

    def check(self, path: str, document: Document) -> Iterator[Finding]:
        """Report a note whose `type` belongs in another folder of the profile's layout."""
        layout = self.profile.layout
        if kind := layout.misplaced_type(path, document.properties, is_complete=self._is_complete(path, document)):
            home = layout.homes[kind]
            yield Finding(self.info, path, WrongFolder(kind, home), cause=f"{home}/")

    def _is_complete(self, path: str, document: Document) -> bool:
        """Tell whether a note is free of missing properties that rule E2 reports.

        One that is not is not judged by its type.
        """
        is_asked_for_keys = "E2" in self.context.rules_for(path)
        return not (is_asked_for_keys and self.profile.missing(path, document.properties))

    def fixes(self, findings: list[Finding]) -> Iterator[Offer]:
        """Offer to move each note to its type's folder, or where the user chooses."""
        yield from fixes.offer_to_move_home(findings, lambda finding: finding.detail_as(WrongFolder).expected_folder)
        yield fixes.offer_to_move(self.model, findings)
