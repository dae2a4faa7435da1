"""Read one note, with its properties, tags and links."""

from copy import deepcopy

import msgspec

from vaulttui.common.text import decode
from vaulttui.vault.agent_access import read_note
from vaulttui.vault.index.vocabulary import tags_in
from vaulttui.vault.lookup import find_note
from vaulttui.vault.overlay import Overlay
from vaulttui.workspace.live import LiveVault


class NoteLink(msgspec.Struct, frozen=True):
    target: str  # As it is written, without its heading or display text.
    path: str | None  # The file that it leads to. None if it is broken.
    line: int


class Note(msgspec.Struct, frozen=True):
    path: str
    text: str  # The whole file, frontmatter included.
    properties: dict[str, object]
    tags: list[str]
    links: list[NoteLink]
    backlinks: list[str]


def read_named_note(live: LiveVault, name: str) -> Note:
    """Read the note that a path or a link's target names. Raise if none or several fit, or it cannot be read."""
    with live.lock:
        model = live.model
        path = find_note(Overlay(live.root, lambda: model), name)
        document = model.document(path)
        links = [
            NoteLink(link.target, leads_to, link.line)
            for link, (leads_to, _) in model.links(path)
            if link.kind == "link"
        ]
        return Note(
            path=path,
            text=decode(read_note(live.root, path)),
            properties=deepcopy(document.properties),  # A caller may change them, and the model shares its own.
            tags=sorted(tags_in(document)),
            links=links,
            backlinks=model.backlinks(path),
        )
