import json

import pytest

from tests.edit.queries.test_following import FILES, FOLDER, KEY, NOTE, TAG


def places(reply):
    return [f"{each['path']}:{each['line']}" for each in reply["stillNamed"]]


def test_code_properties_and_scripts_are_listed_and_prose_is_counted(rename):
    note = (
        "---\narea: Work\ntags: [work]\n---\nWork, Work, work, Workshop, `Work`.\n```sh\ncd work\nls Work-life\n```\n"
    )
    card = json.dumps({"nodes": [{"type": "text", "text": "Work\n```\nWork\n```"}]})
    reply = rename(FILES | {"Work/a.md": note, "b.canvas": card, "c.js": "\nopen('Work')"}, *FOLDER)
    assert places(reply) == ["Jobs/a.md:2", "Jobs/a.md:7", "b.canvas:1", "c.js:2"]
    assert [each["text"] for each in reply["stillNamed"]] == ["area: Work", "cd work", "Work", "open('Work')"]
    assert reply["namedInProse"] == 4
    assert "4 lines still hold the old name." in reply["warnings"]


@pytest.mark.parametrize(
    ("command", "text"),
    [
        (
            ("move", "Kiln", "Wood Kiln"),
            '```dataview\nLIST FROM [[Kiln]] WHERE kiln AND contains(file.tags, "#kiln")\n```',
        ),
        (("move", "Kiln", "kiln"), "```dataview\nLIST FROM [[Kiln]]\n```"),
        (("move", "Work/", "Attic/"), '```dataview\nLIST FROM "Work"\n```'),
        (FOLDER, '---\nup: "[[Other/Work]]"\n---\n```dataview\nLIST FROM "Other/Work"\n```'),
        (KEY, "```base\nproperties:\n  cone:\n    displayName: cone\n```"),
    ],
)
def test_what_has_followed_or_means_something_else_is_not_listed(rename, command, text):
    assert places(rename(FILES | {"a.md": text, "Other/Work.md": "", "Other/Work/b.md": ""}, *command)) == []


@pytest.mark.parametrize(
    ("command", "name"),
    [
        (NOTE, "Kiln"),
        (("move", "Kiln", "Attic/"), "Work/Kiln.md"),
        (("merge", "Kiln", "Pot"), "Kiln"),
        (("move", "Kiln#Firing", "#Heat"), "Firing"),
        (TAG, "#clay"),
        (KEY, "p.cone"),
        (("move", "Cafe\u0301", "Bar"), "CAF\u00c9"),
    ],
)
def test_every_kind_of_rename_is_searched_for(rename, command, name):
    assert places(rename(FILES | {"Cafe\u0301.md": "", "a.md": f"é\n```js\nf('{name}')\n```"}, *command)) == ["a.md:3"]


def test_many_names_are_searched_for_at_once(make_vault, run):
    root = make_vault({f"pot {n}.md": "" for n in range(30)} | {"a.md": "```\npot 7\npot 77\n```"})
    moves = json.dumps([[f"pot {n}.md", f"jug {n}.md"] for n in range(30)])
    assert places(json.loads(run(root, "move-batch", "-", "--preview", "--json", stdin=moves).stdout)) == ["a.md:2"]


@pytest.mark.parametrize("command", [("move", "Ever", "Per"), ("merge", "Ever", "Pot")])
def test_words_that_links_were_asked_to_keep_are_no_leftovers(make_vault, run, command):
    note = '---\ntopics:\n  - "[[Ever]]"\nwas: Ever\n---\n[[Ever]], [Ever](Ever.md), Ever and [[Jar|Ever]].\n'
    root = make_vault({"Ever.md": "", "Pot.md": "", "Jar.md": "", "a.md": note})
    reply = json.loads(run(root, *command, "--keep-words", "--yes", "--json").stdout)
    assert f'"[[{command[-1]}|Ever]]"' in (root / "a.md").read_text()
    assert (places(reply), reply["namedInProse"]) == (["a.md:4"], 2)
