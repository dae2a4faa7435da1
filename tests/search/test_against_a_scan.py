"""The indexed answers, kept up to date through random changes, equal a plain look at each file."""

import random

import pytest

from tests.vaults import write_files
from vaulttui import Workspace
from vaulttui.search import search, terms
from vaulttui.workspace.found_files import start_search
from vaulttui.workspace.reader import live_vault

FOLDERS = ["", "a/", "a/b/", "ab/"]
TAGS = ["clay", "Clay", "clay/red", "clays", "ash"]
VALUES = ["done", "Done", "not done", 3, 12, None]
WORDS = ["wood", "salt", "Kiln"]


def random_note(chance):
    return {
        "tags": chance.sample(TAGS, chance.randrange(3)),
        "key": chance.choice(["status", "Status", "other"]),
        "values": chance.sample(VALUES, chance.choice([1, 1, 2])),
        "words": chance.sample(WORDS, chance.randrange(3)),
    }


def text_of(note):
    values = ["" if value is None else str(value) for value in note["values"]]
    value = values[0] if len(values) == 1 else f"[{', '.join(filter(None, values))}]"
    in_text = " ".join([*note["words"], *(f"#{tag}" for tag in note["tags"][1:])])
    return f"---\ntags: [{''.join(note['tags'][:1])}]\n{note['key']}: {value}\n---\n{in_text}\n"


def random_term(chance):
    """A term's text, and what it means for a path and a note."""

    def values(note):
        return note["values"] if note["key"].lower() == "status" else []

    tag, word, folder = chance.choice(TAGS).lower(), chance.choice(WORDS), chance.choice(FOLDERS[1:])
    return chance.choice(
        [
            (f"tag:{tag}", lambda _, note: any(f"{each.lower()}/".startswith(f"{tag}/") for each in note["tags"])),
            (f"in:{folder}", lambda path, _: path.startswith(folder)),
            ("path:A/", lambda path, _: "a/" in path),
            ("file:1", lambda path, _: "1" in path),
            ("file:b", lambda path, _: False),
            (word.upper(), lambda _, note: word in note["words"]),
            ("[status]", lambda _, note: bool(values(note))),
            ("[status:null]", lambda _, note: values(note) == [None]),
            ("[status:done]", lambda _, note: any("done" in str(each).lower() for each in values(note))),
            ('[status:"done"]', lambda _, note: any(str(each).lower() == "done" for each in values(note))),
            ("[status:>5]", lambda _, note: 12 in values(note)),
        ]
    )


def random_query(chance, depth=3):
    if not depth or chance.random() < 0.3:
        return random_term(chance)
    (one, first), (other, second) = random_query(chance, depth - 1), random_query(chance, depth - 1)
    return chance.choice(
        [
            (f"({one} {other})", lambda *file: first(*file) and second(*file)),
            (f"({one} OR {other})", lambda *file: first(*file) or second(*file)),
            (f"-{one}", lambda *file: not first(*file)),
        ]
    )


@pytest.mark.parametrize("seed", range(12))
def test_indexed_answers_equal_a_plain_scan(make_vault, monkeypatch, seed):
    for module in (search, terms):  # So that a small vault takes both ways.
        monkeypatch.setattr(module, "FEW_FILES", 4)
    monkeypatch.setattr("vaulttui.vault.index.catalogue._MOST_INSERTED", 3)
    chance, notes = random.Random(seed), {}
    root = make_vault({})
    for folder in FOLDERS:
        (root / folder).mkdir(exist_ok=True)
    workspace = Workspace(root)
    for round_ in range(8):
        changed = {f"{chance.choice(FOLDERS)}{chance.randrange(12)}.md" for _ in range(6 if round_ else 30)}
        for path in sorted(changed):
            if path in notes and chance.random() < 0.5:
                del notes[path]
                (root / path).unlink()
            else:
                notes[path] = random_note(chance)
                write_files(root, {path: text_of(notes[path])})
        workspace.refresh(changed)
        for _ in range(25):
            query, means = random_query(chance)
            assert start_search(live_vault(workspace), query).paths() == sorted(
                path for path in notes if means(path, notes[path])
            ), query
