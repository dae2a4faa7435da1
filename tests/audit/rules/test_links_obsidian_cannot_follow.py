"""Obsidian leaves `%26` and its kin undecoded and keeps a `?query`, where GitHub does neither."""

import pytest

from tests.audit.rules.test_suggestions import advice, fix, of_rule, offer
from vaulttui.edit.links.targets import new_link
from vaulttui.workspace.reader import live_vault
from vaulttui.workspace.workspace import Workspace

OBSIDIAN = {".obsidian/app.json": '{"useMarkdownLinks": true}'}
SPELLINGS = [
    ("Salt & soda.md", "[k](Salt%20%26%20soda.md)", "[k](Salt%20&%20soda.md)"),
    ("a/b, c+d.md", '[k](./a/b%2c%20c%2Bd.md#Top "t")', '[k](./a/b,%20c+d.md#Top "t")'),
    ("a/b.md", "[k](a%2Fb)", "[k](a/b)"),
    ("me@home=1;$.md", "[k](<me%40home%3D1%3B%24.md>)", "[k](<me@home=1;$.md>)"),
    ("art/pot.png", "![k](art/pot.png?raw=true)", "![k](art/pot.png)"),
    ("Templates/R&D.md", "[k](Templates/R%26D.md)", "[k](Templates/R&D.md)"),
    ("R&D.md", '---\nup: "[k](R%26D.md)"\n---\n', '---\nup: "[k](R&D.md)"\n---\n'),
]


@pytest.mark.parametrize(("path", "before", "after"), SPELLINGS)
def test_it_is_broken_and_surely_mended(make_vault, path, before, after):
    root = make_vault(OBSIDIAN | {path: "# Top\n", "Log.md": before})
    workspace = Workspace(root)
    assert advice(workspace) == [(path, "encoding", True)]
    assert offer(workspace, "E4", "create") is None
    fix(workspace, "E4")
    assert (root / "Log.md").read_text() == after
    assert of_rule(workspace, "E4") == []


def test_it_is_broken_only_while_the_vault_is_obsidians(make_vault):
    root = make_vault({"R&D.md": "x", "Log.md": "[k](R%26D.md)"})
    (root / ".obsidian").mkdir(exist_ok=True)
    workspace = Workspace(root)
    assert len(of_rule(workspace, "E4")) == 1
    (root / ".obsidian").rmdir()
    workspace.refresh([".obsidian"])
    assert of_rule(workspace, "E4") == []


def test_one_spelling_is_mended_to_the_file_beside_each_note(make_vault):
    files = {f"{folder}/{name}": "[k](./R%26D.md)" for folder in "ab" for name in ("R&D.md", "Log.md")}
    root = make_vault(OBSIDIAN | files)
    fix(Workspace(root), "E4")
    assert {(root / path).read_text() for path in files} == {"[k](./R&D.md)"}


def test_a_name_that_no_link_can_spell_has_no_fix(make_vault):
    assert advice(Workspace(make_vault(OBSIDIAN | {"C#.md": "x", "Log.md": "[k](C%23.md)"}))) == []


def test_it_follows_a_rename(make_vault, run):
    root = make_vault(OBSIDIAN | {"R&D.md": "x", "Log.md": "[k](R%26D.md)"})
    run(root, "move", "R&D", "Q&A, too", "--yes")
    assert (root / "Log.md").read_text() == "[k](Q&A,%20too.md)"


def test_a_new_link_is_one_that_obsidian_follows(make_vault):
    model = live_vault(Workspace(make_vault(OBSIDIAN | {"a & b, c+d (50%).md": "x"}))).model
    link = new_link(model.resolver, model.conventions.obsidian, "Log.md", "a & b, c+d (50%).md")
    assert link == "[a & b, c+d (50%)](a%20&%20b,%20c+d%20%2850%25%29.md)"
