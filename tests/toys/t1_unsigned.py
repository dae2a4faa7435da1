"""A note has no signature."""

from collections.abc import Iterator

from vaulttui.refactorings.sign import Sign

from vaulttui.audit.finding import Detail, Finding, RuleInfo
from vaulttui.audit.indexes.links import Backlinks
from vaulttui.audit.rule import Example, Rule, reads
from vaulttui.requests.offers import Offer
from vaulttui.syntax.document import Document


class NoSignature(Detail, frozen=True):
    in_json = ("size", "readers")
    size: int
    readers: int  # The notes that link to it.

    def sentence(self) -> str:
        return "Nobody has signed it"


class Unsigned(Rule):
    info = RuleInfo(
        code="T1",
        error_type="unsigned_note",
        severity="Critical",
        priority="P0",
        title="Unsigned notes",
        importance="Nobody answers for it.",
    )
    examples = (
        Example(
            files={"Kiln.md": "Hot.\n", "Pot.md": "[[Kiln]]\nSigned, potter\n"},
            json_fields="size readers",
            fixes=("fix",),
        ),
    )
    backlinks = reads(Backlinks)

    def check(self, path: str, document: Document) -> Iterator[Finding]:
        data = self.model.content_of(path)
        if b"Signed, " not in data:
            yield Finding(self.info, path, NoSignature(len(data), len(self.backlinks.of(path))))

    def fixes(self, findings: list[Finding]) -> Iterator[Offer]:
        yield Offer("fix", "Sign it", lambda: Sign("/" + findings[0].path, "the app"))
