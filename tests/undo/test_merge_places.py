"""Two sides edit a model of a note at random. Their merge must be the model with both sides' edits, or a conflict.

So each edit must end up under its own key or heading, between its own neighbours. `VAULTTUI_SEEDS` sets how many
merges are tried, and `pytest -s` prints how many were refused though the model has an answer.
"""

import os
from copy import deepcopy
from itertools import count
from random import Random

import pytest

from vaulttui.syntax.yaml.frontmatter import body_start, read_properties
from vaulttui.undo.merge.three_way import merge

SEEDS = range(int(os.environ.get("VAULTTUI_SEEDS", "600")))
SENTENCE = "buy the oven today and fire a pot with ash glaze slowly then cool it down for one whole day"
WORDS = SENTENCE.split()


class Note:
    """Properties, and sections of lines. Each line has a number by which both sides know it."""

    def __init__(self, random, numbers):
        self.properties = {"aliases": ["p", "q"], "status": "done", "tags": ["a", "b"], "cone": "six"}
        self.flow_lists = random.random() < 0.3
        self.sections = {
            f"S{section}": {
                next(numbers): random.sample(WORDS, random.randint(4, 9)) for _ in range(random.randint(1, 4))
            }
            for section in range(3)
        }
        self.hidden = set()  # The numbers, items, keys and headings that it lacks.

    def values(self):
        shown = {key: value for key, value in self.properties.items() if key not in self.hidden}
        return {
            key: [item for item in value if item not in self.hidden] if isinstance(value, list) else value
            for key, value in shown.items()
        }

    def lines(self):
        """Each line, and the heading that it is under."""
        return [
            (heading, " ".join(words))
            for heading, lines in self.sections.items()
            for number, words in lines.items()
            if self.hidden.isdisjoint((heading, number))
        ]

    def render(self):
        text = "---\n"
        for key, value in self.values().items():
            if not isinstance(value, list):
                text += f"{key}: {value}\n"
            elif self.flow_lists:
                text += f"{key}: [{', '.join(value)}]\n"
            else:
                text += f"{key}:\n" + "".join(f"  - {item}\n" for item in value)
        text += "---\n"
        for heading in self.sections:
            if heading not in self.hidden:
                text += f"\n## {heading}\n" + "".join(f"{line}\n" for under, line in self.lines() if under == heading)
        return text.encode()


def inserted(mapping, at, key, value):
    pairs = list(mapping.items())
    return dict([*pairs[:at], (key, value), *pairs[at:]])


class Story:
    """`base` is the note that both start from. `both` has the edits of `incoming` and of `present`."""

    def __init__(self, seed):
        self.random, self.numbers = Random(seed), count()
        random = self.random
        self.base = Note(random, self.numbers)
        self.heading = random.choice(list(self.base.sections))
        self.number = random.choice(list(self.base.sections[self.heading]))
        self.word = random.choice(self.base.sections[self.heading][self.number])
        self.kind = random.choice(["word", "word", "value", "come", "come", "go"])
        self.subject = random.choice([self.heading, self.number, "status", "aliases", "q", "a"])
        if self.kind == "go" and self.subject in (self.heading, "aliases"):
            self.subject = self.number
        if self.kind == "come":
            self.base.hidden.add(self.subject)
        self.incoming, self.present = deepcopy(self.base), deepcopy(self.base)
        self.change(self.incoming)
        for _ in range(random.randint(1, 3)):
            random.choice([self.add_line, self.add_lookalike, self.edit_line, self.edit_properties])(self.present)
        self.both = deepcopy(self.present)
        self.change(self.both)

    def change(self, note):
        if self.kind == "word":
            words = note.sections[self.heading][self.number]
            words[words.index(self.word)] = "kiln"
        elif self.kind == "value":
            note.properties["status"] = "todo"
        else:
            note.hidden ^= {self.subject}

    def new_word(self):
        return f"mine{next(self.numbers)}"

    def add_line(self, note, words=None):
        shown = [heading for heading in note.sections if heading not in note.hidden]
        heading = self.random.choice(shown)
        words = words or [*self.random.sample(WORDS, 4), self.new_word()]
        lines = note.sections[heading]
        note.sections[heading] = inserted(lines, self.random.randint(0, len(lines)), next(self.numbers), words)

    def add_lookalike(self, note):
        """Add the line that is to change once more, with one other word."""
        words = list(self.base.sections[self.heading][self.number])
        words[self.random.choice([at for at, word in enumerate(words) if word != self.word])] = self.new_word()
        self.add_line(note, words)

    def edit_line(self, note):
        lines = note.sections[self.heading]
        number = self.random.choice([self.number, *lines])
        if self.kind == "word" or self.subject not in (number, self.heading):
            lines[number].insert(self.random.randint(0, len(lines[number])), self.new_word())

    def edit_properties(self, note):
        key = self.random.choice(["aliases", "tags", "cone", "new", "style"])
        if key == "style":
            note.flow_lists = not note.flow_lists
        elif key == "new":
            note.properties = inserted(note.properties, self.random.randint(0, 4), self.new_word(), "done")
        elif key == "cone":
            note.properties[key] = self.new_word()
        elif key not in note.hidden:
            note.properties[key].insert(self.random.randint(0, 2), self.new_word())


def lines_under_headings(data):
    heading, found = None, []
    for line in data[body_start(data) :].decode().splitlines():
        if line.startswith("## "):
            heading = line.removeprefix("## ")
        elif line:
            found.append((heading, line))
    return found


def assert_in_place(merged, expected, incoming, present):
    """Only the order of what the two sides added at one place is open."""
    assert sorted(merged) == sorted(expected)
    for side in (incoming, present):
        assert [each for each in merged if each in side] == [each for each in expected if each in side]


def check(story, data):
    models = story.both, story.incoming, story.present
    assert_in_place(lines_under_headings(data), *(note.lines() for note in models))
    properties = read_properties(data)
    assert_in_place(list(properties), *(list(note.values()) for note in models))
    for key, value in story.both.values().items():
        if isinstance(value, list):
            assert_in_place(properties[key], *(note.values().get(key, []) for note in models))
        else:
            assert properties[key] == value


def test_each_edit_ends_up_in_its_place_and_few_merges_are_refused():
    refused = 0
    for seed in SEEDS:
        story = Story(seed)
        texts = [note.render() for note in (story.base, story.incoming, story.present)]
        merged = merge(*texts, is_note=True)
        if merged.conflicts:
            refused += 1
            continue
        try:
            check(story, merged.data)
        except AssertionError as error:
            pytest.fail(f"Seed {seed}: {error}\n" + b"\n=====\n".join([*texts, merged.data]).decode())
    print(f"{refused} of {len(SEEDS)} merges were refused.")
    assert refused <= 0.03 * len(SEEDS)
