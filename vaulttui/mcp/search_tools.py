"""The tools that find sets of files, and count what they use."""

from typing import Annotated

import msgspec

from vaulttui.mcp.paging import Offset, PageSize, Reply, page
from vaulttui.mcp.read_tools import WhereQuery
from vaulttui.mcp.session import ServedVault
from vaulttui.mcp.tool import Tool
from vaulttui.workspace.agent_view import unshared_files
from vaulttui.workspace.sets import Overview, found_file, properties_overview, tags_overview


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

    def run(self, vault: ServedVault) -> Reply:
        workspace = vault.workspace
        with workspace.lock:
            workspace.catch_up()
            search = workspace.search(self.query)
            paths = list(filter(vault.may_show, search.paths()))
            shown = paths[self.offset : self.offset + self.limit]
            files = [found_file(workspace, search, path, self.show) for path in shown]
            return {"files": files, "warnings": search.warnings(), **page(len(paths), self.offset, self.limit)}


def _paged(overview: Overview, offset: int, limit: int) -> Reply:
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

    def run(self, vault: ServedVault) -> Reply:
        workspace = vault.workspace
        with workspace.lock:
            workspace.catch_up()
            return _paged(tags_overview(workspace, self.where, unshared_files(workspace)), self.offset, self.limit)


class PropertiesTool(Tool):
    """Count the notes that have each property, with its types; or, given a key, each of its values."""

    name, paged_field = "properties", "properties"
    key: str | None = None
    where: WhereQuery = None
    offset: Offset = 0
    limit: PageSize = 100

    def run(self, vault: ServedVault) -> Reply:
        workspace = vault.workspace
        with workspace.lock:
            workspace.catch_up()
            overview = properties_overview(workspace, self.key, self.where, unshared_files(workspace))
            return _paged(overview, self.offset, self.limit)
