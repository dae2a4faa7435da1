"""An undo keeps what was written since, and follows what has moved."""

import json
import sys

import pytest

from tests.vaults import read_files, write_files

LONG = "A kiln is fired slowly, and left to cool for a whole day before it is opened.\n"


KILN = {"Kiln.md": "hot\n", "a.md": "[[Kiln]]\n"}
MOVE = ["move", "Kiln", "Forge"]


def test_later_lines_stay_and_are_listed(story):
    files, result = story(KILN, MOVE, {"a.md": "[[Forge]]\nmore [[Forge#x|f]]\n", "b.md": "[f](Forge.md) `[[Forge]]`"})
    assert files == KILN | {"a.md": "[[Kiln]]\nmore [[Kiln#x|f]]\n", "b.md": "[f](Kiln.md) `[[Forge]]`"}
    assert "Kept: 1 later edit\n  a.md:2  more [[Forge#x|f]]" in result.stdout


def test_in_a_swap_old_and_new_links_each_go_back_once(story, tmp_path):
    (tmp_path / "pairs").write_text('[["a.md", "b.md"], ["b.md", "a.md"]]')
    before = {"a.md": "A", "b.md": "B", "n.md": "[[a]]\n"}
    files, _ = story(before, ["move", "--batch", tmp_path / "pairs"], {"n.md": "[[b]]\n[[a]]\n"})
    assert files == before | {"n.md": "[[a]]\n[[b]]\n"}


def test_a_link_that_the_move_mended_is_as_it_was(story):
    before = KILN | {"old.md": "[[Forge]]"}
    assert story(before, MOVE, {"b.md": "x"})[0] == before | {"b.md": "x"}


@pytest.mark.parametrize(("old", "new"), [("Fire", "Slow fire"), ("^a1", "^b2")])
@pytest.mark.parametrize("many", [0, 1000])
def test_links_written_to_a_new_heading_or_block_id_go_back(story, monkeypatch, many, old, new):
    for module in ("edit.checks.linked_anchors", "undo.staging.stage"):
        monkeypatch.setattr(f"vaulttui.{module}.MANY_FILES", many)
    before = {"Kiln.md": "## Fire\nhot ^a1\n", "a.md": f"[[Kiln#{old}]]\n"}
    later = {"a.md": f"[[Kiln#{new}]]\n![[Kiln#{new}]]\n", "b.md": f"[[Kiln#{new}|x]]"}
    files, result = story(before, ["move", f"Kiln#{old}", f"Kiln#{new}"], later)
    assert files == before | {path: text.replace(new, old) for path, text in later.items()}
    assert "warning" not in result.output


def test_a_query_written_for_a_moved_folder_goes_back(story):
    query = '```dataview\nLIST FROM "{0}" WHERE file.folder = "{0}"\n```\n'
    files, _ = story({"shed/a.md": "a"}, ["move", "shed/", "barn"], {"q.md": query.format("barn")})
    assert files == {"shed/a.md": "a", "q.md": query.format("shed")}


@pytest.mark.parametrize(
    ("later", "expected"),
    [
        ([["move", "Forge", "Anvil"]], KILN),
        ([["move", "Forge", "shed/"]], {"shed/Kiln.md": "hot\n", "a.md": "[[Kiln]]\n"}),
        ([["move", "a", "shed/b"]], {"Kiln.md": "hot\n", "shed/b.md": "[[Kiln]]\n"}),
        ([["delete", "a"], ["undo"], {"a.md": "[[Forge]]!\n"}], KILN | {"a.md": "[[Kiln]]!\n"}),
        ([("Forge.md", "Anvil.md"), {"a.md": "[[Anvil]]\n"}], KILN),
        ([("Forge.md", "Kiln.md"), {"Kiln.md": "cold"}], KILN | {"Kiln.md": "cold"}),
        ([("a.md", "b.md")], {"Kiln.md": "hot\n", "b.md": "[[Kiln]]\n"}),
        ([("a.md", "d/a.md"), {"d/a.md": "top\n[[Forge]]\n"}], {"Kiln.md": "hot\n", "d/a.md": "top\n[[Kiln]]\n"}),
    ],
)
def test_a_file_that_has_moved_since_is_followed(story, later, expected):
    files, result = story(KILN, MOVE, *later)
    assert (files, result.exit_code) == (expected, 0)


def test_a_file_that_was_renamed_and_edited_elsewhere_is_known_by_its_text(story):
    later = [("a.md", "b.md"), {"b.md": f"Title\n{LONG}#mud\n"}]
    assert story({"a.md": f"{LONG}#clay\n"}, ["rename-tag", "clay", "mud"], *later)[0] == {
        "b.md": f"Title\n{LONG}#clay\n"
    }


def test_a_deleted_file_stays_deleted_and_no_namesake_is_taken_for_it(story):
    before = {"a/index.md": "one", "z/index.md": "two"}
    files, result = story(before, ["move", "a/index", "b/"], {"z/index.md": "three"}, ("b/index.md", None))
    assert files == {"z/index.md": "three"}
    assert "b/index.md has been deleted since" in result.stderr


def test_an_undo_with_nothing_left_to_do_lets_the_next_go_further_back(make_vault, run):
    root = make_vault({"a.md": "#x\n", "b.md": "#y\n"})
    run(root, "rename-tag", "x", "xx", "--yes")
    run(root, "rename-tag", "y", "yy", "--yes")
    write_files(root, {"b.md": "#y\n"})
    assert [run(root, "undo", "--yes").exit_code for _ in range(3)] == [0, 0, 2]
    assert read_files(root) == {"a.md": b"#x\n", "b.md": b"#y\n"}


@pytest.mark.parametrize(
    ("before", "command", "later", "says"),
    [
        (KILN, MOVE, {"Kiln.md": "another"}, "Another file has the name Kiln.md now"),
        (KILN, MOVE, {"a.md": "[[Anvil]]\n"}, "before | [[Kiln]]\n       now | [[Anvil]]"),
        (KILN, ["delete", "Kiln"], {"Kiln.md": "another"}, "before | hot\n       now | another"),
        (
            {"a.md": "---\ncone: 6\nx: 1\n---\n"},
            ["remove-property", "cone", "a"],
            {"a.md": "---\nx: 1\ncone: 7\n---\n"},
            "With both changes it would not parse",
        ),
    ],
)
def test_a_clash_refuses_and_writes_nothing(story, before, command, later, says):
    files, result = story(before, command, later)
    assert (result.exit_code, says in result.stderr) == (3, True)
    assert files.items() >= later.items()


def test_a_clash_in_a_plugins_settings_shows_none_of_them(story):
    path = ".obsidian/plugins/templater-obsidian/data.json"
    settings = '{{"templates_folder": "{}", "token": "s3cret"}}'
    before = {"T/a.md": "", path: settings.format("T")}
    _, result = story(before, ["move", "T/", "U"], {path: settings.format("V")}, flags=["--json"])
    assert (result.exit_code, json.loads(result.stdout)["paths"]) == (3, [path])
    assert "s3cret" not in result.output


def test_links_stay_with_a_moved_file_that_is_skipped(story):
    before = {"d/Kiln.md": "hot", "d/Pot.md": "", "a.md": "[[d/Kiln]] [[d/Pot]]\n"}
    files, result = story(before, ["move", "d/", "e"], flags=["--skip", "e/kiln"])
    assert files == {"e/Kiln.md": "hot", "d/Pot.md": "", "a.md": "[[e/Kiln]] [[d/Pot]]\n"}
    assert "e/Kiln.md is left out" in result.stderr


def test_a_skip_that_names_no_file_is_refused(story):
    files, result = story(KILN, MOVE, flags=["--skip", "typo.md"])
    assert (result.exit_code, "Forge.md" in files) == (2, True)


def test_a_redo_keeps_later_edits_too(make_vault, run):
    root = make_vault(KILN)
    run(root, *MOVE, "--yes")
    write_files(root, {"b.md": "[[Forge]]\n"})
    undo = json.loads(run(root, "undo", "--yes", "--json").stdout)["operationId"]
    write_files(root, {"b.md": "[[Kiln]]\nand [[Kiln]]\n"})
    run(root, "undo", undo, "--yes")
    assert read_files(root) == {"Forge.md": b"hot\n", "a.md": b"[[Forge]]\n", "b.md": b"[[Forge]]\nand [[Forge]]\n"}


def test_an_extracted_note_that_was_edited_stays(story):
    files, result = story({"N.md": "## A\nx\n"}, ["extract", "N#A"], {"A.md": "## A\nx\nmine\n"})
    assert files == {"N.md": "## A\nx\n", "A.md": "## A\nx\nmine\n"}
    assert "A.md was edited since it was made" in result.stderr


@pytest.mark.parametrize(
    ("command", "skipped", "holder"), [(["extract", "N#A"], "N.md", "A.md"), (["merge", "N", "M"], "N.md", "M.md")]
)
def test_text_that_has_moved_is_not_lost_to_half_an_undo(story, command, skipped, holder):
    files, result = story({"N.md": "## A\nprecious\n", "M.md": "m\n"}, command, flags=["--skip", skipped])
    assert ("precious" in files[holder], f"{holder} stays as it is" in result.stderr) == (True, True)


def test_a_namesake_that_came_since_takes_no_link_and_loses_none(story):
    before = {"d/Kiln.md": "hot", "a.md": "[[Kiln]]\n"}
    files, _ = story(before, MOVE, {"Kiln.md": "another", "b.md": "[[Kiln]]"})
    assert files == before | {"Kiln.md": "another", "a.md": "[[d/Kiln]]\n", "b.md": "[[Kiln]]"}


def test_a_relative_link_in_a_note_that_has_moved_since_leads_to_its_file(story):
    before = {"Kiln.md": "hot", "d/a.md": "[k](../Kiln.md)\n"}
    files, _ = story(before, MOVE, ["move", "a", "d/e/"])
    assert files == {"Kiln.md": "hot", "d/e/a.md": "[k](../../Kiln.md)\n"}


FIRING = "Fired the kiln today to cone six.\nIt took eleven hours in all.\n"


@pytest.mark.skipif(sys.platform == "win32", reason="There, a rewritten note does not keep its inode.")
def test_a_file_that_was_renamed_and_added_to_elsewhere_is_known_by_its_inode_and_its_start(story):
    added = "Next week we will try a much slower cooling with several new glazes on every shelf.\n"
    later = {"Z.md": FIRING.replace("kiln", "oven") + added}
    files, result = story({"A.md": FIRING}, ["replace", "kiln", "oven"], ("A.md", "Z.md"), later)
    assert files == {"Z.md": FIRING + added}
    assert "followed to Z.md" in result.stderr


def test_an_inode_alone_does_not_make_a_file_the_missing_one(story):
    later = {"Z.md": "Buy an oven.\n"}
    files, result = story({"A.md": FIRING}, ["replace", "kiln", "oven"], ("A.md", "Z.md"), later)
    assert files == later
    assert "cannot be found" in result.stderr


def test_an_undo_that_found_no_file_can_be_made_again_and_does_not_block_older_ones(make_vault, run):
    root = make_vault({"A.md": FIRING, "B.md": "clay\n"})
    run(root, "replace", "clay", "mud", "--yes")
    operation = json.loads(run(root, "replace", "kiln", "oven", "--yes", "--json").stdout)["operationId"]
    text = (root / "A.md").read_bytes()
    (root / "A.md").unlink()
    assert "cannot be found" in run(root, "undo", "--yes").stderr
    assert run(root, "undo", "--yes").exit_code == 0
    assert read_files(root) == {"B.md": b"clay\n"}
    (root / "A.md").write_bytes(text)
    assert run(root, "undo", operation, "--yes").exit_code == 0
    assert read_files(root)["A.md"] == FIRING.encode()
    assert "undone already" in run(root, "undo", operation, "--yes").stderr


@pytest.mark.parametrize(
    ("before", "command", "later"),
    [
        ('"3"', ["retype", "n", "number"], "4"),
        ('"true"', ["retype", "n", "checkbox"], "false"),
        ("1.5", ["replace", "5", "6", "--everywhere"], "2.6"),
        ("2024-01-05 10:00", ["replace", "01", "02", "--everywhere"], "2024-02-05 11:00"),
    ],
)
def test_a_number_a_boolean_or_a_date_that_both_changed_clashes(story, before, command, later):
    edited = {"a.md": f"---\nn: {later}\n---\n"}
    files, result = story({"a.md": f"---\nn: {before}\n---\n"}, command, edited)
    assert files == edited
    assert "cannot be undone" in result.stderr


def test_a_comment_that_was_added_to_a_retyped_number_is_kept(story):
    files, _ = story({"a.md": '---\nn: "3"\n---\n'}, ["retype", "n", "number"], {"a.md": "---\nn: 3 # pots\n---\n"})
    assert files == {"a.md": '---\nn: "3" # pots\n---\n'}
