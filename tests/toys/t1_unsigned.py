"""A note has no signature."""

from collections.abc import Iterator

from vaulttui.refactorings.sign import Sign

from vaulttui.audit.finding import Detail, Finding, RuleInfo
from vaulttui.audit.rule import Rule
from vaulttui.requests.offers import Offer
from vaulttui.syntax.document import Document


class NoSignature(Detail, frozen=True):
    in_json = ("size",)
    size: int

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

    def check(self, path: str, document: Document) -> Iterator[Finding]:
        data = self.model.content_of(path)
        if b"Signed, " not in data:
            yield Finding(self.info, path, NoSignature(len(data)))

    def offers(self, findings: list[Finding]) -> Iterator[Offer]:
        yield Offer("fix", "Sign it", lambda: Sign("/" + findings[0].path, "the app"))
