"""The one vault that a server has open: what a client may see of it, and what becomes of a client's writes."""

from pathlib import Path

from vaulttui.common.errors import Invalid
from vaulttui.mcp.paging import Pager, Reply
from vaulttui.workspace.agent_view import is_settings_file, may_show, shared_plan
from vaulttui.workspace.plans import Plan, Request, check_seal, preview, seal
from vaulttui.workspace.search import Hit, SearchIndex, file_stamps
from vaulttui.workspace.workspace import Update, Workspace

_WAITING = "Nothing is written until the user approves it in vaulttui. proposal_status tells what they decided."


class ServedVault:
    def __init__(self, root: Path, *, allow_writes: bool) -> None:
        self.workspace = Workspace(root)
        self.root = self.workspace.root
        self.allow_writes = allow_writes
        self.client = "an MCP client"
        self.pager = Pager()
        self._index = SearchIndex(self.root)
        self._index_is_behind = True
        self.workspace.watch(self._changed)

    def close(self) -> None:
        self.workspace.close()
        self._index.close()

    def _changed(self, update: Update) -> None:
        if update.paths:
            self._index_is_behind = True

    def search(self, words: str, limit: int) -> list[Hit]:
        with self.workspace.lock:
            self.workspace.catch_up()
            if self._index_is_behind:
                self._index.refresh(file_stamps(self.workspace))
                self._index_is_behind = False
        return self._index.search(words, limit)

    def may_show(self, path: str) -> bool:
        return may_show(self.workspace, path)

    def may_name(self, path: str) -> bool:
        """That a settings file changes is no secret, though its text is."""
        return is_settings_file(path) or self.may_show(path)

    def check_is_this_vault(self, named: object) -> None:
        if named not in (None, "", self.root.name, str(self.root)):
            raise Invalid(f"This server works only in the vault {self.root}.", "Leave the vault out of the request.")

    def submit(self, request: Request, *, only_preview: bool = False, sealed: str | None = None) -> Reply:
        """Previews, applies or proposes a request."""
        with self.workspace.lock:
            plan = self.workspace.plan(request)
            if sealed is not None:
                check_seal(plan, sealed)
            if only_preview:
                return self._preview(plan)
            if self.allow_writes or plan.is_empty:  # An empty plan writes nothing, and needs no review.
                return self.shown_result(self.workspace.apply(plan).reply())
            proposal = self.workspace.propose(request, self.client)
        touched = [change.path for change in plan.changes] + [discard.path for discard in plan.discards]
        summary = {"moves": plan.moves, "changes": list(filter(self.may_name, touched)), "warnings": plan.warnings}
        left_behind = {field: value for field, value in plan.report.items() if field in ("stillNamed", "leftAlone")}
        return self.shown_result({"ok": True, **proposal.reply(), **summary, **left_behind, "message": _WAITING})

    def _preview(self, plan: Plan) -> Reply:
        return self.shown_result(preview(shared_plan(self.workspace, plan))) | {"approvedPlanSha256": seal(plan)}

    def shown_result(self, result: Reply) -> Reply:
        """Without the places in files that may not be shown."""
        shown = dict(result)
        for field in ("leftovers", "harmedLinks", "backlinks"):
            if isinstance(places := result.get(field), list):
                shown[field] = [place for place in places if self.may_show(place["path"])]
        return shown
