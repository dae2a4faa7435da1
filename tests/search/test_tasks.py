"""Tasks and blocks are found as Obsidian shows them, however they are indented."""

import json

import pytest

from vaulttui import Workspace
from vaulttui.workspace.found_files import start_search
from vaulttui.workspace.reader import live_vault

TASKS = [
    "- plan\n\t- [ ] sweep\n",
    "- plan\n\t- a\n\t\t- b\n\t\t\t- [ ] sweep\n",
    "- plan\n\t\t\t- [x] other\n\t\t\t- [ ] sweep\n",
    "- plan\n        * [ ] sweep",
    "- plan\n\n\t\t- [ ] sweep\n",
    "- [x] plan\n \t+ [ ]\tsweep\n\t- [x] other\n",
    "1. plan\n\t2. [ ] sweep\n",
    "10) plan\n\t1) [ ] sweep\n",
    "> [!todo]\n> - plan\n> \t- [ ] sweep\n>\n> other\n",
    "> > - plan\n> >\t\t- [ ] sweep\n",
    "- plan\n\t> [!note]\n\t> - [ ] sweep\n",
    "- other\n- - [ ] sweep\n",
    "plan\n\t- [ ] sweep\n\nother\n",
    "- plan\n\t- [ ] sweep\n\n\tother\n",
    "---\na: 1\n---\n- 가마\n\t- [ ] sweep\n",
]


def paths_found(root, query):
    return start_search(live_vault(Workspace(root)), query).paths()


@pytest.mark.parametrize(("bom", "line_end"), [("", "\n"), ("\ufeff", "\r\n"), ("", "\r")])
@pytest.mark.parametrize(
    ("query", "selects"),
    [
        ("task-todo:/^sweep$/", True),
        ("task:(sweep -other -plan)", True),
        ("block:(sweep -other -plan)", True),
        ("line:(task-todo:sweep)", True),
        ("block:(task-todo:sweep)", True),
        ("section:(task-todo:sweep)", True),
        ("task-done:sweep", False),
        ('-task-todo:""', False),
    ],
)
def test_a_subtask_is_a_task(make_vault, bom, line_end, query, selects):
    files = {f"{number:02}.md": bom + text.replace("\n", line_end) for number, text in enumerate(TASKS)}
    assert paths_found(make_vault(files), query) == (list(files) if selects else [])


@pytest.mark.parametrize(
    "text",
    [
        "- plan\n\t```\n\t- [ ] sweep\n\t```\n",
        "> ```\n> - [ ] sweep\n> ```\n",
        "Code:\n\n    - [ ] sweep\n    - [ ] sweep\n",
        "$$\n- [ ] sweep\n$$\n",
        "<!--\n- [ ] sweep\n-->\n",
        "---\nlist:\n  - [ ] sweep\n---\n",
        "- plan\n\t[ ] sweep\n",
        "- plan\n\t- [x](sweep)\n",
    ],
)
def test_what_only_looks_like_a_task(make_vault, text):
    assert paths_found(make_vault({"a.md": text}), 'task:""') == []


def test_an_items_text_after_its_subitems_is_a_block(make_vault):
    assert paths_found(make_vault({"a.md": "- a\n\t- b\n\n\tkiln\n- c\n"}), "block:(kiln -b)") == ["a.md"]


def test_a_subtask_is_found_on_its_own_line(make_vault, run):
    root = make_vault({"a.md": "- plan\n\t- [ ] a\n\t\t\t\t- [ ] b\n\t- [x] c\n\t- [ ] d\n"})
    assert json.loads(run(root, "find", 'task-todo:""', "--json").stdout)["files"][0]["lines"] == [2, 3, 5]


def test_a_tag_in_a_line_may_be_a_regular_expression(make_vault, run):
    root = make_vault({"a.md": "ash #glazes\n", "b.md": "ash\n#glazes\n", "c.md": "ash glazes #clay\n"})
    assert run(root, "find", "line:(ash tag:/^gla.*/)").stdout == "a.md\n"
