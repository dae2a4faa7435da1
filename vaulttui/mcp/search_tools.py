"""Define the tools that find sets of files, and count what they use."""

from typing import Annotated

import msgspec

from vaulttui import Overview
from vaulttui.mcp.paging import Offset, PageSize, Reply, page
from vaulttui.mcp.read_tools import WhereQuery
from vaulttui.mcp.session import McpSession
from vaulttui.mcp.tool import Tool
from vaulttui.views.agent_access import unshared_files


class FindTool(Tool):
    """List the files that a search selects, in path order. The same query is `where` for the refactorings.

    The language is Obsidian's search: words, "phrases", /regex/, OR, -, (), file:, path:, content:, tag:, line:,
    block:, section:, task:, task-todo:, task-done:, match-case:, [key], [key:value], [key:null], [key:<5]. Also
    in:FOLDER, is:note, is:attachment, links-to:NOTE, linked-from:NOTE, finding:E5, modified:<2025-01-01, size:>2MB.
    """

    name, paged_field = "find", "files"
    query: str
    show: Annotated[list[str], msgspec.Meta(description="Properties to add to each file.")] = []
    offset: Offset = 0
    limit: PageSize = 100

    def run(self, vault: McpSession) -> Reply:
        """Run the query, and return one page of the matching files that an agent may see."""
        with vault.workspace.snapshot() as view:
            found = view.find(self.query)
            paths = list(filter(vault.may_show, found))
            shown = paths[self.offset : self.offset + self.limit]
            files = [found.as_json(path, self.show) for path in shown]
            return {"files": files, "warnings": found.warnings, **page(len(paths), self.offset, self.limit)}


def _paged(overview: Overview, offset: int, limit: int) -> Reply:
    """Make a reply of one page of an overview's rows, with its warnings."""
    rows = overview.rows
    return {
        overview.subject: rows[offset : offset + limit],
        "warnings": overview.warnings,
        **page(len(rows), offset, limit),
    }


class TagsTool(Tool):
    """Count the notes that have each tag, the most used first."""

    name, paged_field = "tags", "tags"
    where: WhereQuery = None
    offset: Offset = 0
    limit: PageSize = 100

    def run(self, vault: McpSession) -> Reply:
        """Return one page of the tags with their counts of notes, leaving out files that an agent may not see."""
        with vault.workspace.snapshot() as view:
            overview = view.tags(where=self.where, without=unshared_files(vault.workspace))
            return _paged(overview, self.offset, self.limit)


class PropertiesTool(Tool):
    """Count the notes that have each property, with its types; or, given a key, each of its values."""

    name, paged_field = "properties", "properties"
    key: str | None = None
    where: WhereQuery = None
    offset: Offset = 0
    limit: PageSize = 100

    def run(self, vault: McpSession) -> Reply:
        """Return one page of the properties, or of one key's values, counted in the files that an agent may see."""
        with vault.workspace.snapshot() as view:
            overview = view.properties(self.key, where=self.where, without=unshared_files(vault.workspace))
            return _paged(overview, self.offset, self.limit)

    @classmethod
    def page_in(cls, reply: Reply) -> str:
        """Name `values` in the reply for one key, and otherwise `properties`."""
        return "values" if "values" in reply else cls.paged_field
