import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.storage.sample import PLAN
from vaulttui.common.text import encode
from vaulttui.storage.change_set import Change
from vaulttui.storage.diff import file_diffs, hunks
from vaulttui.storage.plan import Plan

texts = st.lists(st.sampled_from([b"a\n", b"b\n", b"c\r\n", b"\n", b"\xff", *(b"%d\n" % n for n in range(9))]))


def patched(before, found):
    old, new, done = before.splitlines(keepends=True), [], 0
    for hunk in found:
        for line in hunk.lines:
            if line.old:
                new += old[done : line.old - 1]
                assert old[line.old - 1] == encode(line.text + line.end)
                done = line.old
            if line.new:
                new.append(encode(line.text + line.end))
                assert len(new) == line.new
    return b"".join(new + old[done:])


@given(texts, texts, st.sampled_from([1, 20]))
def test_hunks_turn_the_one_text_into_the_other(before, after, times):
    before, after = b"".join(before) * times, b"".join(after) * times
    assert patched(before, hunks(before, after)) == after


@pytest.mark.parametrize("line", [lambda number: b"line %d\n" % number, lambda number: b"same\n"])
def test_a_huge_file_shows_only_what_changed(line):
    old = [line(number) for number in range(100_000)]
    new = [b"changed\n" if number % 1000 == 5 else text for number, text in enumerate(old)]
    assert sum(each.sign == "+" for hunk in hunks(b"".join(old), b"".join(new)) for each in hunk.lines) == 100


def test_the_unified_diff():
    plan = Plan(title="", changes=[Change("a", b"x\ny", b"x\nz\n"), Change("p", None, b"\0")], moves=[("a", "b")])
    assert plan.diff() == (
        "diff --git a/a b/b\nrename from a\nrename to b\n--- a/a\n+++ b/b\n"
        "@@ -1,2 +1,2 @@\n x\n-y\n\\ No newline at end of file\n+z\n"
        "diff --git a/p b/p\nnew file mode 100644\nBinary files /dev/null and b/p differ\n"
    )


def test_each_file_is_listed_once():
    kinds = [file.kind for file in file_diffs(PLAN)]
    assert kinds == ["delete", "move", "edit", "move", "create", "move", "move", "move"]


def test_the_seal_covers_bytes_paths_and_moves_but_not_order_or_title():
    a, b = Change("a", b"1", b"2"), Change("b", None, b"")
    assert Plan(title="x", changes=[a, b]).seal == Plan(title="y", changes=[b, a]).seal
    variants = [[a], [b], [Change("a", b"0", b"2")], [Change("a", b"1", b"3")], [Change("b", b"", None)], []]
    seals = {Plan(title="", changes=changes, moves=moves).seal for changes in variants for moves in ([], [("c", "d")])}
    assert len(seals) == 2 * len(variants)
