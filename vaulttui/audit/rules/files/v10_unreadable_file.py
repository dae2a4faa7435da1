"""A file or folder cannot be opened, or is not what its name says.

That takes in a note that is not UTF-8 or is over 32 MiB, and a canvas or a Base that does not parse. `d` deletes it.
"""

from collections.abc import Iterator

from vaulttui.audit import fixes
from vaulttui.audit.finding import Detail, Finding, RuleInfo
from vaulttui.audit.rule import Example, Rule
from vaulttui.common.translation import phrase, tr
from vaulttui.requests.offers import Offer
from vaulttui.syntax.document import Document
from vaulttui.syntax.yaml.errors import describe_yaml_error

_SENTENCES = {
    "unreadable": phrase("It cannot be opened: {reason}"),
    "too_large": phrase("It is larger than the limit of 32 MiB, and is not read"),
    "not_utf8": phrase("It is not UTF-8: the first bad byte is {reason}"),
    "not_text": phrase("It is not UTF-8 text, and its links cannot be read"),
    "malformed": phrase("It does not parse: {reason}"),
    "unusable": phrase("It cannot be used: {reason}"),
}


class ReadingProblem(Detail, frozen=True):
    in_json = ("reason",)
    problem: str
    reason: str

    def sentence(self) -> str:
        """Say why the file cannot be read: it is too large, is not UTF-8, does not parse, and so on."""
        return tr(_SENTENCES[self.problem], reason=describe_yaml_error(self.reason))


class UnreadableFile(Rule):
    info = RuleInfo(
        code="V10",
        error_type="unreadable_file",
        severity="Warning",
        priority="P1",
        title=phrase("Unreadable files"),
        importance=phrase("Its text and links may be missed, or shown wrongly."),
    )
    examples = (Example(files={"Board.canvas": "{"}, json_fields="reason", fixes=("delete",)),)
    looks_at = "all files"

    def check(self, path: str, document: Document) -> Iterator[Finding]:
        """Report a file that could not be opened, decoded or parsed."""
        if document.problem and document.problem in _SENTENCES:
            detail = ReadingProblem(document.problem, document.problem_detail)
            yield Finding(self.info, path, detail, line=document.problem_line or None)

    def check_vault(self) -> Iterator[Finding]:
        """Report the folders that cannot be opened, and the files that the vault's profile cannot use."""
        for folder, reason in self.model.closed_folders.items():
            if self.info.code in self.context.rules_for(folder + "/"):
                yield Finding(self.info, folder or ".", ReadingProblem("unusable", reason), key="use")
        if self.info.code in self.context.rules:
            for path, reason in self.profile.unusable_files().items():
                yield Finding(self.info, path, ReadingProblem("unusable", reason), key="use")

    def fixes(self, findings: list[Finding]) -> Iterator[Offer]:
        """Offer to delete the unreadable files."""
        yield fixes.offer_to_delete(findings)
