"""An undo keeps links working, and takes back what was written for a name that it takes away."""

import json

import pytest

from tests.vaults import read_files, write_files

TOP = "Some words on top.\n\n"
SOURCE = {"A.md": f"{TOP}## S\nbody [[C]]\n", "B.md": "[[A#S]] [s](A.md#S)\n", "C.md": "the third note\n"}
EXTRACT = ["extract", "A#S"]


def renamed(files, old, new):
    def respelled(text):
        return text.replace(f"[[{old}", f"[[{new}").replace(f"({old}.md", f"({new}.md")

    return {path.replace(f"{old}.md", f"{new}.md"): respelled(text) for path, text in files.items()}


@pytest.mark.parametrize("command", [EXTRACT, ["split", "A"], ["move", "A#S", "A#T"], ["merge", "C", "A"]])
@pytest.mark.parametrize("old", ["A", "B"])
def test_a_note_that_was_renamed_since_keeps_its_links(story, command, old):
    files, result = story(SOURCE, command, ["move", old, "Z"])
    assert (files, result.exit_code) == (renamed(SOURCE, old, "Z"), 0)


@pytest.mark.parametrize("command", [EXTRACT, ["split", "A"]])
def test_a_source_that_another_program_renamed_gets_its_links_back(story, command):
    assert story(SOURCE, command, ("A.md", "Z.md"))[0] == renamed(SOURCE, "A", "Z")


def test_an_extracted_note_that_was_renamed_since_goes_back(story):
    assert story(SOURCE, EXTRACT, ["move", "S", "T"])[0] == SOURCE


@pytest.mark.parametrize("later", [["move", "C", "Z"], ("C.md", "Z.md")])
@pytest.mark.parametrize("command", [EXTRACT, ["relink", "C", "B"]])
def test_text_comes_back_with_the_present_name_of_what_it_links_to(story, command, later):
    files, _ = story(SOURCE, command, later)
    assert files["A.md"] == f"{TOP}## S\nbody [[Z]]\n"


def test_a_deleted_note_comes_back_with_working_links(story):
    assert story(SOURCE, ["delete", "B"], ["move", "A", "Z"])[0] == renamed(SOURCE, "A", "Z")


@pytest.mark.parametrize("later", [["delete", "A"], ("A.md", None)])
def test_links_stay_with_an_extracted_note_whose_source_was_deleted(story, later):
    files, result = story(SOURCE, EXTRACT, later)
    assert (files["B.md"], "body" in files["S.md"]) == ("[[S#S]] [s](S.md#S)\n", True)
    assert "B.md:1 keeps its link, since A.md is no longer there" in result.stderr


@pytest.mark.parametrize("later", [["delete", "C"], ("C.md", None)])
def test_a_link_is_not_pointed_back_at_a_deleted_note(story, later):
    files, result = story(SOURCE, ["relink", "C", "B"], later)
    assert files["A.md"] == f"{TOP}## S\nbody [[B]]\n"
    assert "A.md:4 keeps its link" in result.stderr


def test_a_link_that_was_broken_before_is_broken_again(story):
    before = {"a.md": "[[Gone]]\n", "b.md": "b", "c.md": "c"}
    assert story(before, ["relink", "Gone", "b"], ["move", "c", "d"])[0]["a.md"] == "[[Gone]]\n"


def test_a_later_link_to_an_extracted_note_follows_its_text(story):
    files, _ = story(SOURCE, EXTRACT, {"D.md": "[[S]] [[S|it]] [s](S.md)\n"})
    assert files == SOURCE | {"D.md": "[[A#S]] [[A#S|it]] [s](A.md#S)\n"}


def query(text):
    return f"```dataview\n{text}\n```\n"


NOTE = {"a.md": "---\nstatus: todo\n---\n#clay #clay/red\n"}
BOOKMARKS = ".obsidian/bookmarks.json"
RENAMES = [
    (["rename-tag", "clay", "mud"], "LIST FROM #{0} OR #{0}/red", "tag:#{0}", "clay", "mud"),
    (["rename-property", "status", "state"], "TABLE {0} SORT {0}", "[{0}:todo]", "status", "state"),
    (["rename-value", "status", "todo", "open"], 'LIST WHERE status = "{0}"', "[status:{0}]", "todo", "open"),
]


def later_files(text, search, name):
    return {
        "q.md": query(text.format(name)),
        BOOKMARKS: json.dumps({"items": [{"type": "search", "query": search.format(name)}]}),
    }


@pytest.mark.parametrize(("command", "text", "search", "old", "new"), RENAMES)
def test_later_queries_and_settings_go_back_and_forth(make_vault, run, command, text, search, old, new):
    root = make_vault(NOTE)
    run(root, *command, "--yes")
    write_files(root, later_files(text, search, new))
    undo = json.loads(run(root, "undo", "--yes", "--json").stdout)["operationId"]
    assert read_files(root)["a.md"].decode() == NOTE["a.md"]
    assert all((root / path).read_text() == data for path, data in later_files(text, search, old).items())
    run(root, "undo", undo, "--yes")
    assert all((root / path).read_text() == data for path, data in later_files(text, search, new).items())


@pytest.mark.parametrize(("command", "text", "search", "old", "new"), RENAMES)
def test_queries_on_a_name_that_was_in_use_before_stay_and_are_named(story, command, text, search, old, new):
    before = NOTE | {"q.md": query(text.format(new))}
    files, result = story(before, command, {"r.md": before["q.md"]})
    assert files == before | {"r.md": before["q.md"]}
    assert "r.md:2: a query or a setting names" in result.stderr


def test_setting_a_value_is_no_rename(story):
    later = {"q.md": query('LIST WHERE status = "open"')}
    assert story(NOTE, ["set-property", "status", "open", "a"], later)[0] == NOTE | later


def test_a_later_note_with_the_new_tag_keeps_it_and_is_named(story):
    files, result = story(NOTE, ["rename-tag", "clay", "mud"], {"b.md": "#mud\n"})
    assert files == NOTE | {"b.md": "#mud\n"}
    assert "#mud stays in b.md" in result.stderr


def test_notes_made_in_a_renamed_folder_go_back_with_it(story, tmp_path):
    later = {"barn/new.md": "[[barn/a]]", "barn/sub/deep.md": "d", "top.md": "[[barn/sub/deep]]"}
    files, result = story({"shed/a.md": "a"}, ["move", "shed/", "barn"], later)
    assert files == {"shed/a.md": "a"} | {
        path.replace("barn", "shed"): text.replace("barn", "shed") for path, text in later.items()
    }
    assert "barn/new.md has come into its folder since, and goes with it to shed/new.md" in result.stderr
    assert not list(tmp_path.rglob("barn"))


@pytest.mark.parametrize(("other", "flags"), [({"shed/new.md": "other"}, []), ({}, ["--skip", "barn/new.md"])])
def test_a_note_that_cannot_go_with_its_folder_is_named(story, other, flags):
    later = {"barn/new.md": "n"} | other
    files, result = story({"shed/a.md": "a"}, ["move", "shed/", "barn"], later, flags=flags)
    assert files == {"shed/a.md": "a"} | later
    assert "barn/new.md has come into its folder since, and stays there" in result.stderr


def test_a_folder_that_was_made_for_one_note_keeps_its_later_notes(story):
    files, _ = story({"shed/a.md": "a", "shed/b.md": "b"}, ["move", "shed/a", "barn/"], {"barn/new.md": "n"})
    assert files.keys() == {"shed/a.md", "shed/b.md", "barn/new.md"}
