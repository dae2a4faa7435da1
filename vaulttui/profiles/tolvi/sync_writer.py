"""Stage the documents of a `sync` in a draft. Faults are collected, so that one refusal names them all."""

from collections import defaultdict
from difflib import get_close_matches

from vaulttui.common.errors import CannotEdit
from vaulttui.common.paths import fold, slugify
from vaulttui.common.text import encode
from vaulttui.common.translation import tr
from vaulttui.edit.draft import Draft
from vaulttui.profiles.tolvi import documents
from vaulttui.profiles.tolvi.entry import Fault, SyncEntry
from vaulttui.syntax.lines import appended
from vaulttui.syntax.yaml.edit.properties import editable_properties, set_property
from vaulttui.syntax.yaml.values import is_blank


class SyncWriter:
    def __init__(self, draft: Draft) -> None:
        self.draft = draft
        self.repo = documents.check_meta(draft.root).workspace
        if not documents.is_slug_value(self.repo):
            self.repo = slugify(self.repo)
        self.faults: list[Fault] = []
        self.documents: list[dict[str, str]] = []  # Each one's type, slug, path and action.
        self._lacking_successor: dict[str, SyncEntry] = {}  # New decisions whose status is superseded, by slug.
        self._by_slug: defaultdict[str, list[str]] = defaultdict(list)
        for doc_type in ("decision", "pattern"):
            for path in documents.document_paths(draft.root, doc_type):
                self._by_slug[fold(documents.slug_of(path) or "")].append(path)

    def record(self, entry: SyncEntry, *, append: bool | None) -> None:
        """Check one document, and stage it.

        For a pattern, `append` is True if it must exist and False if it must not.
        """
        is_addition = entry.doc_type == "pattern" and bool(self._paths_with(entry.slug))
        faults = list(entry.faults(is_new=not is_addition))
        self.faults += faults
        existing = self._existing(entry, append)
        old = entry.given.get("supersedes")
        if entry.doc_type == "decision" and documents.is_slug_value(old):
            self._supersede(str(old), entry)
            self._lacking_successor.pop(str(old), None)
        if entry.doc_type == "decision" and entry.properties["status"] == "superseded":
            self._lacking_successor[entry.slug] = entry
        if entry.doc_type != "session" and documents.is_slug(entry.slug) and not self._by_slug[entry.slug]:
            self._by_slug[entry.slug].append(entry.path)
        if not faults:
            self._write(entry, existing)

    def check_successors(self) -> None:
        """Refuse a superseded decision with no successor. Call it last, since a later document may supply one."""
        for entry in self._lacking_successor.values():
            message = tr("a superseded decision needs `superseded_by`; record it as active, then supersede it")
            self.faults.append(entry.fault("status", message))

    def _paths_with(self, slug: str) -> list[str]:
        """List the decisions and patterns that have this slug, including those recorded earlier in this request."""
        if not documents.is_slug_value(slug):
            return []
        return self._by_slug[slug]

    def _existing(self, entry: SyncEntry, append: bool | None) -> str | None:
        """Find the file to add to, if any. Refuse a slug that another document has, since links to it would break."""
        if entry.doc_type == "session":
            return entry.path
        taken = self._paths_with(entry.slug)
        patterns = [path for path in taken if documents.type_of(path) == "pattern"]
        if entry.doc_type == "pattern" and patterns:
            if append is not False:
                return patterns[0]
            message = tr("{path} already exists; add to it with --append, or give another slug", path=patterns[0])
            self.faults.append(entry.fault("slug", message, kind="exists"))
        elif entry.doc_type == "pattern" and append:
            self.faults.append(
                entry.fault("append", tr("no pattern is called {slug!r}", slug=entry.slug), kind="not_found")
            )
        elif taken:
            self.faults.append(
                entry.fault("slug", tr("{path} already exists; give another slug", path=taken[0]), kind="exists")
            )
        return None

    def _supersede(self, slug: str, entry: SyncEntry) -> None:
        """Mark the decision with this slug as superseded by `entry`, or record a fault that says why it cannot be."""

        def refuse(message: str, kind: str) -> None:
            """Record a fault on the new decision's `supersedes` field."""
            self.faults.append(entry.fault("supersedes", message, kind=kind))

        found = [path for path in self._by_slug[slug] if documents.type_of(path) == "decision"]
        if not found:
            slugs = [name for name, paths in self._by_slug.items() if "decision" in map(documents.type_of, paths)]
            near = "".join(" " + tr("(did you mean {name}?)", name=name) for name in get_close_matches(slug, slugs, 1))
            return refuse(tr("no decision is called {slug!r}", slug=slug) + near, "not_found")
        if len(found) > 1:
            return refuse(
                tr("{slug!r} is the slug of {names}; rename one first", slug=slug, names=tr(" and ").join(found)),
                "conflict",
            )
        (path,) = found
        if self.faults and not self.draft.exists(path):
            return None  # It is of this request, and was refused.
        try:
            data = self.draft.bytes_of(path)
            successor = editable_properties(data).get("superseded_by")
            if not is_blank(successor) and successor != entry.slug:
                return refuse(
                    tr(
                        "{path} is already superseded by {successor}; supersede that one",
                        path=path,
                        successor=successor,
                    ),
                    "conflict",
                )
            self.draft.write(
                path, set_property(set_property(data, "status", "superseded"), "superseded_by", entry.slug)
            )
        except CannotEdit as error:
            return refuse(
                tr("{path} cannot be marked: {message}", path=path, message=error.message.rstrip(".")), "conflict"
            )
        return self._report("decision", slug, path, "superseded")

    def _write(self, entry: SyncEntry, existing: str | None) -> None:
        """Write a document to the draft, as a new file or at the end of the `existing` one.

        A session block gets links to the documents that this request has recorded before it.
        """
        path = existing or entry.path
        before = None
        if existing:
            before = self.draft.read(existing)
        text = encode(entry.text(appended=bool(before)))
        if entry.doc_type == "session" and self.documents:
            slugs = dict.fromkeys(document["slug"] for document in self.documents if document["action"] != "superseded")
            text = appended(text, encode(f"See also: {', '.join(f'[[{slug}]]' for slug in slugs)}\n"), blank_line=True)
        if before and entry.given:
            self.draft.warn(
                tr(
                    "{path} keeps its properties, so these were not set: {names}.",
                    path=path,
                    names=", ".join(entry.given),
                )
            )
        self.draft.write(path, appended(before or encode(entry.frontmatter()), text, blank_line=True))
        slug = entry.slug
        if entry.doc_type == "session":
            slug = entry.time.date().isoformat()
        self._report(entry.doc_type, slug, path, "appended" if before else "created")

    def _report(self, doc_type: str, slug: str, path: str, action: str) -> None:
        """Add a document, and what was done to it, to the list that the sync reports."""
        self.documents.append({"type": doc_type, "slug": slug, "path": path, "action": action})
