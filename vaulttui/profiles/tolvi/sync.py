"""Record one decision, session block or pattern, or a whole piece of work at once."""

from collections.abc import Iterator
from datetime import datetime
from typing import cast

import msgspec

from vaulttui.common.errors import Invalid
from vaulttui.common.text import decode
from vaulttui.common.translation import tr
from vaulttui.edit.draft import Draft
from vaulttui.profiles.tolvi import documents
from vaulttui.profiles.tolvi.entry import Fault, SyncEntry
from vaulttui.profiles.tolvi.sync_writer import SyncWriter
from vaulttui.requests.request import Request
from vaulttui.storage.plan import Plan
from vaulttui.syntax.yaml.edit.properties import editable_properties
from vaulttui.syntax.yaml.frontmatter import body_start

_BATCH_KEYS = {"decisions": "decision", "patterns": "pattern", "session": "session"}


def _this_minute() -> datetime:
    return datetime.now().replace(second=0, microsecond=0)


class Sync(Request, tag="sync", frozen=True):
    """Record one document. With no `body`, write its skeleton. `properties` are any beside the required ones."""

    doc_type: str
    heading: str = msgspec.field(default="", name="title")
    body: str | None = None
    slug: str = ""
    status: str = ""
    supersedes: str = ""
    append: bool = False
    properties: dict[str, object] = {}
    time: datetime = msgspec.field(default_factory=_this_minute)

    def title(self) -> str:
        """Word the request for the history and for review, by the document's type and title."""
        return " ".join(tr("Record the {type} {title}", type=self.doc_type, title=self.heading or self.slug).split())

    def stage(self, draft: Draft) -> None:
        """Write the decision, session block or pattern to the draft, or raise `SyncRefused` with every fault."""
        if self.doc_type not in documents.FOLDERS:
            raise SyncRefused(
                [Fault("type", tr("{type!r} is not a type", type=self.doc_type), tuple(documents.FOLDERS))]
            )
        writer = SyncWriter(draft)
        named = {"title": self.heading, "slug": self.slug, "status": self.status, "supersedes": self.supersedes}
        fields = self.properties | {key: value for key, value in named.items() if value} | {"body": self.body}
        entry = SyncEntry(self.doc_type, "", fields, self.time, writer.repo)
        if self.append and self.doc_type == "decision":
            writer.faults.append(
                Fault("append", tr("--append is for patterns; a decision is replaced by --supersedes"))
            )
        writer.record(entry, append=self.append)
        _finish(writer)

    def with_text(self, data: bytes) -> "Sync":
        """Copy this request with the text from an editor as its body, and any frontmatter in it as its properties."""
        properties = editable_properties(data)
        body = decode(data[body_start(data) :])
        if not properties:
            return msgspec.structs.replace(self, body=body)
        body = body.removeprefix("\r").removeprefix("\n")
        return msgspec.structs.replace(self, body=body, properties=properties, status="", supersedes="")

    @staticmethod
    def added_text(plan: Plan) -> bytes:
        """Give what a plan of this request adds to its document: all of a new one, or the appended part."""
        path = cast(list[dict[str, str]], plan.report["documents"])[-1]["path"]
        change = next(change for change in plan.changes if change.path == path)
        return (change.after or b"")[len(change.before or b"") :].lstrip(b"\r\n")


class SyncBatch(Request, tag="sync_batch", frozen=True):
    """Record `{session, decisions, patterns}` together.

    `work` is unchecked, so that all its faults are named at once.
    """

    work: dict[str, object]
    time: datetime = msgspec.field(default_factory=_this_minute)

    def title(self) -> str:
        """Word the request for the history and for review, by its session's title if it has one."""
        session = self.work.get("session")
        if isinstance(session, dict) and session.get("title"):
            return " ".join(tr("Record {title}", title=session["title"]).split())
        return tr("Record a piece of work")

    def stage(self, draft: Draft) -> None:
        """Write the batch's decisions, patterns and session to the draft, or raise `SyncRefused` with every fault."""
        writer = SyncWriter(draft)
        for doc_type, place, fields in self._documents(writer.faults):
            entry = SyncEntry(doc_type, place, fields, self.time, writer.repo)
            if fields.get("body") is None:
                writer.faults.append(entry.fault("body", tr("`{key}` is missing", key="body")))
            writer.record(entry, append=None)
        if not writer.documents and not writer.faults:
            writer.faults.append(Fault("", tr("the batch holds no document"), tuple(_BATCH_KEYS)))
        _finish(writer)

    def _documents(self, faults: list[Fault]) -> Iterator[tuple[str, str, dict[str, object]]]:
        """Yield each document's type, its place in the batch and its fields.

        The session is last, to link the others.
        """
        for key in self.work:
            if key not in _BATCH_KEYS:
                faults.append(Fault(key, tr("a batch has no key `{key}`", key=key), tuple(_BATCH_KEYS)))
        for key, doc_type in _BATCH_KEYS.items():
            value = self.work.get(key)
            if value is None:
                continue
            if doc_type == "session":
                items = {key: value}
            elif isinstance(value, list):
                items = {f"{key}[{index}]": item for index, item in enumerate(value)}
            else:
                faults.append(Fault(key, tr("`{key}` must be a list", key=key)))
                continue
            for place, item in items.items():
                if isinstance(item, dict):
                    yield doc_type, place, item
                else:
                    faults.append(
                        Fault(place, tr("{place} must be an object with a `title` and a `body`", place=place))
                    )

    @classmethod
    def from_json(cls, data: bytes) -> "SyncBatch":
        """Make a batch from JSON. Raise `Invalid` unless it is an object; its content is checked when it is planned."""
        try:
            return cls(msgspec.json.decode(data, type=dict[str, object]))
        except (msgspec.DecodeError, ValueError, RecursionError) as error:
            raise Invalid(
                tr("The batch is not a JSON object: {cause}.", cause=error), tr("`vaulttui hooks skill` shows one.")
            ) from error


class SyncRefused(Invalid):
    def __init__(self, faults: list[Fault]) -> None:
        if len(faults) == 1:
            message = f"{faults[0]}."
        else:
            listed = "".join(f"\n- {fault}" for fault in faults)
            message = tr("The request has {count:,} faults:", count=len(faults)) + listed
        super().__init__(message, tr("Nothing was written."), errors=msgspec.to_builtins(faults))
        self.faults = faults
        kinds = {fault.kind for fault in faults}
        self.kind = next(kind for kind in ("invalid", "not_found", "exists", "conflict") if kind in kinds)
        if self.kind in ("exists", "conflict"):
            self.exit_code = 3


def _finish(writer: SyncWriter) -> None:
    """End a sync: raise `SyncRefused` if it has any fault, or else list its documents in the draft's report."""
    writer.check_successors()
    if writer.faults:
        raise SyncRefused(writer.faults)
    writer.draft.report["documents"] = writer.documents
