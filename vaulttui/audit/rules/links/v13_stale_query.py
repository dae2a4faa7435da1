"""A query or a setting names a folder or a file by its whole path, and there is none.

Templates are spared, and so are the folders that a plugin makes when it needs them. Letter case counts in Dataview's
`FROM`, as it does to Dataview. `f` takes the best suggestion, `p` a folder or file that you pick, and `c` creates it.
"""

import unicodedata
from collections.abc import Iterator
from typing import Literal

from vaulttui.audit import fixes
from vaulttui.audit.context import ResolvedLinks
from vaulttui.audit.finding import Finding, RuleInfo
from vaulttui.audit.indexes.lookups import DiskPaths, SettingsFiles
from vaulttui.audit.rule import Example, is_placeholder, reads
from vaulttui.audit.rules.links._missing_target import MissingFile, MissingTargetRule
from vaulttui.audit.suggestions.ranking import Suggestion, outranked
from vaulttui.common.paths import fold, is_hidden, name_of
from vaulttui.common.translation import phrase, tr
from vaulttui.requests.offers import Offer, Option, Question
from vaulttui.requests.options import file_options, folder_options
from vaulttui.syntax.document import PATH_FORMS, Form, Reference
from vaulttui.syntax.file_kinds import is_note
from vaulttui.vault.index.resolver import Resolution

_Kind = Literal["folder", "file", "either"]
_KINDS: dict[Form, _Kind] = {"folder": "folder", "source": "either"}
# A query goes by paths, so that what else a note is called says nothing.
_BY_ITS_PATH = ("renamed", "git", "elsewhere", "punctuation", "format", "similar", "words")


class StalePath(MissingFile, frozen=True):
    in_json = ("target", "language")
    language: str = ""
    kind: _Kind = "either"

    def sentence(self) -> str:
        """Say that no folder or file has the path that the query or setting names."""
        if self.kind == "folder":
            return tr('No folder has the path "{target}"', target=self.target)
        if self.kind == "file":
            return tr('No file has the path "{target}"', target=self.target)
        return tr('No folder or file has the path "{target}"', target=self.target)

    def missing_file(self) -> str:
        """Give the path that is not there, or an empty text if only a folder can be meant."""
        return "" if self.kind == "folder" else self.target


class StaleQuery(MissingTargetRule):
    info = RuleInfo(
        code="V13",
        error_type="stale_query",
        severity="Warning",
        priority="P2",
        title=phrase("Stale queries and settings"),
        importance=phrase("The query shows nothing, or the setting does nothing, and neither says so."),
    )
    examples = (
        Example(
            files={"Log.md": '```dataview\nLIST FROM "Glazes"\n```\n', "Pottery/Glazes/Ash.md": "Grey."},
            json_fields="target language",
            fixes=("fix", "pick", "create"),
        ),
    )
    looks_at = "files with queries"
    disk_paths = reads(DiskPaths)
    settings_files = reads(SettingsFiles)

    def links_in(self, path: str) -> ResolvedLinks:
        """List the references that a file makes in queries or settings, each with where it leads."""
        return [(link, resolution) for link, resolution in self.links.of(path) if link.language]

    def check_vault(self) -> Iterator[Finding]:
        """Report the missing paths that the settings of Obsidian and its plugins name."""
        if self.info.code in self.context.rules:
            for path in self.settings_files.paths():
                yield from self.check(path, self.model.document(path))

    def check_link(self, source: str, link: Reference, resolution: Resolution) -> Finding | None:
        """Report a path in a query or a setting if there is no such file or folder, unless it is optional."""
        if link.form not in PATH_FORMS or link.role == "optional" or link.kind == "mention":
            return None
        if is_placeholder(link, link.target) or self._target_exists(source, link, resolution.path):
            return None
        detail = StalePath(link.target, link.language, _KINDS.get(link.form, "file"))
        key = fold(link.target)
        return Finding(self.info, source, detail, key, f"{detail.kind}:{key}", link.line, link.column)

    def _target_exists(self, source: str, link: Reference, file: str | None) -> bool:
        """Tell whether the path that a query or a setting names is there.

        `file` is what it resolves to, if anything.
        """
        minds_case = link.form == "source" and link.language != "settings"  # As Dataview does.
        target = unicodedata.normalize("NFC", link.target)
        if file:
            return not minds_case or unicodedata.normalize("NFC", file) in (target, target + ".md")
        if link.form in _KINDS and self.model.resolver.has_folder(target):
            spelled = (target, unicodedata.normalize("NFD", target))
            return not minds_case or any(next(self.model.under(folder), None) for folder in spelled)
        may_be_unknown = link.form in _KINDS or is_hidden(target)
        return may_be_unknown and not target.endswith("/") and self.disk_paths.has(link.target, asker=source)

    def suggestions(self, finding: Finding) -> list[Suggestion]:
        """List the folders and files that the missing path may have meant, the likelier kind first."""
        missing = finding.detail_as(StalePath)
        folders, files = [], []
        if missing.kind != "file":
            folders = self.context.suggester.folders_for(missing.target)
        if missing.kind != "folder":
            files = [each for each in super().suggestions(finding) if each.reason in _BY_ITS_PATH]
        if folders and files and files[0].score > folders[0].score:
            return files + outranked(folders)
        if folders:
            return folders + outranked(files)
        return files

    def picking_question(self, findings: list[Finding], likely: list[Option]) -> tuple[str, Question]:
        """Give the label and the question by which the user picks the folder meant, or the file if one is needed."""
        kinds = {finding.detail_as(StalePath).kind for finding in findings}
        if "file" in kinds:
            return super().picking_question(findings, likely)

        def options() -> list[Option]:
            """List the suggestions, then the other folders, and then the notes if a note would do too."""
            suggested = {option.value for option in likely}
            _root, *rest = folder_options(self.model)
            if "folder" not in kinds:
                rest += file_options(self.model, notes_only=True)
            return likely + [option for option in rest if option.value not in suggested]

        return tr("Pick a folder…"), Question(tr("Which folder was meant?"), options)

    def offers_to_create(self, findings: list[Finding]) -> Iterator[Offer]:
        """Offer to create the missing paths: as folders if all can be folders, or else as notes if all can be notes."""
        details = [finding.detail_as(StalePath) for finding in findings]
        if all(detail.kind != "file" and not is_note(detail.target) for detail in details):
            folders = tuple(sorted({detail.target.strip("/") for detail in details}))
            label = tr("Create the folder|Create all {count:,} folders", count=len(folders))
            yield Offer("create", label, lambda: fixes.CreateFolders(folders))
        elif all(is_note(detail.target) or "." not in name_of(detail.target) for detail in details):
            yield from super().offers_to_create(findings)
