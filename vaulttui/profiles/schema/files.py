"""Work out the files of a schema-checked note: where they go, what they hold, and what stands in their way."""

import posixpath
from collections import Counter

from vaulttui.common.errors import NoVault
from vaulttui.common.paths import fold, is_hidden, join
from vaulttui.common.text import encode, nearest
from vaulttui.common.translation import phrase, tr
from vaulttui.common.typed_paths import is_absolute
from vaulttui.edit.draft import Draft
from vaulttui.profiles.schema.checks import is_slug, request_violations, required
from vaulttui.profiles.schema.fields import NoteFields
from vaulttui.profiles.schema.index import INDEX_FILE, NO_SUCH_PLACE, entry_text, with_bullet
from vaulttui.profiles.schema.log import LOG_FILE, log_line
from vaulttui.profiles.schema.model import SCHEMA_FILE, Violation, quote_value
from vaulttui.profiles.schema.reader import load_schema
from vaulttui.profiles.schema.text import (
    body_text,
    companion_properties,
    given_tags,
    has_companion,
    note_properties,
    note_text,
)
from vaulttui.syntax.lines import appended
from vaulttui.syntax.parser import parse
from vaulttui.vault.config.settings import vault_settings

RULES_FILE = "CLAUDE.md"
RAW_FOLDER = "Raw"
DEFAULT_FOLDERS = {"note": "Notes", "skill-build-plan": "skill-lab", "raw": RAW_FOLDER}  # `raw` is a pair's primary.
_RESERVED_FOLDERS = ("_meta", "_templates", "_bases")


def _lacking(root: str, files: list[str]) -> str:
    """Word the error for a vault that lacks one or two of the files that it needs."""
    if len(files) == 1:
        return tr("{root} has no {file}.", root=root, file=files[0])
    return tr("{root} has no {file} and no {other}.", root=root, file=files[0], other=files[1])


class NoteFiles:
    """Check a request against the vault, and then stage its note, companion, log line and index bullet.

    Making one changes nothing. Call `stage` only if there are no `violations`.
    """

    def __init__(self, request: NoteFields, draft: Draft) -> None:
        if missing := [name for name in (SCHEMA_FILE, RULES_FILE) if not draft.disk.is_file(name)]:
            hint = tr(
                "A vault needs both {schema_file} and {rules_file} to take schema-checked notes.",
                schema_file=SCHEMA_FILE,
                rules_file=RULES_FILE,
            )
            raise NoVault(_lacking(str(draft.root), missing), hint)
        self._request, self._draft = request, draft
        self._schema = load_schema(draft.root)
        self._folders = DEFAULT_FOLDERS | vault_settings(draft.root).write.folders
        self._log = draft.read(LOG_FILE)
        self._warnings: list[str] = []
        self._skipped: list[Violation] = []
        self.violations = list(request_violations(request, self._schema, self._log or b""))
        self._path = self._note_path()
        self._companion = self._companion_path()
        self._index = self._new_index()

    def stage(self) -> None:
        """Write the note, its companion, its log line and its index bullet to the draft, and fill in its report."""
        request, draft = self._request, self._draft
        assert self._path
        draft.required_files.update(
            filter(None, (self._path, self._companion, LOG_FILE, INDEX_FILE))
        )  # All or nothing.
        if repeated := [tag for tag, count in Counter(given_tags(request)).items() if count > 1]:
            self._warnings.append(tr("Repeated tags were dropped: {names}.", names=", ".join(repeated)))
        self._stage_note(self._path)
        if self._companion:
            self._stage_companion(self._companion)
        if self._log is None:
            self._warnings.append(tr("{log_file} did not exist, so it was started.", log_file=LOG_FILE))
        line = log_line(self._log or b"", request.today, request.log_op, request.log_details.strip())
        draft.write(LOG_FILE, appended(self._log or b"", encode(line + "\n")))
        indexed = None
        if self._index is not None:
            self._stage_index(self._index)
            indexed = entry_text(request.index_entry_text)
        for warning in self._warnings + [
            tr("Skipped: {message}", message=violation.message) for violation in self._skipped
        ]:
            draft.warn(warning)
        unresolved, skill_refs = self._unresolved_links(self._path)
        modified = draft.disk.modified(SCHEMA_FILE)
        draft.report.update(
            status="partial" if self._skipped else "success",
            wrote=self._path,
            companion=self._companion,
            logged=line,
            indexed=indexed,
            schema={"path": SCHEMA_FILE, "modified": modified.isoformat()},
            overwrite_policy=request.overwrite_policy,
            unresolved=unresolved,
            skill_refs=skill_refs,
        )

    def _refuse(self, field: str, rule: str, value: str, message: str) -> None:
        """Record a violation, which will keep the note from being written."""
        self.violations.append(Violation(field, rule, value, [], message))

    def _skip_or_refuse(self, violation: Violation) -> None:
        """Record a violation as a skipped part if the request has `allow_partial`, and otherwise as a refusal."""
        if self._request.allow_partial:
            self._skipped.append(violation)
        else:
            self.violations.append(violation)

    def _top_folder(self, path: str) -> str:
        """Give a path's first folder, in lower case and with symlinks followed."""
        return fold(self._draft.disk.real_path(path).split("/")[0])

    def _checked_folder(self, field: str, given: str) -> str | None:
        """Return the folder's normalised path if a note may go there. Otherwise record a violation, and return None."""
        folder = posixpath.normpath(given.strip())
        if folder == ".":
            folder = ""
        if is_absolute(folder) or is_hidden(folder) or not folder.isprintable() or self._top_folder(folder) == "..":
            self._refuse(
                field,
                "folder",
                given,
                tr("The folder {folder} is not a visible folder of the vault.", folder=quote_value(given)),
            )
        elif {fold(folder).split("/")[0], self._top_folder(folder)}.intersection(_RESERVED_FOLDERS):
            reserved = ", ".join(f"{name}/" for name in _RESERVED_FOLDERS)
            self._refuse(
                field,
                "folder",
                given,
                tr(
                    "A note cannot go to {folder}: {reserved} are reserved.",
                    folder=quote_value(given),
                    reserved=reserved,
                ),
            )
        elif not self._draft.disk.is_folder(folder):
            names = list(filter(self._draft.disk.is_folder, self._draft.disk.names_in("")))
            names = [name for name in names if not is_hidden(name) and name not in _RESERVED_FOLDERS]
            message = tr("The folder {folder} does not exist, and none is ever made.", folder=quote_value(given))
            self.violations.append(Violation(field, "folder", given, names, message + nearest(folder, names)))
        else:
            return folder
        return None

    def _file_in(self, folder: str) -> str:
        """Return the path of `SLUG.md` in a folder, in the letter case of an existing file if there is one."""
        name = f"{self._request.slug}.md"
        namesakes = [other for other in self._draft.disk.names_in(folder) if fold(other) == name]
        return join(folder, max(namesakes, default=name))

    def _note_path(self) -> str | None:
        """Work out the note's path, and record a violation if it may not be written there.

        Return None if there is no usable folder or slug.
        """
        request = self._request
        default = self._folders.get("raw" if has_companion(request) else request.target_type)
        given = request.target_folder.strip() or default
        if given is None:
            if request.target_type in self._schema.types:
                why = phrase("{field} is required, since the type {type} has no default folder.")
                self.violations.append(required("target_folder", [], why, type=request.target_type))
            return None
        folder = self._checked_folder("target_folder", given)
        if folder is None:
            return None
        path = None
        if is_slug(request.slug):
            path = self._file_in(folder)
        is_raw = fold(RAW_FOLDER) in (fold(folder).split("/")[0], self._top_folder(path or folder))
        if is_raw and request.target_type == "note":
            self._refuse(
                "target_folder", "raw", given, tr("The type note does not go to {folder}/.", folder=RAW_FOLDER)
            )
        elif path and fold(path) in (LOG_FILE, INDEX_FILE, fold(RULES_FILE)):
            self._refuse(
                "slug", "reserved", request.slug, tr("{path} is the vault's own file. Choose another slug.", path=path)
            )
        elif path and self._draft.exists(path):
            if is_raw:
                message = tr(
                    "{path} exists, and a file in {folder}/ is never changed. Choose another slug.",
                    path=path,
                    folder=RAW_FOLDER,
                )
                self._refuse("slug", "exists", request.slug, message)
            elif request.overwrite_policy == "fail":
                message = tr(
                    "{path} exists. Choose another slug, or the overwrite_policy append or overwrite.", path=path
                )
                self._refuse("slug", "exists", request.slug, message)
        return path

    def _companion_path(self) -> str | None:
        """Work out the path of the companion, the source note that describes a raw file.

        Return None if none is asked for, or it cannot be written.
        """
        if not has_companion(self._request):
            return None
        folder = self._checked_folder("companion_body", self._folders["note"])
        if folder is None or not is_slug(self._request.slug):
            return None
        path = self._file_in(folder)
        if self._path and fold(path) == fold(self._path):
            message = tr("The note and its companion would both be {path}. Give another target_folder.", path=path)
            self._refuse("target_folder", "folder", folder, message)
        elif self._draft.exists(path):
            self._skip_or_refuse(
                Violation("slug", "exists", path, [], tr("The companion's path, {path}, is taken.", path=path))
            )
        else:
            return path
        return None

    def _new_index(self) -> bytes | None:
        """Return `index.md` with the note's bullet added, or None if none is asked for or it has no place."""
        request = self._request
        if not request.index_entry or not request.index_section.strip():
            return None
        index = self._draft.read(INDEX_FILE)
        if index is None:
            message = tr(
                "{index_file} does not exist, so it has no heading {heading}.",
                index_file=INDEX_FILE,
                heading=quote_value(request.index_section),
            )
            result: bytes | Violation = Violation("index_section", NO_SUCH_PLACE, request.index_section, [], message)
        else:
            text = entry_text(request.index_entry_text)
            result = with_bullet(index, request.index_section, request.index_subsection, text)
        if isinstance(result, bytes):
            return result
        if result.rule == NO_SUCH_PLACE:
            self._skip_or_refuse(result)
        else:
            self.violations.append(result)
        return None

    def _stage_note(self, path: str) -> None:
        """Write the note to the draft. If it exists, append to it or overwrite it as the request says, and warn."""
        request, existing = self._request, self._draft.read(path)
        if existing is not None and request.overwrite_policy == "append":
            addition = f"\n---\n\n{body_text(request.artifact_body)}\n"
            self._draft.write(path, appended(existing, encode(addition)))
            self._warnings.append(
                tr("{path} existed, so the body was appended. Its frontmatter is as it was.", path=path)
            )
            return
        self._draft.replace(path, encode(note_text(note_properties(request, self._schema), request.artifact_body)))
        if existing is not None:
            self._warnings.append(tr("{path} existed, and was overwritten. `vaulttui undo` brings it back.", path=path))

    def _stage_companion(self, path: str) -> None:
        """Write the companion note to the draft.

        Warn if it breaks the schema, or its source file is not in the vault.
        """
        properties = companion_properties(self._request)
        self._draft.replace(path, encode(note_text(properties, self._request.companion_body)))
        if lacking := self._schema.missing(properties):
            self._warnings.append(
                tr("The companion lacks what the schema asks of a source: {names}.", names=", ".join(lacking))
            )
        if unknown := [violation.field for violation in self._schema.violations(properties)]:
            self._warnings.append(
                tr("The companion has fields that the schema does not list: {names}.", names=", ".join(unknown))
            )
        if not self._draft.resolve_name(str(properties["path"]), path):
            self._warnings.append(
                tr("The companion's path names {path}, which is not in the vault.", path=properties["path"])
            )

    def _stage_index(self, index: bytes) -> None:
        """Write the new `index.md` to the draft, or warn that it had the bullet already."""
        if index == self._draft.read(INDEX_FILE):
            self._warnings.append(
                tr("{index_file} has that bullet already, so it was left as it is.", index_file=INDEX_FILE)
            )
        else:
            self._draft.write(INDEX_FILE, index)

    def _unresolved_links(self, path: str) -> tuple[list[str], list[str]]:
        """List the targets of the body's broken links: first those not in `known_skill_refs`, then those that are."""
        body = encode("\n" + body_text(self._request.artifact_body))
        links = {fold(link.target): link for link in reversed(parse(path, body).references) if link.kind == "link"}
        lost = [
            link.target
            for link in sorted(links.values(), key=lambda link: link.start)
            if not any(self._draft.resolve_name(name, path) for name in (link.target, link.fallback or link.target))
        ]
        expected = {fold(name.strip("[] ")) for name in self._request.known_skill_refs}
        return [name for name in lost if fold(name) not in expected], [name for name in lost if fold(name) in expected]
