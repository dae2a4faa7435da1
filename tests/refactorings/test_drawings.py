"""An Excalidraw drawing is stored as a note, and is chosen, gathered and renamed as an attachment."""

import pytest

from vaulttui.views.dialogs.move_preview import patterns_for
from vaulttui.workspace.workspace import Workspace

DRAWING = "---\nexcalidraw-plugin: parsed\n---\n# Excalidraw Data\n"


@pytest.mark.parametrize("suffix", [".excalidraw.md", ".Excalidraw.md", ".md"])
@pytest.mark.parametrize(
    ("pattern", "goal"),
    [("{attachments}/", "shed/art/Flue"), ("{note.folder}/", "shed/Flue"), ("{note} {n}", "in/Kiln 1")],
)
def test_a_drawing_moves_with_the_attachments(reshaped, suffix, pattern, goal):
    ending = suffix.removesuffix(".md")
    files = {
        ".obsidian/app.json": '{"attachmentFolderPath": "./art"}',
        f"in/Flue{suffix}": DRAWING,
        "shed/Kiln.md": f"![[in/Flue{ending}]]",
    }
    changed, _ = reshaped(files, "move", "--where", "is:attachment", pattern)
    assert changed.keys() == {goal + suffix, "shed/Kiln.md"}
    assert changed[goal + suffix] == DRAWING


def test_a_drawing_is_not_named_after_its_plugins_heading(reshaped):
    files = {"Flue.excalidraw.md": DRAWING, "a.md": "# Title\n"}
    changed, warnings = reshaped(files, "move", "--where", "is:note", "{title}")
    assert (list(changed), "Flue" in warnings) == (["Title.md"], True)


def test_the_text_of_a_drawing_is_still_searched(make_vault, run):
    root = make_vault({"Flue.excalidraw.md": DRAWING + "damper\n", "a.md": "x"})
    assert run(root, "find", "damper").stdout == "Flue.excalidraw.md\n"
    assert run(root, "find", "is:attachment -content:chimney").stdout == "Flue.excalidraw.md\n"


def test_drawings_are_offered_the_patterns_of_attachments(make_vault):
    workspace = Workspace(make_vault({"Flue.excalidraw.md": DRAWING}))
    offered = [pattern.new for pattern in patterns_for(workspace, ["Flue.excalidraw.md"])]
    assert "{attachments}/" in offered
    assert "{title}" not in offered
