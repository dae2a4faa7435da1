import pytest
from hypothesis import given
from hypothesis import strategies as st

from vaulttui.changes.merge.by_word import word_splices
from vaulttui.changes.merge.three_way import merge
from vaulttui.syntax.spans import spliced
from vaulttui.syntax.words import words_of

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
]


@pytest.mark.parametrize(("found", "left", "present", "expected"), CASES)
def test_a_merge(found, left, present, expected):
    merged = merge(left.encode(), found.encode(), present.encode(), is_note=True)
    assert (CLASH if merged.conflicts else merged.data.decode()) == expected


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
