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
from vaulttui.requests.refactoring import refactoring_named, refactoring_names
from vaulttui.syntax.markdown.anchors import Anchors
from vaulttui.workspace.reader import live_vault

NAMES = ["Kiln", "Pot", "Jar", "Glaze", "Ash"]
FOLDERS = ["", "a/", "b/", "a/c/"]
HEADINGS = ["Heat", "On #clay", "On #mud", "Cool down"]
KEYS = ["zip", "Zip", "version", "day", "cone"]
VALUES = ["0{}", "{}.10", "{{{{date{}}}}}", "'q{}'", "[00{}, x]", "0{} # why"]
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


def random_words(chance, paths):
    """The arguments of each refactoring."""

    def note():
        return "/" + chance.choice(paths)

    def name():
        return chance.choice(NAMES)

    one, other = chance.choice(paths), chance.choice(paths)
    moves = [
        [note(), chance.choice(FOLDERS) + name()],
        [note(), chance.choice(FOLDERS) or "/"],
        [chance.choice(FOLDERS[1:]), chance.choice(["b", "d", "a/e"])],
        [f"{note()}#{chance.choice(HEADINGS)}", "#" + chance.choice(["Fire", "Heat"])],
        [f"{note()}#^id", "#^new"],
    ]
    return {
        "move": chance.choice(moves),
        "move-batch": [json.dumps([[one, other], [other, one]])],
        "relink": [name(), note()],
        "unlink": [name()],
        "merge": [note(), note()],
        "delete": [note()],
        "rename-tag": chance.sample(["clay", "mud", "grog"], 2),
        "rename-property": chance.sample(KEYS, 2),
        "set-property": [chance.choice(KEYS), "07", note()],
        "remove-property": [chance.choice(KEYS), note()],
        "add-tag": [chance.choice(["clay", "mud"]), note()],
        "remove-tag": [chance.choice(["clay", "mud"]), chance.choice([note(), "."])],
        "rename-value": ["tags", *chance.sample(["clay", "mud", "grog"], 2)],
        "retype": [chance.choice(KEYS), chance.choice(["text", "list", "number"])],
        "extract": [f"{note()}#{chance.choice(HEADINGS)}", chance.choice(["", chance.choice(FOLDERS) + name()])],
        "split": [note()],
        "convert-links": [],
        "replace": chance.sample(["Heat", "Cool down", "On", "Fire"], 2),
        "link": [note()],
    }


def random_options(chance):
    form, style = chance.choice(["wikilink", "markdown"]), chance.choice([None, "shortest", "relative", "absolute"])
    return {
        "delete": {"unlink": chance.random() < 0.5},
        "merge": {"heading": chance.random() < 0.5},
        "split": {"number": True, "into": chance.choice(FOLDERS)},
        "convert-links": {"to": form, "path": style},
    }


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
        choices = random_words(chance, paths)
        assert sorted(choices) == refactoring_names()
        command = chance.choice([*choices, "merge", "move", "move"])
        options = random_options(chance).get(command, {})
        if command == "move" and chance.random() < 0.3:
            choices["move"] = [chance.choice(["{folder}/x/", "{name} {n}", "{title|slug}-{n}", "{.tags}/{n}"])]
            options = {"where": chance.choice(["in:a", "tag:mud", "file:Kiln"]), "prune_folders": True}
        try:
            plan = workspace.plan(refactoring_named(command).from_words(choices[command], options))
        except VaultError:
            continue
        links, values = links_of(root), values_of(read_files(root))
        print(command, choices[command], options)
        assert workspace.apply(plan).exit_code == 0
        check_links(links, links_of(root), plan, command)
        check_values(values, read_files(root), plan, command, choices[command])
        done += 1
