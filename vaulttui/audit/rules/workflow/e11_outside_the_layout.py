"""A note is in none of the layout's folders.

In `inbox-notes`, those are `inbox/`, `notes/`, `wiki/` and `assets/`, and `_index.md` is spared. `f` moves it to its
type's folder, and `m` where you choose.
"""

from collections.abc import Iterator

from vaulttui.audit import fixes
from vaulttui.audit.finding import Detail, Finding, RuleInfo
from vaulttui.audit.rule import Example, Rule
from vaulttui.common.paths import folder_of
from vaulttui.common.translation import phrase, tr
from vaulttui.requests.offers import Offer
from vaulttui.syntax.document import Document


class Outside(Detail, frozen=True):
    in_json = ("folders", "expected_folder")
    folders: list[str]
    expected_folder: str | None

    def sentence(self) -> str:
        """Name the layout's folders, and say that the note is in none of them."""
        return tr("It is outside {folders}", folders=", ".join(self.folders))


class OutsideTheLayout(Rule):
    info = RuleInfo(
        code="E11",
        error_type="unstructured_path",
        severity="Warning",
        priority="P1",
        title=phrase("Outside the layout"),
        importance=phrase("Tools that rely on the vault's folders do not look here."),
        runs_everywhere=False,
    )
    examples = (
        Example(
            files={"Kiln.md": "---\ntype: note\n---\n"},
            json_fields="folders expected_folder",
            fixes=("fix", "move"),
            answers={"move": "notes/"},
            profile="inbox-notes",
        ),
    )

    def check(self, path: str, document: Document) -> Iterator[Finding]:
        """Report a note that is in none of the folders of the profile's layout."""
        layout = self.profile.layout
        if layout.is_outside(path):
            detail = Outside([f"{folder}/" for folder in layout.folders], layout.home_of(document.properties))
            yield Finding(self.info, path, detail, cause=folder_of(path) + "/")

    def fixes(self, findings: list[Finding]) -> Iterator[Offer]:
        """Offer to move each note to its type's folder, if it has one, or where the user chooses."""
        yield from fixes.offer_to_move_home(findings, lambda finding: finding.detail_as(Outside).expected_folder)
        yield fixes.offer_to_move(self.model, findings)
