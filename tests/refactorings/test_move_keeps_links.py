"""The rule of a move, over generated vaults. The judge reads the written files with its own patterns and resolver."""

import json
import posixpath
import re
import tempfile
import unicodedata
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote, unquote

import pytest
from hypothesis import assume, given, note
from hypothesis import strategies as st
from ruamel.yaml import YAML

from tests.systems import is_allowed
from tests.vaults import read_files, write_files
from vaulttui.common.errors import Exists, Invalid
from vaulttui.refactorings.move import Move
from vaulttui.refactorings.move_batch import MoveBatch
from vaulttui.requests.builtin.undo import Undo
from vaulttui.workspace.workspace import Workspace

COMMON = ["Pot", "pot", "Jar"]
AWKWARD = [
    *["Wet clay", "v1.2", "a+b (c)", "Jo's", 'say "hi"', "100%", "a%20b", "R&D", "x&amp;y", "$5 or $x", "$a$", "a`b"],
    *["가마", "cafe\u0301", "🔥 hot", "a, b", "{x}", "-dash", "@at", "&and", "!bang", "*star*", "'q'", "2024", "null"],
    *["a<b>", "Pot.md", "pic.png", "(open", "no\xa0break", "~t~", "a=b;c?"],
]
AWKWARD = list(filter(is_allowed, AWKWARD))
FOLDERS = ["", "", "a", "b", "a/b", "b/a", "a/b/a", "my shed (old)", "Jo's, 100%", "e\u0301t\u00e9"]
SUBPATHS = ["", "", "#Heat", "#^b1"]


def backslashed(text):
    return re.sub(r"""["'\\]""", r"\\\g<0>", text)


def unbackslashed(text):
    return re.sub(r"\\(.)", r"\1", text)


class Form(NamedTuple):
    """`@` is the target, and `§` the subpath."""

    pattern: str
    kind: str = "wiki"
    write: Callable[[str], str] = str
    read: Callable[[str], str] = str


def url(pattern, safe="/"):
    return Form(pattern, "url", lambda text: quote(text, safe), unquote)


def formula(pattern):
    return Form(pattern, "wiki", backslashed, unbackslashed)


IN_TEXT = [
    *map(Form, ["[[@§]]", "![[@§]]", "[[@§|shown]]", "[[ @§ |x]]", "%% [[@§]] %%", "**[[@§]]**"]),
    *map(url, ["[x](@§)", "![x](@)", '[x](@§ "title")', '<img src="@">', "<a href='@§'>x</a>"]),
    url("[x](<@§>)", "/ ()'"),
]
BLOCKS = ["{}\n\n", "> [!note]\n> {}\n\n", "- a\n\t- {}\n\n", "| a |\n|---|\n| {} |\n\n", "{} and {}\n\n", "## {}\n\n"]
IN_PROPERTY = [*map(Form, ["[[@§]]", "[[@|shown]]", "see [[@§]] first"]), url("[x](@)"), url("see [x](@)")]
IN_FORMULA = [*map(formula, ['link("@")', "file.hasLink('@')", 'link("@", "Pot") == file("Pot 9")'])]
YAML_STYLES = [
    lambda text: json.dumps(text, ensure_ascii=False),
    lambda text: json.dumps(text, ensure_ascii=text.isascii() or max(text) < "\ud800"),
    lambda text: "'" + text.replace("'", "''") + "'",
    lambda text: f"|-\n  {text}",
    lambda text: ">-\n  " + re.sub(r"(?<=\S) (?=\S)", "\n  ", text),
]


def fold(text):
    return unicodedata.normalize("NFC", text).lower().replace("\xa0", " ")


def leads_to(target, kind, source, paths):
    """Obsidian's rules, written plainly. Gives the file and how many fit."""
    if kind == "path":
        return (target, 1) if target in paths else (None, 0)
    target, folder = fold(target), fold(posixpath.dirname(source))
    name = posixpath.basename(target)
    if "." not in name or name not in (fold(posixpath.basename(path)) for path in paths):
        target += ".md"
    by_path, beside = {fold(path): path for path in paths}, posixpath.normpath(posixpath.join(folder, target))
    if target.startswith(("./", "../")):
        target = beside
    if target.removeprefix("/") in by_path:
        return by_path[target.removeprefix("/")], 1
    fitting = [path for path in paths if fold(path).endswith("/" + target)]
    if kind == "url" and len(fitting) != 1 and beside in by_path:
        return by_path[beside], 1
    fitting.sort(key=lambda path: (not fold(path).startswith(folder + "/"), len(path), path))
    return (fitting[0], len(fitting)) if fitting else (None, 0)


def relative(source, path):
    return posixpath.relpath("/" + path, "/" + posixpath.dirname(source))


class Text(NamedTuple):
    """A string with holes for targets."""

    pattern: str
    forms: list
    targets: list

    def written(self):
        texts = iter(form.write(target) for form, target in zip(self.forms, self.targets, strict=True))
        return re.sub("@", lambda _: next(texts), self.pattern)

    def targets_in(self, text):
        match = re.fullmatch("([^\n]+?)".join(map(re.escape, self.pattern.split("@"))), text)
        assert match, f"more than targets changed in {text!r}"
        return [form.read(target) for form, target in zip(self.forms, match.groups(), strict=True)]


class Writer:
    """Makes one file's bytes, and a way to read its strings back."""

    def __init__(self, random, source, paths):
        self.pick, self.source, self.paths = random.choice, source, paths

    def target(self):
        path = self.pick([*self.paths, "a/Missing.md"])
        parts, near = path.split("/"), relative(self.source, path)
        target = self.pick([parts[-1], parts[-1], path, "/" + path, "/".join(parts[-2:]), near, "./" + near])
        target = self.pick([target, target.removesuffix(".md")]).replace("./../", "../", target.startswith("./../"))
        return self.pick([target, target, target.lower(), unicodedata.normalize("NFC", target)])

    def text(self, forms, frame="{}"):
        chosen = [self.pick(forms) for _ in range(frame.count("{}"))]
        patterns = [form.pattern.replace("§", self.pick(SUBPATHS)) for form in chosen]
        patterns = [pattern.replace("|", "\\|") if frame[0] == "|" else pattern for pattern in patterns]
        return Text(frame.format(*patterns), chosen, [self.target() for _ in chosen])

    def some(self, make, most=3):
        return [make() for _ in range(self.pick(range(most + 1)))]

    def yaml(self, texts):
        lines = []
        for index, text in enumerate(texts):
            value = text.written()
            is_plain = value[0].isalpha() and not re.search(r": |:$| #", value)
            lines.append(f"k{index}: {self.pick(YAML_STYLES + [str] * 4 * is_plain)(value)}\n")
        return "".join(lines)

    def note(self):
        properties = self.some(lambda: self.text(IN_PROPERTY), 2)
        formulas = self.some(lambda: self.text(IN_FORMULA), 1)
        body = self.text(IN_TEXT, "".join(self.some(lambda: self.pick(BLOCKS))) + "# Heat\n\ntext ^b1\n\n")
        definition = self.text([url("[r]: @")])
        fence = "".join(f"> {line}\n" for line in f"```base\n{self.yaml(formulas)}```".split("\n"))
        text = f"---\n{self.yaml(properties)}---\n{body.written()}{definition.written()}\n\n> [!tip]\n{fence}"
        bom, line_end = self.pick(["", "\ufeff"]), self.pick(["\n", "\r\n"])

        def strings(data):
            text = data.decode()
            assert text.startswith(bom + "---") and text.count("\n") == text.count(line_end)
            shape = r"(?s)\ufeff?---\n(.*?)---\n(.*\^b1\n\n)(.*)\n\n> \[!tip\]\n> ```base\n(.*)> ```\n"
            head, *middle, base = re.fullmatch(shape, text.replace(line_end, "\n")).groups()
            return [*yaml_values(head), *middle, *yaml_values(re.sub("(?m)^> ", "", base))]

        return bom + text.replace("\n", line_end), [*properties, body, definition, *formulas], strings

    def base(self):
        formulas = self.some(lambda: self.text(IN_FORMULA))
        return self.yaml(formulas), formulas, lambda data: yaml_values(data.decode())

    def canvas(self):
        text, file = self.text(IN_TEXT, "{}\n\n{}"), Text("@", [Form("@", "path")], [self.pick(self.paths)])
        nodes = [{"type": "text", "text": text.written()}, {"type": "file", "file": file.written()}]
        written = json.dumps({"nodes": nodes}, ensure_ascii=self.pick([False, True]), indent=self.pick([None, "\t"]))
        return written, [text, file], lambda data: [node[node["type"]] for node in json.loads(data)["nodes"]]

    def content(self):
        kinds = {".md": self.note, ".base": self.base, ".canvas": self.canvas}
        return kinds.get(posixpath.splitext(self.source)[1], lambda: ("bytes", [], lambda data: []))()


def yaml_values(text):
    return list((YAML(typ="safe", pure=True).load(text) or {}).values())


def a_place(random, *names):
    return posixpath.join(random.choice(FOLDERS), random.choice(random.choice([COMMON, AWKWARD, *names])))


def a_request(random, paths):
    """The request, and where it must put each file."""
    kind = random.choice(["file", "folder", "batch", "ring"])
    folders = sorted({folder for folder in FOLDERS for path in paths if folder and path.startswith(folder + "/")})
    if kind == "folder" and folders:
        old = random.choice(folders)
        new = random.choice([a_place(random), a_place(random), "b/c", old[:-1] + old[-1].upper()])
        return Move(old + "/", "/" + new), {p: new + p[len(old) :] for p in paths if p.startswith(old + "/")}
    olds = random.sample(paths, 1 if kind == "file" else random.randint(1, len(paths)))
    stems = [Path(path).stem for path in paths]
    moved = {old: a_place(random, stems, [Path(old).stem]) + posixpath.splitext(old)[1] for old in olds}
    if kind == "ring":
        notes = [old for old in olds if old.endswith(".md")]
        moved |= dict(zip(notes, notes[1:] + notes[:1], strict=True))
    return Move(olds[0], "/" + moved[olds[0]]) if kind == "file" else MoveBatch(tuple(moved.items())), moved


def check_reference(form, before, after, source, paths, moved):
    here, now = moved.get(source, source), [moved.get(path, path) for path in paths]
    old, fitted = leads_to(before, form.kind, source, paths)
    if old is None:
        assert after == before
        return
    new, fitting = leads_to(after, form.kind, here, now)
    assert new == moved.get(old, old)
    assert fitting <= fitted
    assert after.startswith("/") or not before.startswith("/")
    if form.kind == "url" and before == relative(source, old):
        assert posixpath.normpath(posixpath.join(posixpath.dirname(here), after)) == new
    if posixpath.basename(old) != posixpath.basename(new):
        assert posixpath.basename(new) in (posixpath.basename(after), posixpath.basename(after) + ".md")
    elif form.kind == "wiki" and leads_to(before, "wiki", here, now) == (new, 1):
        assert after == before


@given(st.randoms(use_true_random=True))
def test_a_move_keeps_every_link_changes_only_targets_and_is_undone_to_the_byte(random):
    suffixes = [".md"] * 5 + [".png", ".base", ".canvas"]
    paths = [a_place(random) + random.choice(suffixes) for _ in range(random.randint(2, 7))]
    paths = list({fold(path): path for path in paths}.values())
    contents = {path: Writer(random, path, paths).content() for path in paths}
    request, moved = a_request(random, paths)
    note(f"{request} among {paths}")
    with tempfile.TemporaryDirectory() as folder:
        root = write_files(Path(folder).resolve(), {path: content[0] for path, content in contents.items()})
        before, workspace = read_files(root), Workspace(root, use_cache=False, save_cache=False)
        try:
            plan = workspace.plan(request)
        except (Exists, Invalid) as error:
            assert re.search("already|both|itself|is a file", error.message)
            assume(False)
        assume(not plan.is_empty)
        outcome = workspace.apply(plan)
        after = read_files(root)
        note(f"Leftovers: {outcome.leftovers}")
        assert after.keys() == {moved.get(path, path) for path in paths}
        for source, (_, texts, strings) in contents.items():
            for text, string in zip(texts, strings(after[moved.get(source, source)]), strict=True):
                for form, was, now in zip(text.forms, text.targets, text.targets_in(string), strict=True):
                    check_reference(form, was, now, source, paths, moved)
        assert (outcome.verified, outcome.leftovers) == (True, [])
        assert workspace.apply(workspace.plan(Undo())).ok
        assert read_files(root) == before


@pytest.mark.parametrize("name", AWKWARD)
def test_an_unquoted_link_stays_one_value_under_any_name(make_vault, name):
    root = make_vault({"Urn.md": "", "n.md": "---\na: [[Urn]]\nb: {c: [[Urn]], d: 1}\n---\n"})
    workspace = Workspace(root)
    assert workspace.apply(workspace.plan(Move("Urn", name + ".md"))).verified
    first, second = yaml_values((root / "n.md").read_text("utf-8").split("---")[1])
    assert first in (f"[[{name}]]", [[name]], [[2024]], [[None]])
    assert second == {"c": first, "d": 1}
