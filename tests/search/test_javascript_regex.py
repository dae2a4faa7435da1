"""A search's regular expression finds what JavaScript's does."""

import json
import random
import shutil
import subprocess

import pytest

from vaulttui import Workspace
from vaulttui.common.errors import Invalid
from vaulttui.search.javascript_regex import translate
from vaulttui.search.regex import UserRegex
from vaulttui.workspace.found_files import start_search
from vaulttui.workspace.reader import live_vault

# A pattern, a text, and the first match with the flags `im`.
ANSWERS = [
    (r"\bkiln\b", "가마kiln을", "kiln"),
    (r"\b가마\b", "a 가마 b", None),
    (r"\w+", "crème", "cr"),
    (r"[\w-]+", "a-bıc", "a-b"),
    (r"[^\W\d]+", "1kisé", "kis"),
    (r"\d", "٣", None),
    (r"[\D]", "1٣", "٣"),
    (r"\s", "\x1c\x85\ufeff", "\ufeff"),
    (r"^b.*", "a\u2028bc\u2028d", "bc"),
    (r"(?<$a>.)\k<$a>", "aBb", "Bb"),
    (r"(a)?b\1c", "bc", "bc"),
    (r"\k<a>", "k<a>", "k<a>"),
    (r"a[^]b|[]", "a\nb", "a\nb"),
    (r"\A\Z\h\e", "azhe", "azhe"),
    (r"a{,2}", "aa{,2}", "a{,2}"),
    (r"a{e}", "a{e}", "a{e}"),
    (r"[[:alpha:]]", "b a]", "a]"),
    (r"\cJ\101\x42\u0043\8", "\nABC8", "\nABC8"),
    (r"\ud83d\udd25", "🔥", "🔥"),
    (r"(?<=a+)b", "b aaB", "B"),
]
PIECES = r"""
a b 1 é 가 - _ . ^ $ | * + ? { } ] \b \B \w \W \d \D \s \S \1 \2 \12 \0 \n \- \c \x \u \k \k<n> \A {2} {1,2} {,2} +?
(a) (b)? (?<n>\w) (?:a|\W) (?=a) (?!\d) (?<=\w) (?<!b) [] [^] [a-b] [^\w] [\W\d] [^\S\n] [\w-a] [\b] [a-] [--1]
[\c1] [[]
"""
IN_NODE = """
const cases = JSON.parse(require("fs").readFileSync(0, "utf8"));
console.log(JSON.stringify(cases.map(([pattern, text]) => {
  try { return new RegExp(pattern, "im").exec(text)?.[0] ?? null } catch { return false }
})));
"""


def first_match(pattern, text):
    match = UserRegex(pattern, ignore_case=True, translate=translate).search(text)
    return match and match[0]


@pytest.mark.parametrize(("pattern", "text", "expected"), ANSWERS)
def test_known_answers(pattern, text, expected):
    assert first_match(pattern, text) == expected


@pytest.mark.skipif(not shutil.which("node"), reason="needs node")
def test_against_node():
    chance = random.Random(1)
    cases = [(pattern, text) for pattern, text, _ in ANSWERS]
    for _ in range(500):
        pattern = "".join(chance.choices(PIECES.split(), k=chance.randint(1, 4)))
        cases += [(pattern, "".join(chance.choices("aabAB1٣éÉ가 \n\xa0-_{}[]\\ck", k=12))) for _ in range(4)]
    node = subprocess.run(["node", "-e", IN_NODE], input=json.dumps(cases).encode(), capture_output=True, check=True)
    valid = [(case, found) for case, found in zip(cases, json.loads(node.stdout), strict=True) if found is not False]
    assert len(valid) > 1500
    assert [(case, found) for case, found in valid if first_match(*case) != found] == []


@pytest.mark.parametrize(
    ("query", "selects"),
    [(r"/\bkiln\b/", True), (r"file:/^\w+\.md/", False), (r"[cone:/\d/]", False), (r"file:/^\p{L}+\.md/", True)],
)
def test_every_term_takes_this_dialect(make_vault, query, selects):
    root = make_vault({"가마.md": "---\ncone: ٣\n---\nkiln을\n"})
    assert bool(start_search(live_vault(Workspace(root)), query).paths()) == selects


@pytest.mark.parametrize("pattern", [r"\b(", r"\w[a", "[b-a]", r"(?<a>x)\k<b>", "a)", "*"])
def test_a_fault_is_quoted_as_it_was_typed(pattern):
    with pytest.raises(Invalid) as caught:
        first_match(pattern, "")
    assert caught.value.message.startswith(f"{pattern} is no regular expression")
