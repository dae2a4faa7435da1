"""Random sequences of every refactoring: no link breaks or changes its target unless the preview named it, and no value
that was not asked about changes its text.

Each link, note, section and value carries a mark of its own, so that the check needs nothing from the planners.
"""

import itertools
import json
import posixpath
import random
import re

import pytest

from tests.vaults import read_files
from vaulttui import Workspace
from vaulttui.common.errors import VaultError
from vaulttui.requests import fields
from vaulttui.requests.refactoring import refactoring_named, refactoring_names
from vaulttui.syntax.markdown.anchors import Anchors
from vaulttui.workspace.reader import live_vault

pytestmark = pytest.mark.slow

NAMES = ["Kiln", "Pot", "Jar", "Glaze", "Ash"]
FOLDERS = ["", "a/", "b/", "a/c/"]
HEADINGS = ["Heat", "On #clay", "On #mud", "Cool down"]
KEYS = ["zip", "Zip", "version", "day", "cone"]
VALUES = ["0{}", "{}.10", "{{{{date{}}}}}", "'q{}'", "[00{}, x]", "0{} # why"]
TAGS = ["clay", "mud", "grog"]
TEXTS = ["Heat", "Cool down", "On", "Fire"]
STEPS = 8


def random_vault(chance):
    marks = itertools.count(1000)
    paths = sorted({chance.choice(FOLDERS) + chance.choice(NAMES) + ".md" for _ in range(9)})

    def link(source):
        path, heading = chance.choice(paths), chance.choice(HEADINGS).replace("#", "")
        if chance.random() < 0.6:
            target = chance.choice([path[:-3], posixpath.basename(path)[:-3], ""])
            subpath = chance.choice([f"#{heading}", "#^id", "" if target else "#Heat"])
            return f"[[{target}{subpath}|L{next(marks)}]]"
        relative = posixpath.relpath("/" + path, "/" + posixpath.dirname(source))
        return f"[L{next(marks)}]({relative}{chance.choice(['', '#' + heading.lower().replace(' ', '-')])})"

    def note(path):
        lines = ["---", "tags: [clay]"]
        lines += [f"{key}: {chance.choice(VALUES).format(next(marks))}" for key in chance.sample(KEYS[1:], 2)]
        lines += ["---", f"N{next(marks)} ^id", ""]
        for heading in chance.sample(HEADINGS, 3):
            lines += [f"## {heading}", f"S{next(marks)}", link(path), link(path), ""]
        return "\n".join(lines)

    return {path: note(path) for path in paths}


def random_word(chance, field, paths, earlier):
    """Choose an argument by its field's kind, so that a new refactoring needs no entry in this file."""
    match field.input:
        case fields.ExistingFile():
            return "/" + chance.choice(paths)
        case fields.ExistingTag():
            return chance.choice(TAGS)
        case fields.ExistingKey():
            return chance.choice(KEYS)
        case fields.LinkTarget() | fields.NewName():
            return chance.choice(NAMES)
        case fields.OneOfWords(words=words):
            return chance.choice(words)
        case fields.YamlValue():
            return "07"
    texts = next((each for each in (TAGS, KEYS) if earlier and earlier[-1] in each), TEXTS)
    return chance.choice([text for text in texts if text not in earlier])


def random_words(chance, kind, paths):
    """Choose a refactoring's arguments. A few have a syntax of their own, which their fields' kinds do not tell."""

    def note():
        return "/" + chance.choice(paths)

    def new_path():
        return chance.choice(FOLDERS) + chance.choice(NAMES)

    one, other = chance.choice(paths), chance.choice(paths)
    moves = [
        [note(), new_path()],
        [note(), chance.choice(FOLDERS) or "/"],
        [chance.choice(FOLDERS[1:]), chance.choice(["b", "d", "a/e"])],
        [f"{note()}#{chance.choice(HEADINGS)}", "#" + chance.choice(["Fire", "Heat"])],
        [f"{note()}#^id", "#^new"],
    ]
    with_own_syntax = {
        "move": chance.choice(moves),
        "move-batch": [json.dumps([[one, other], [other, one]])],
        "remove-tag": [chance.choice(TAGS), chance.choice([note(), "."])],
        "rename-value": ["tags", *chance.sample(TAGS, 2)],
        "extract": [f"{note()}#{chance.choice(HEADINGS)}", chance.choice(["", new_path()])],
    }
    if kind.command_name() in with_own_syntax:
        return with_own_syntax[kind.command_name()]
    words = []
    for field in kind.arguments():
        words.append(random_word(chance, field, paths, words))
    return words


def random_options(chance, kind, paths):
    """Choose the flags that must be given, and some others that are worth varying."""
    flags = (field for field in kind.declared_fields() if field.is_required and not field.is_argument)
    required = {field.name: field.value_of([random_word(chance, field, paths, [])]) for field in flags}
    varied = {
        "delete": {"unlink": chance.random() < 0.5},
        "merge": {"heading": chance.random() < 0.5},
        "split": {"number": True, "into": chance.choice(FOLDERS)},
        "convert-links": {"path": chance.choice([None, "shortest", "relative", "absolute"])},
    }
    return required | varied.get(kind.command_name(), {})


def links_of(root):
    """By its mark: each link's place, and the marks of the note and the section or block that it leads to."""
    model, files, found = live_vault(Workspace(root, use_cache=False, save_cache=False)).model, read_files(root), {}
    for source, data in files.items():
        for link, (target, _) in model.links(source):
            mark = re.search(rb"L\d+", data[link.start : link.end])
            if not mark:  # It stands in the place of an extracted section.
                continue
            notes, part = set(), None
            if target:
                notes = {b"some note", *re.findall(rb"N\d+", files[target])}  # An extracted one has no mark.
                part = marked_part(model.document(target), files[target], link) if link.subpath else b""
            found[mark[0]] = (source, link.line), notes, part, (target, bool(link.subpath))
    return found


def marked_part(document, data, link):
    if link.subpath.startswith("^"):
        block = re.search(rb"(N\d+) %b$" % re.escape(link.subpath.encode()), data, re.MULTILINE)
        return block and block[1]
    index = Anchors(document).heading_of(link)
    return None if index is None else re.match(rb"(S\d+)?", data[document.headings[index].end :])[0]


def values_of(files):
    """Each property's text, with its key and its note."""
    lines = ((path, line) for path, data in files.items() for line in data.decode().split("\n---\n")[0].splitlines())
    return [(path, *pair.groups()) for path, line in lines if (pair := re.fullmatch(r"(\w+): (.*\d{4}.*)", line))]


def check_links(before, after, plan, command):
    named = {(each["path"], each["line"]) for each in plan.report.get("harmedLinks", [])}
    named |= {(each.path, each.line) for each in plan.typed_warnings if hasattr(each, "line")}
    edited = {(edit.path, edit.line) for edit in plan.edits}
    for mark, (place, notes, part, (target, has_subpath)) in before.items():
        if mark not in after or place in named:
            continue
        _, notes_now, part_now, (target_now, _) = after[mark]
        if command == "relink" and place in edited and notes != notes_now:
            assert notes_now and part_now is not None, (mark, "was pointed at nothing")
        elif command in ("extract", "split") and notes:  # Only a link to a part may go to a new note.
            assert part == part_now and (target == target_now or (has_subpath and part is not None)), (mark, "strays")
        elif notes:
            assert notes <= notes_now and part in (None, part_now), (mark, "leads elsewhere")


def check_values(before, files, plan, command, words):
    text = b"".join(files.values()).decode() + " ".join(plan.warnings)
    for path, key, value in before:
        is_asked = command in ("set-property", "remove-property", "retype") and key.lower() == words[0].lower()
        is_deleted = command == "delete" and "/" + path == words[0]
        if not (is_asked or is_deleted):
            assert all(part in text for part in re.split(r", |[][]| (?=#)", value)), (path, key, value)


@pytest.mark.parametrize("seed", range(60))
def test_random_sequences(make_vault, seed):
    chance = random.Random(seed)
    root = make_vault(random_vault(chance))
    workspace, done = Workspace(root), 0
    while done < STEPS and (paths := sorted(read_files(root))):
        command = chance.choice([*refactoring_names(), "merge", "move", "move"])
        kind = refactoring_named(command)
        words, options = random_words(chance, kind, paths), random_options(chance, kind, paths)
        if command == "move" and chance.random() < 0.3:
            words = [chance.choice(["{folder}/x/", "{name} {n}", "{title|slug}-{n}", "{.tags}/{n}"])]
            options = {"where": chance.choice(["in:a", "tag:mud", "file:Kiln"]), "prune_folders": True}
        try:
            plan = workspace.plan(kind.from_words(words, options))
        except VaultError:
            continue
        links, values = links_of(root), values_of(read_files(root))
        print(command, words, options)
        assert workspace.apply(plan).exit_code == 0
        check_links(links, links_of(root), plan, command)
        check_values(values, read_files(root), plan, command, words)
        done += 1
