"""Operations and outside edits in a random order, and then undos: no word of those edits is ever lost."""

import itertools
import os
import re
from contextlib import suppress
from random import Random

import pytest

from tests.vaults import read_files, write_files
from vaulttui.common.errors import VaultError
from vaulttui.refactorings.convert_links import ConvertLinks
from vaulttui.refactorings.delete import Delete
from vaulttui.refactorings.extract import Extract
from vaulttui.refactorings.link import Link
from vaulttui.refactorings.merge import Merge
from vaulttui.refactorings.move import Move
from vaulttui.refactorings.rename_tag import RenameTag
from vaulttui.refactorings.replace import Replace
from vaulttui.refactorings.set_property import SetProperty
from vaulttui.refactorings.split import Split
from vaulttui.requests.builtin.undo import Undo
from vaulttui.requests.bundle.call import BundleCall
from vaulttui.undo.conflicts import Clashes
from vaulttui.workspace.workspace import Workspace

pytestmark = pytest.mark.slow

SEEDS = range(int(os.environ.get("VAULTTUI_SEEDS", "40")))
NAMES = ("Kiln", "Clay", "Glaze", "Wheel")
OWN_WORD = re.compile(rb"mine\d+x")


def note(random, name):
    def sentence():
        other = random.choice(NAMES)
        parts = [f"[[{other}]]", f"[[{other}#{other} care|care]]", f"[see]({other}.md)", "#pot", "the fire", other]
        return " ".join(random.choices([*parts, "is hot,", "and dry."], k=random.randint(1, 5)))

    text = f"---\ncone: 6\n---\n{sentence()}\n\n## {name} care\n{sentence()}[^1]\n\n## {name} use\n{sentence()}"
    text += "\n\n[^1]: n"
    text = random.choice(["", "\ufeff"]) + text + random.choice(["", "\n"])
    return text.replace("\n", random.choice(["\n", "\r\n"]))


class Story:
    def __init__(self, seed, folder):
        self.random, self.numbers = Random(seed), itertools.count()
        self.root = write_files(folder, {f"{name}.md": note(self.random, name) for name in NAMES})
        self.workspace = Workspace(self.root, save_cache=False)

    def some_note(self):
        return self.random.choice(sorted(read_files(self.root)))

    def has(self, name):
        return (self.root / f"{name}.md").exists()

    def own_words(self):
        return {word for data in read_files(self.root).values() for word in OWN_WORD.findall(data)}

    def operate(self):
        path, other, new = self.some_note(), self.some_note(), f"new{next(self.numbers)}"
        heading = f"{self.random.choice(NAMES)} {self.random.choice(['care', 'use'])}"
        requests = [
            Move(path, new),
            Move(path, f"{new}/"),
            Move(f"{path}#{heading}", f"#{new}"),
            Merge(path, other, heading=self.random.random() < 0.5),
            Extract(f"{path}#{heading}"),
            Split(path),
            ConvertLinks(self.random.choice(["markdown", "wikilink"])),
            Replace("fire", "open flame"),
            Link(path),
            RenameTag("pot", new),
            SetProperty("cone", new, [path]),
            BundleCall.parse({"steps": [{"op": "append", "path": path, "content": f"{new} line\n"}]}, None).request,
        ]
        if len(read_files(self.root)) > 2:
            requests.append(Delete((path,)))
        with suppress(VaultError):
            assert self.workspace.apply(self.workspace.plan(self.random.choice(requests))).ok

    def edit(self):
        """Adds a word that is found nowhere else, or renames a file as another program would."""
        random, path, word = self.random, self.some_note(), b"mine%dx" % next(self.numbers)
        kind, data = random.choice(["word", "word", "line", "swap", "file", "rename"]), read_files(self.root)[path]
        if kind == "rename":
            (self.root / path).rename(self.root / f"moved{next(self.numbers)}.md")
            return
        if kind == "file":
            path, data = f"own{next(self.numbers)}.md", b"%b [[%b]]\n" % (word, path.encode()[:-3])
        else:
            pattern = {"word": rb"(?= )|(?=\r?$)(?<!\r)", "line": rb"^", "swap": rb"\b(?!mine)[a-z0-9]+\b"}[kind]
            start, end = random.choice([each.span() for each in re.finditer(pattern, data, re.M)] or [(0, 0)])
            data = data[:start] + {"word": b" " + word, "line": word + b"\n", "swap": word}[kind] + data[end:]
        write_files(self.root, {path: data})

    def undo(self, operation_id):
        """Past any clash, which must have written nothing. Gives how many files clashed."""
        skip, before = (), read_files(self.root)
        while True:
            try:
                assert self.workspace.apply(self.workspace.plan(Undo(operation_id, skip))).ok
                return len(skip)
            except Clashes as clashes:
                assert read_files(self.root) == before and not set(clashes.paths) <= set(skip)
                skip += tuple(clashes.paths)


@pytest.mark.parametrize("seed", SEEDS)
def test_no_text_of_an_outside_edit_is_lost(tmp_path, seed):
    story = Story(seed, tmp_path.resolve())
    for _ in range(10):
        story.random.choice([story.operate, story.edit])()
    operations = [operation.operation_id for operation in story.workspace.history.list()]
    is_in_order = seed % 2 == 0
    if not is_in_order:
        story.random.shuffle(operations)
    for operation in operations:
        must_stay = story.own_words()
        story.undo(operation)
        assert story.own_words() >= must_stay
        assert not any(b"<<<<<<<" in data for data in read_files(story.root).values())


@pytest.mark.parametrize("seed", SEEDS[:15])
def test_with_no_outside_edit_every_byte_comes_back(tmp_path, seed):
    story = Story(seed, tmp_path.resolve())
    before = read_files(story.root)
    for _ in range(6):
        story.operate()
    assert {story.undo(None) for _ in story.workspace.history.list()} == {0}
    assert read_files(story.root) == before


@pytest.mark.parametrize("seed", SEEDS)
def test_after_later_renames_an_undo_gives_what_the_renames_alone_would(tmp_path, seed):
    story, control = (Story(seed, tmp_path.resolve() / name) for name in ("story", "control"))
    name, other = story.random.sample(NAMES, 2)
    request = story.random.choice(
        [Extract(f"{name}#{name} care"), Split(name), Merge(name, other), Move(f"{name}#{name} care", "#new")]
    )
    operation = story.workspace.apply(story.workspace.plan(request)).operation_id
    for number, path in enumerate(story.random.sample([each for each in NAMES if story.has(each)], 2)):
        move = Move(path, story.random.choice([f"new{number}", f"folder{number}/", f"folder{number}/new{number}"]))
        for each in (story, control):
            assert each.workspace.apply(each.workspace.plan(move)).ok
    assert story.undo(operation) == 0
    assert read_files(story.root) == read_files(control.root)
