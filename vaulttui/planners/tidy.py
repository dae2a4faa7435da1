"""Small requests that the audit's fixes need, and several requests as one."""

from typing import Any

from vaulttui.planners.draft import Draft
from vaulttui.planners.lookup import find_note
from vaulttui.planners.move import move_files
from vaulttui.planners.registry import decode_request, encode_request
from vaulttui.planners.request import Request
from vaulttui.planners.spelling import new_link
from vaulttui.syntax.spans import line_end_of
from vaulttui.text import counted, encode
from vaulttui.vault.names import folder_of, join, name_of, stem_of


class Relocate(Request, tag="relocate", frozen=True):
    """Gives a file or folder a new name or a new folder, and keeps the other as the earlier steps left it."""

    path: str
    name: str | None = None
    folder: str | None = None
    is_structural = True

    def title(self) -> str:
        return f"Rename {self.path} to {self.name}" if self.name else f"Move {self.path} to {self.folder}/"

    def stage(self, draft: Draft) -> None:
        path = draft.whereabouts(self.path)
        folder = folder_of(path) if self.folder is None else self.folder.strip("/")
        move_files(draft, [(path, join(folder, self.name or name_of(path)))])


class AddLink(Request, tag="add-link", frozen=True):
    """Ends a note with a bullet that links to another."""

    source: str
    target: str

    def title(self) -> str:
        return f"Link to {stem_of(self.target)} from {stem_of(self.source)}"

    def stage(self, draft: Draft) -> None:
        source = find_note(draft, "/" + self.source)
        data = draft.bytes_of(source)
        end, last_line = line_end_of(data), data.removesuffix(b"\n").rpartition(b"\n")[2].strip()
        gap = end * bool(data and not data.endswith(b"\n")) + end * bool(last_line and not last_line.startswith(b"- "))
        link = new_link(draft.resolver, draft.model.conventions.obsidian, source, self.target)
        draft.revise(source, data + gap + encode(f"- {link}") + end, "link")


class Batch(Request, tag="batch", frozen=True):
    """Each step sees the result of those before it. One that cannot be done is named, and the rest go on."""

    steps: tuple[dict[str, Any], ...]
    name: str = ""

    def title(self) -> str:
        return self.name or counted(len(self.steps), "fix", "fixes")

    def requests(self) -> list[Request]:
        return [decode_request(step) for step in self.steps]

    def stage(self, draft: Draft) -> None:
        # Fixes name files as they are on disk, so whatever moves or deletes one goes last.
        for request in sorted(self.requests(), key=lambda request: request.is_structural):
            with draft.attempt(request.title()):
                request.stage(draft)


def together(requests: list[Request], name: str = "") -> Request:
    if len(requests) == 1:
        return requests[0]
    steps = [step for request in requests for step in (request.requests() if isinstance(request, Batch) else [request])]
    return Batch(tuple(map(encode_request, steps)), name)
