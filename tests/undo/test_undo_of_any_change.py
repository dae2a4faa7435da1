"""Undo a change that has no journal: its change set is made by hand, from two states of a folder."""

import time

import pytest

from tests.vaults import read_files, write_files
from vaulttui.requests.request import Request
from vaulttui.storage.change_set import Change, ChangeSet, Discard
from vaulttui.storage.past_change import PastChange
from vaulttui.undo.conflicts import Clashes
from vaulttui.undo.staging.stage import stage_undo
from vaulttui.workspace.workspace import Workspace

BEFORE = {
    "Kiln.md": b"# Kiln\nFire slowly up to cone six.\n\nLet it cool overnight.\n",
    "Index.md": b"See [[Kiln]] and ![[bowl.png]].\n",
    "Tenmoku.md": b"---\ncone: 10\nsource: Leach\n---\nFeldspar 45, whiting 17.\n\nApply it thickly.\n",
    "Ash.md": b"\xef\xbb\xbfSieve it twice.\r\n",
    "shelf/bowl.png": b"\x89PNG\0",
}
AFTER = {
    "Forge.md": b"# Forge\nFire slowly up to cone six.\n\nLet it cool overnight.\n",
    "Index.md": b"See [[Forge]] and ![[bowl.png]].\n",
    "Tenmoku.md": b"---\ncone: 10\n---\nA dark glaze.\n\nApply it thickly.\n",
    "Summary.md": b"Tidied.\n",
    "rack/bowl.png": b"\x89PNG\0",
}
MOVES = {"Kiln.md": "Forge.md", "shelf/bowl.png": "rack/bowl.png"}


def compare(before, after, moves):
    changes = [Change(path, data, after.get(moves.get(path, path))) for path, data in before.items()]
    changes += [Change(path, None, after[path]) for path in after.keys() - before.keys() - set(moves.values())]
    differing = [change for change in changes if change.before != change.after]
    return ChangeSet(changes=differing, moves=list(moves.items()), new_folders=["rack"], old_folders=["shelf"])


@pytest.fixture
def past():
    started_ns = time.time_ns() - 10**10
    return PastChange(
        id="ch-1", undo_title="Undo the night's work", started_ns=started_ns, change_set=compare(BEFORE, AFTER, MOVES)
    )


@pytest.fixture
def root(make_vault):
    return make_vault(AFTER)


def undo(root, past, skip=()):
    class TakeBack(Request, tag="take-back", frozen=True):
        def title(self):
            return past.undo_title

        def stage(self, draft):
            stage_undo(draft, past, skip)

    workspace = Workspace(root, save_cache=False)
    plan = workspace.plan(TakeBack())
    assert workspace.apply(plan).ok
    return plan


def test_every_byte_and_folder_comes_back(root, past):
    plan = undo(root, past)
    assert read_files(root) == BEFORE
    assert not (root / "rack").exists()
    assert (plan.title, plan.warnings) == ("Undo the night's work", [])


def test_later_edits_are_kept_and_later_links_follow(root, past):
    write_files(root, {"Tenmoku.md": AFTER["Tenmoku.md"] + b"It runs.\n", "Log.md": b"Lit the [[Forge]].\n"})
    undo(root, past)
    later = {"Tenmoku.md": BEFORE["Tenmoku.md"] + b"It runs.\n", "Log.md": b"Lit the [[Kiln]].\n"}
    assert read_files(root) == BEFORE | later


def test_a_file_that_has_moved_since_is_found_by_its_text(root, past):
    (root / "Tenmoku.md").rename(root / "Temmoku.md")
    undo(root, past)
    assert (root / "Temmoku.md").read_bytes() == BEFORE["Tenmoku.md"]


def test_a_later_move_that_the_source_knows_is_followed(root, past):
    (root / "rack/bowl.png").rename(root / "rack/cup.png")
    past.find_later_moves = lambda: {"rack/bowl.png": "rack/cup.png"}
    undo(root, past)
    assert (root / "shelf/cup.png").read_bytes() == BEFORE["shelf/bowl.png"]


def test_text_that_was_changed_again_clashes_unless_it_is_skipped(root, past):
    edited = {"Tenmoku.md": AFTER["Tenmoku.md"].replace(b"A dark", b"My best")}
    write_files(root, edited)
    with pytest.raises(Clashes, match="ch-1 cannot be undone"):
        undo(root, past)
    assert read_files(root) == AFTER | edited
    undo(root, past, skip=["Tenmoku"])
    assert read_files(root) == BEFORE | edited


def test_a_deleted_file_of_which_no_copy_was_kept_is_named(root, past):
    past.change_set.discards.append(Discard("firing.mp4", 10**9, 0))
    with pytest.raises(Clashes, match=r"firing\.mp4  No copy of it was kept"):
        undo(root, past)
    assert read_files(root) == AFTER


def test_the_undo_is_an_operation_that_can_be_undone(root, past, run):
    undo(root, past)
    (operation,) = Workspace(root, save_cache=False).history.list()
    assert run(root, "undo", operation.operation_id, "--yes").exit_code == 0
    assert read_files(root) == AFTER
