"""An orphan's candidates."""

import random

import msgspec
import pytest

from vaulttui.workspace.reader import live_vault
from vaulttui.workspace.workspace import Workspace


@pytest.mark.parametrize("seed", range(3))
def test_candidates_are_those_that_trying_every_note_gives(make_vault, seed):
    chance = random.Random(seed)
    odds = {f"t{number}": 0.7 / (number + 1) for number in range(20)}  # Some tags are common, and some rare.
    tags = {f"notes/{number}.md": {tag for tag in odds if chance.random() < odds[tag]} for number in range(150)}
    files = {path: f"---\ntags: {sorted(own)}\n---\n" for path, own in tags.items()}
    workspace = Workspace(make_vault(files | {"inbox/out-of-scope.md": f"---\ntags: {list(odds)}\n---\n"}))
    for path, own in tags.items():
        ranked = sorted((-len(own & tags[other]), other) for other in tags if other != path and own & tags[other])
        expected = [{"path": other, "shared_tags": sorted(own & tags[other])} for _, other in ranked[:3]]
        assert msgspec.to_builtins(live_vault(workspace).audit.rules["E5"].similar_notes.of(path)) == expected
