"""Text that an edit brings to the start of its line stays text."""

import json

import pytest

ESCAPES = {
    "# of pots": r"\# of pots",
    "```py": r"\`\`\`py",
    "~~~": r"\~\~\~",
    "- two": r"\- two",
    "+ two": r"\+ two",
    "12. May": r"12\. May",
    "> 5": r"\> 5",
    "***": r"\***",
    "---": r"\---",
    "===": r"\===",
    "[a]: b": r"\[a]: b",
    "    far": "far",
    "\tfar": "far",
    "    # far": r"\# far",
    "#other": "#other",
    "**bold** -1": "**bold** -1",
    "```code``` here": "```code``` here",
    "<b>bold</b> text": "<b>bold</b> text",
    "<!-- note -->": "<!-- note -->",
}


@pytest.mark.parametrize("margin", ["", "\ufeff", "above\n", "above\r\n", "- ", "> ", "> 1. ", "- a\n\t- "])
def test_the_rest_of_a_line_stays_text_without_its_tag(reshaped, margin):
    files = {f"{number}.md": f"{margin}#old {rest}\n" for number, rest in enumerate(ESCAPES)}
    expected = {f"{number}.md": f"{margin}{rest}\n" for number, rest in enumerate(ESCAPES.values())}
    assert reshaped(files, "remove-tag", "old", "--where", "is:note") == (expected, "")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("#old #old # x\n", "\\# x\n"),
        ("above\n--- #old\n", "above\n\\---\n"),
        ("- #old [ ] x\n", "- \\[ ] x\n"),
        ("> #old [!note] x\n", "> \\[!note] x\n"),
        ("- [ ] #old # x\n", "- [ ] # x\n"),
        ("# #old - x\n", "# - x\n"),
        ("a #old # x\n", "a # x\n"),
        ("above\n- #old\n- b\n", "above\n- b\n"),
        ("- a\n  - #old\n- b\n", "- a\n- b\n"),
        ("- a\n- #old\n- b\n", "- a\n-\n- b\n"),
        ("above\n#old\n---\n", "above\n---\n"),
        ("above\n#old\n    below\n", "above\n    below\n"),
        ("#old\n    below\n", "\nbelow\n"),
        ("#old\n    # below\n", "\n\\# below\n"),
        ("#old\nbelow\n", "\nbelow\n"),
    ],
)
def test_removing_a_tag_makes_no_other_block(reshaped, text, expected):
    assert reshaped({"a.md": text}, "remove-tag", "old", "a")[0] == {"a.md": expected}


def test_a_line_that_would_become_html_is_named_and_stays(reshaped):
    files = {"a.md": "x\n\n#old <div> [[b]]\n", "b.md": "#old b"}
    changed, warnings = reshaped(files, "remove-tag", "old", "a", "b")
    assert changed == {"b.md": "b"}
    assert "Line 3 would become a block of HTML" in warnings


@pytest.mark.parametrize("text", ["#old\n-\n", "x\n\n#old\n---\n", "#old\r\n2. x\r\n"])
def test_a_note_that_would_gain_a_block_in_spite_of_escapes_is_named_and_stays(reshaped, text):
    changed, warnings = reshaped({"a.md": text, "b.md": "#old b"}, "remove-tag", "old", "a", "b")
    assert changed == {"b.md": "b"}
    assert "a.md" in warnings and "would become a heading, a list or another block" in warnings


def test_a_card_of_a_canvas_stays_text(reshaped):
    def canvas(text):
        return json.dumps({"nodes": [{"type": "text", "text": text}]})

    changed, _ = reshaped({"a.canvas": canvas('#old # a\n"b"\n#old 1. c')}, "remove-tag", "old", "--where", "tag:old")
    assert changed == {"a.canvas": canvas('\\# a\n"b"\n1\\. c')}


@pytest.mark.parametrize(
    ("text", "arguments", "expected"),
    [
        ("Note: # of pots\n", ["Note: ", ""], "\\# of pots\n"),
        ("- Note - a\n", ["Note", ""], "-  \\- a\n"),
        ("TODO glaze\n", ["TODO", "* [ ]"], "* [ ] glaze\n"),
        ("Title\n", ["^(?=T)", "## ", "--regex"], "## Title\n"),
        ("#Title\n", ["#Title", "# Title", "--everywhere"], "# Title\n"),
        ("\\# a\n", ["\\", ""], "# a\n"),
        ("```\nx # a\n```\n", ["x ", "", "--everywhere"], "```\n# a\n```\n"),
    ],
)
def test_a_replacement_opens_only_the_blocks_that_it_writes(reshaped, text, arguments, expected):
    assert reshaped({"a.md": text}, "replace", *arguments)[0] == {"a.md": expected}
