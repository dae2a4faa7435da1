import pytest
from hypothesis import given
from hypothesis import strategies as st

from vaulttui.common.errors import CannotEdit
from vaulttui.syntax.sections.patch import patch_block, patch_heading

LOG = "# Log\n\nintro\n\n## 2026\na\n### May\nm\n\n## 2027\n```\n# Fake\n```\n> # Quoted\nz"
saved_any_way = pytest.mark.parametrize(("bom", "end"), [("", "\n"), ("\ufeff", "\r\n")])


def saved(text, bom, end):
    return (bom + text.replace("\n", end)).encode()


@saved_any_way
@pytest.mark.parametrize(
    ("target", "operation", "options", "old", "new"),
    [
        ("Log::2026", "append", {}, "m\n\n", "m\n\nx\ny\n"),
        ("Log::2026", "append", {"trim": True}, "m\n\n", "m\nx\ny\n"),
        ("2026", "prepend", {}, "2026\n", "2026\nx\ny\n"),
        ("Log", "prepend", {"trim": True}, "Log\n\n", "Log\nx\ny\n"),
        ("2026", "replace", {}, "a\n### May\nm\n\n", "x\ny\n"),
        ("2027", "append", {}, "z", "z\nx\ny\n"),
        ("Log::2026::June", "append", {"create": True}, "m\n\n", "m\n\n### June\nx\ny\n"),
        ("New::Sub", "replace", {"create": True}, "z", "z\n\n# New\n## Sub\nx\ny\n"),
    ],
)
def test_headings(bom, end, target, operation, options, old, new):
    patched = patch_heading(saved(LOG, bom, end), target.split("::"), operation, b"x\ny", **options)
    assert patched == saved(LOG.replace(old, new), bom, end)


@pytest.mark.parametrize(
    ("note", "target", "says"),
    [
        (LOG, "Fake", "no heading"),
        (LOG, "Quoted", "no heading"),
        ("---\n# Comment\n---\n", "Comment", "no heading"),
        ("# A\n## X\n# B\n## X\n", "X", r"A::X \(line 2\), B::X \(line 4\)"),
    ],
)
def test_a_heading_is_never_guessed(note, target, says):
    with pytest.raises(CannotEdit, match=says):
        patch_heading(note.encode(), [target], "append", b"x")


def test_text_that_is_there_is_skipped_only_on_request():
    note = b"Title\r\n=====\r\na\r\nb\r\n"
    assert patch_heading(note, ["Title"], "append", b"a\nb\n", skip_if_present=True) == note
    assert patch_heading(note, ["Title"], "prepend", b"a") == b"Title\r\n=====\r\na\r\na\r\nb\r\n"


@saved_any_way
@pytest.mark.parametrize(
    ("note", "operation", "content", "patched"),
    [
        ("one\ntwo ^id\n\nnext\n", "replace", "x\n", "x ^id\n\nnext\n"),
        ("one ^id\n", "append", "x", "one\nx ^id\n"),
        ("\none ^id", "prepend", "x", "\nx\none ^id"),
        ("- a\n- b ^id\n- c\n", "replace", "x", "- a\n- x ^id\n- c\n"),
        ("- a\n- b ^id\n- c\n", "replace", "- x", "- a\n- x ^id\n- c\n"),
        ("- a\n  - b ^id\n- c\n", "append", "- x", "- a\n  - b ^id\n  - x\n- c\n"),
        ("- b ^id\n", "prepend", "- x", "- x\n- b ^id\n"),
        ("- b ^id\n", "append", "x", "- b\n  x ^id\n"),
        ("> q ^id\n", "append", "x", "> q\n> x ^id\n"),
        ("|a|\n|-|\n|1|\n\n^id\n", "append", "|2|", "|a|\n|-|\n|1|\n|2|\n\n^id\n"),
        ("top\n\n> q\n\n^id\n", "replace", "> x", "top\n\n> x\n\n^id\n"),
        ("top\n\n- a\n- b\n\n^id\n", "append", "- x", "top\n\n- a\n- b\n- x\n\n^id\n"),
        ("\ntext", "append", "x", "\ntext\n\nx ^id\n"),
    ],
)
def test_blocks(bom, end, note, operation, content, patched):
    assert patch_block(saved(note, bom, end), "id", operation, content.encode(), create=True) == saved(
        patched, bom, end
    )


@pytest.mark.parametrize(("note", "content"), [(b"`a ^id`\n", b"x"), (b"a ^id\n\nb ^id\n", b"x"), (b"a ^id\n", b"```")])
def test_a_block_that_is_missing_doubled_or_would_lose_its_id(note, content):
    with pytest.raises(CannotEdit):
        patch_block(note, "id", "replace", content)


@given(st.lists(st.sampled_from([b"text\n", b"\n", b"## Sub\n", b"# Next\n", b"\xff  \n", b"- a\r\n"])), st.booleans())
def test_an_insertion_changes_no_other_byte(lines, prepend):
    note = b"# Top\n" + b"".join(lines)
    patched = patch_heading(note, ["Top"], "prepend" if prepend else "append", b"NEW")
    assert (patched.count(b"NEW\n"), patched.replace(b"NEW\n", b"")) == (1, note)
