"""Define the tools that write, or by default propose to."""

from typing import Annotated, Any, Self

import msgspec

from vaulttui import AnyStep, BundleCall, Invalid, NoteRefused, Sync, SyncBatch, WriteNote
from vaulttui.mcp.paging import Reply
from vaulttui.mcp.session import McpSession
from vaulttui.mcp.tool import JsonObject, PreviewFlag, Tool, schema_of
from vaulttui.views.integrity_report import failed_report


class WriteNoteTool(Tool):
    """Write one note, with its log line and index bullet, in a vault with _meta/frontmatter-schema.md.

    The note is checked against that schema, which read_note can show; a refusal lists every violation and the allowed
    values. All is written or nothing. artifact_body is Markdown with no frontmatter. In any other vault, use
    write_bundle or sync.
    """

    name, writes = "write_note", True
    fields: JsonObject

    @classmethod
    def schema(cls) -> JsonObject:
        """Return the JSON schema of the arguments: a `WriteNote` request's fields, and `preview`."""
        properties = schema_of(WriteNote)["properties"]
        required = [
            "artifact_body",
            "target_type",
            "target_domain",
            "slug",
            "tags",
            "log_op",
            "log_details",
            "index_entry",
        ]
        shown = {name: shape for name, shape in properties.items() if name not in ("op", "today")}
        return {"type": "object", "properties": shown | {"preview": schema_of(PreviewFlag)}, "required": required}

    @classmethod
    def parse(cls, arguments: JsonObject) -> Self:
        """Take the arguments unchecked, since the planner checks them along with the schema's rules."""
        return cls(arguments)

    def run(self, vault: McpSession) -> Reply:
        """Preview, propose or write the note. If the schema refuses it, return a report of every violation."""
        fields = dict(self.fields)
        only_preview = fields.pop("preview", None) not in (None, False, "false")
        vault.check_is_this_vault(fields.get("vault_path"))
        try:
            return vault.submit(WriteNote.from_fields(fields, vault.root), only_preview=only_preview)
        except NoteRefused as error:
            return failed_report(error)


class WriteBundleTool(Tool):
    """Create, edit, move and delete files in one operation: every step lands, or none does.

    Steps apply in order, and each sees the result of those before it. A patch's heading target is its chain of
    ancestors, as in `Log::2026`. A delete needs `confirm: true`.
    """

    name, writes = "write_bundle", True
    steps: list[Any]
    preview: PreviewFlag = False
    seal: Annotated[str, msgspec.Meta(description="A preview's seal: refuse if the plan differs from it.")] = (
        msgspec.field(default="", name="approvedPlanSha256")
    )
    vault: Annotated[str, msgspec.Meta(description="If given, it must be this vault's name.")] = ""

    @classmethod
    def schema(cls) -> JsonObject:
        """Return the JSON schema of the arguments, with each kind of step spelled out."""
        schema = schema_of(cls)
        schema["properties"]["steps"] = schema_of(list[AnyStep])
        return schema

    def run(self, vault: McpSession) -> Reply:
        """Parse the steps into one request, and preview, propose or apply it."""
        vault.check_is_this_vault(self.vault)
        request = BundleCall.parse({"steps": self.steps}, vault.root).request
        assert request, "only a recovery can lack a request"
        return vault.submit(request, only_preview=self.preview, sealed=self.seal or None)


class SyncTool(Tool):
    """Record one document (type, title, body) or a whole piece of work in a repository vault, all or nothing.

    For a piece of work give session, decisions and patterns instead. Each item is {title, body}, and may have slug,
    status, supersedes, ticket and tags. Bodies are written as given: start a decision with `# TITLE`, then `## Why`,
    `## How` and `## Outcome`. Record only what was tried or weighed in the work, reasoned rejections included.
    """

    name, writes = "sync", True
    type: Annotated[str, msgspec.Meta(description="decision, session or pattern.")] = ""
    title: str = ""
    body: str | None = None
    slug: str = ""
    status: str = ""
    supersedes: Annotated[str, msgspec.Meta(description="The slug of the decision that this one replaces.")] = ""
    append: Annotated[bool, msgspec.Meta(description="Add the body to an existing pattern.")] = False
    session: JsonObject = {}
    decisions: list[JsonObject] = []
    patterns: list[JsonObject] = []
    preview: PreviewFlag = False

    def run(self, vault: McpSession) -> Reply:
        """Preview, propose or record either one document, or a session with its decisions and patterns."""
        parts: Reply = {"session": self.session, "decisions": self.decisions, "patterns": self.patterns}
        work = {name: part for name, part in parts.items() if part}
        document = (self.type, self.title, self.body, self.slug, self.status, self.supersedes, self.append)
        if bool(work) == any(document):
            raise Invalid("Give either type, title and body, or session, decisions and patterns.")
        request = SyncBatch(work) if work else Sync(*document)
        return vault.submit(request, only_preview=self.preview)
