import pytest
from hypothesis import given
from hypothesis import strategies as st

from vaulttui.syntax.prose.words import words_of
from vaulttui.syntax.spans import spliced
from vaulttui.undo.merge.by_word import word_splices
from vaulttui.undo.merge.three_way import merge

CLASH = None
# What the operation found, what it left, what is there now, and what the undo gives.
CASES = [
    ("a\n", "b\n", "b\nc\n", "a\nc\n"),
    ("a\nx\n", "b\nx\n", "b\ny\n", "a\ny\n"),
    ("a #clay b\n", "a #mud b\n", "c #mud d\n", "c #clay d\n"),
    ("x\n", "x\nadded", "x\nadded\nmine\n", "x\nmine\n"),
    ("x", "x\nadded\n", "top\nx\nadded\n", "top\nx"),
    ("a", "b", "b\nmine", "a\nmine"),
    ("a\ngone\nb\n", "a\nb\n", "a\nmine\nb\n", "a\ngone\nmine\nb\n"),
    ("a\ngone\nb\n", "a\nb\n", "a\nmine\ngone\nb\n", "a\nmine\ngone\nb\n"),
    ("a\ngone\nb\n", "a\nb\n", "A\nB\n", "A\ngone\nB\n"),
    ("a\ngone\n", "a\n", "a\r\nmine\r\n", "a\r\ngone\r\nmine\r\n"),
    ("a\r\nx\r\n", "b\r\nx\r\n", "\ufeffb\r\nx y\r\n", "\ufeffa\r\nx y\r\n"),
    ("the kiln\n", "the [[Kiln|kiln]]\n", "the [[Kiln|kiln]] is hot\n", "the kiln is hot\n"),
    ("[[a]]\n[[b]]\n", "[a](a.md)\n[b](b.md)\n", "[a](a.md)\nnew\n[b](b.md) too\n", "[[a]]\nnew\n[[b]] too\n"),
    ("[[Kiln]]\n", "[[Forge]]\n", "[[Forge|hot]]\n", "[[Kiln|hot]]\n"),
    ("窯は熱い\n", "炉は熱い\n", "炉は冷たい\n", "窯は冷たい\n"),
    ("a\nsee [[Kiln]]\n", "a\nsee [[Forge]]\n", "a\n", "a\n"),
    ("a\n", "a\nb\nc\n", "a\nc\n", "a\n"),
    ("a [[k]] " * 99, "a [k](k) " * 99, "top " + "a [k](k) " * 99 + "end", "top " + "a [[k]] " * 99 + "end"),
    ("cone: 6\n", "cone: 9\n", "cone: 10\n", CLASH),
    ("cone: 6\n", "cone: 9\n", "cone: 9.5\n", CLASH),
    ("on: 2026-01-02\n", "on: 2026-01-03\n", "on: 2027-01-03\n", CLASH),
    ("[[Kiln]]\n", "[[Forge]]\n", "[[Forge tools]]\n", CLASH),
    ("a b c\n", "x y z\n", "x y mine z\n", CLASH),
    ("a\nz\n", "a\nnew line\nz\n", "a\n- new line\nz\n", CLASH),
    ("a\nz\n", "a\nnew line\nz\n", "a\nnew line, mine\nz\n", CLASH),
    ("## A\ntext\n", "[[A]]\n", "See [[A]] here\n", CLASH),
    ("precious\n", "other\n", "", CLASH),
    # A line that only resembles the changed one.
    ("buy kiln now\n", "buy oven now\n", "buy oven mitts\nbuy oven now too\n", "buy oven mitts\nbuy kiln now too\n"),
    ("buy kiln now\n", "buy oven now\n", "buy oven now too\nbuy oven mitts\n", "buy kiln now too\nbuy oven mitts\n"),
    ("buy kiln now\n", "buy oven now\n", "buy oven now too\nbuy oven now\n", "buy oven now too\nbuy kiln now\n"),
    ("buy kiln now\n", "buy oven now\n", "buy oven now too\nbuy oven now please\n", CLASH),
    ("buy kiln now\n", "buy oven now\n", "clean the oven\n", CLASH),
    ("a kiln\n", "a oven\n", "a oven\nmine\na oven\n", CLASH),
    ("# A\na kiln\n# B\n", "# A\na oven\n# B\n", "# A\na oven x\n# B\nb oven\n", "# A\na kiln x\n# B\nb oven\n"),
    # A line that has moved, or was broken in two.
    ("a kiln\nb\nc\n", "a oven\nb\nc\n", "b\nc\na oven\n", "b\nc\na kiln\n"),
    ("a kiln\nb\nc\n", "a oven\nb\nc\n", "b\nc\na oven x\n", CLASH),
    ("a b c kiln d\n", "a b c oven d\n", "a b c\noven d\n", "a b c\nkiln d\n"),
    # A later line stays in its section, and under its parent.
    ("a\n\n## S\ns\n", "a\n", "a\nmine\n", "a\nmine\n\n## S\ns\n"),
    ("a\n\n## S\ns\n", "a\n\n[[S]]\n", "a\n\n[[S]]\n\nmine\n", "a\n\nmine\n\n## S\ns\n"),
    ("a\n## S\ns\n## T\n", "a\n[[S]]\n## T\n", "a\n[[S]]\nmine\n## T\n", "a\nmine\n## S\ns\n## T\n"),
    ("a\n## S\ns\n", "a\n", "a\n### Sub\nx\n## New\ny\n", "a\n### Sub\nx\n## S\ns\n## New\ny\n"),
    ("a\ngone\n", "a\n", "a\n## New\ny\n", "a\ngone\n## New\ny\n"),
    ("a\n## S\ns\n", "a\n", "a\n```\n# code\n```\n", "a\n```\n# code\n```\n## S\ns\n"),
    ("a\n", "a\n## N\nn\n", "a\n## N\nn\n## New\ny\n", "a\n## New\ny\n"),
    ("a\n", "a\n## N\nn\n", "a\n## N\nn\nmine\n", CLASH),
    ("- a\n- gone\n", "- a\n", "- a\n\t- mine\n", "- a\n\t- mine\n- gone\n"),
    ("- a\n", "- a\n- b\n", "- a\n- b\n  - mine\n", CLASH),
]
# The same, as the properties of a note.
PROPERTIES = [
    ("a:\n  - q\ns: done\n", "a:\n  - q\n", "a:\n  - q\n  - mine\n", "a:\n  - q\n  - mine\ns: done\n"),
    ("a: |\n  q\ns: done\n", "a: |\n  q\n", "a: |\n  q\n\n  r\n", "a: |\n  q\n\n  r\ns: done\n"),
    ("a: 1\nb: 2\n", "a: 9\nb: 2\n", "b: 3\na: 9\n", "b: 3\na: 1\n"),
    ("old: 1\n", "new: 1\n", "z: 1\nnew: 2\n", "z: 1\nold: 2\n"),
    ("old:\n- a\n", "new:\n- a\n", "new:\n- a\n- b\n", "old:\n- a\n- b\n"),
    ("a: x\n", "a: y\n", "b: y\n", "b: x\n"),
    ("a: false\n", "a: true\n", "b: true\n", "b: true\n"),
    ("a: 1\n", "a: 1\nt:\n  - x\n", "a: 1\nt:\n  - x\n  - mine\n", "a: 1\nt:\n  - mine\n"),
    ("t: [a]\n", "t: [a, x]\n", "t:\n  - a\n  - x\n  - mine\n", "t:\n  - a\n  - mine\n"),
    ("t: [a, x]\n", "t: [a]\n", "t: [a, mine] # c\n", "t: [a, x, mine] # c\n"),
    ("t: [a, clay]\n", "t: [a, mud]\n", "t: [mud, b, a]\n", "t: [clay, b, a]\n"),
    ("t: [clay]\n", "t: [mud]\n", "t: [mud, clay]\n", "t: [clay]\n"),
    ("t: [a]\n", "", "t: [mine]\n", "t: [a, mine]\n"),
    ("t: a\n", "t: [a, x]\n", "t: [a, x, mine]\n", "t: [a, mine]\n"),
    ('t:\n- "[[A]]"\n', 't:\n- "[[B]]"\n', 't:\n- "[[B|b]]"\n', 't:\n- "[[A|b]]"\n'),
    ("m:\n  a: [1]\n  b: 2\n", "m:\n  a: [1]\n", "m:\n  a:\n    - 1\n", "m:\n  a:\n    - 1\n  b: 2\n"),
    ("# c\na: 1\n", "# c\na: x\n", '# d\na: "x"\n', "# d\na: 1\n"),
    ("t: [clay]\n", "t: [mud]\n", "t: [silt]\n", CLASH),
    ("t:\n- a\n", "t:\n- a\n- x\n", "t:\n- a\n- x # mine\n", CLASH),
    ("a: 1\n", "", "A: 2\n", CLASH),
    ("a: 1\n", "", "a:\n  - 2\n", CLASH),
    ("", "a: 1\n", "a: 2\n", CLASH),
    ("", "a: x\n", "mine: x\n", CLASH),
    ("a: x\n", "a:\n", "a:\n  b: 1\n", CLASH),
]
CASES += [tuple(yaml if yaml is CLASH else f"---\n{yaml}---\nbody\n" for yaml in case) for case in PROPERTIES]
CASES += [
    ("b\n", "---\na: 1\n---\nb\n", "---\na: 1\nz: 2\n---\nb\n", "---\nz: 2\n---\nb\n"),
    ("b\n", "---\na: 1\n---\nb\n", "---\na: 1\n---\nmine\nb\n", "mine\nb\n"),
    ("---\na: 1\n---\nb\n", "b\n", "mine\nb\n", "---\na: 1\n---\nmine\nb\n"),
    ("---\na: 1\n---\nb\n", "b\n", "---\nz: 2\n---\nb\n", "---\na: 1\nz: 2\n---\nb\n"),
    ("---\na: 1\n---\n# A\nb\n", "b\n", "b x\n", "---\na: 1\n---\n# A\nb x\n"),
]


@pytest.mark.parametrize(("found", "left", "present", "expected"), CASES)
def test_a_merge(found, left, present, expected):
    merged = merge(left.encode(), found.encode(), present.encode(), is_note=True)
    assert (CLASH if merged.conflicts else merged.data.decode()) == expected


@pytest.mark.parametrize("case", [case for case in CASES if not any("\r" in (text or "") for text in case)])
def test_a_byte_order_mark_and_crlf_change_nothing(case):
    found, left, present, expected = (
        text if text is CLASH else ("\ufeff" + text.replace("\n", "\r\n")).encode() for text in case
    )
    merged = merge(left, found, present, is_note=True)
    assert (CLASH if merged.conflicts else merged.data) == expected


def test_a_change_whose_sentence_has_gone_is_named():
    assert merge(b"a\nsee #mud\n", b"a\nsee #clay\n", b"a\n", is_note=True).dropped == [2]


texts = st.lists(st.sampled_from([b"a", b"b", b" ", b"\n", b"[[x", b"]]", b"](y", b"\xff", "é窯".encode()])).map(
    b"".join
)


@given(texts, texts)
def test_with_one_side_unchanged_the_other_is_the_result(one, other):
    assert merge(other, one, other, is_note=True).data == one
    assert merge(other, other, one, is_note=True).data == one
    assert spliced(one, word_splices(one, other)) == other
    assert b"".join(words_of(one)) == one
