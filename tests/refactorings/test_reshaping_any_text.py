"""Notes made at random of awkward pieces: reshaping loses no text, and each link leads where it did."""

import os
import re
from collections import Counter
from random import Random

import pytest

from tests.vaults import read_files
from vaulttui import Workspace
from vaulttui.refactorings.convert_links import ConvertLinks
from vaulttui.refactorings.split import Split
from vaulttui.syntax.markdown.labels import Labels
from vaulttui.workspace.reader import live_vault

SEEDS = range(int(os.environ.get("VAULTTUI_SEEDS", "40")))
OTHERS = {"d/It's (50%) é.md": "## A: b?\nx ^k\n", "img/p q.png": ""}
LINKS = [
    *("[[N#H1]]", "[[#H2|a *b*]]", "[t](#h3)", "[t](N.md#H1)", "![[#^b1]]", "[[It's (50%) é#A b]]", "![[p q.png|9]]"),
    *("[t](<d/It's (50%25) é.md#a-b>)", "![](img/p%20q.png)", "[[N|$x]]", "x[^1]", "x[^é]", "[t][ref]", "[ref]"),
]
NOISE = ["`", "$", "[", "]", "\\", "!", "*", "<b>", "^", "(", ")", "|", "`[[N]]`", "%% c %%"]
BLOCKS = ["{}", "{}", "- {}", "> {}", "|a|b|\n|-|-|\n|{}|c|", "```\n## no\n{}\n```", "%%\n## hidden\n{}\n%%"]
DEFINITIONS = ["[^1]: one [[#H1]]", "[^é]: two [t][ref]\n    more", "[ref]: img/p%20q.png"]


def random_note(random, noise):
    def words():
        pieces = [random.choice([*LINKS, *noise]) + random.choice([" ", " ", "" if noise else " "]) for _ in range(3)]
        return f"w{random.randrange(10**6)} {''.join(pieces)}z"

    blocks = [random.choice(BLOCKS).format(words()) for _ in range(7)] + [f"{words()} ^b1\n"]
    blocks += ["## H1", "\nH2\n--", "### H3", "## H4"] + [f"\n{each}\n" for each in DEFINITIONS]
    random.shuffle(blocks)
    text = "".join(block + random.choice(["\n", "\n\n"]) for block in blocks)
    text = random.choice(["", "\ufeff", "---\nk: v\n---\n"]) + random.choice([text, text.rstrip()])
    return text.replace("\n", random.choice(["\n", "\r\n"]))


def destinations(root, notes):
    """For each link of these notes: its file, or else the heading or block that it leads to."""
    model, found = live_vault(Workspace(root, use_cache=False, save_cache=False)).model, []
    for link, (target, _) in (each for path in notes for each in model.links(path)):
        index = model.anchors(target).heading_of(link) if target else None
        if index is not None:
            target = model.document(target).headings[index].text
        elif target and link.subpath:
            target = link.subpath, model.anchors(target).has(link.subpath, slugs=False)
        found.append((link.kind, target))
    return [each for each in found if each[0] != "mention"]


@pytest.mark.parametrize("seed", SEEDS)
def test_converting_there_and_back(make_vault, seed):
    root = make_vault(OTHERS | {"N.md": random_note(Random(seed), NOISE)})
    workspace, before = Workspace(root), destinations(root, ["N.md"])
    for form in ("markdown", "wikilink"):
        assert workspace.apply(workspace.plan(ConvertLinks(form))).exit_code == 0
        after = destinations(root, ["N.md"])
        assert len(after) == len(before)
        # A heading's text changes with the links in it.
        assert [now for was, now in zip(before, after, strict=True) if was != now and "[" not in str(was[1])] == []


@pytest.mark.parametrize("seed", SEEDS)
def test_splitting(make_vault, seed):
    random = Random(seed)
    root = make_vault(OTHERS | {"N.md": random_note(random, [])})
    workspace, data, before = Workspace(root), read_files(root)["N.md"], destinations(root, ["N.md"])
    plan = workspace.plan(Split("N", into="e/", leave=random.choice(["link", "nothing"]), number=True))
    assert workspace.apply(plan).ok and plan.warnings == []
    notes = {path: text for path, text in read_files(root).items() if path not in OTHERS}
    assert Counter(re.findall(rb"w\d+", b" ".join(notes.values()))) == Counter(re.findall(rb"w\d+", data))
    assert {each for each in destinations(root, notes) if each[1] not in notes.keys() - {"N.md"}} == set(before)
    for text in notes.values():
        labels = Labels(text)
        assert labels.used & Labels(data).defined.keys() <= labels.defined.keys()
        assert b"\r\n" not in data or b"\n" not in text.replace(b"\r\n", b"")
