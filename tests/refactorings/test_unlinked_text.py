"""The words that a link leaves stay text, and a table is known whatever its line ends."""

import json

import pytest


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("[[b|1. Intro]] first\n", "1\\. Intro first\n"),
        ("- [# of pots](b.md)\n", "- \\# of pots\n"),
        ("above\n[[b|---]]\n", "above\n\\---\n"),
        ("see [[b|1. Intro]]\n", "see 1. Intro\n"),
        ("- [[b]] - a note\n", "- b - a note\n"),
    ],
)
def test_the_words_of_a_link_open_no_block(reshaped, text, expected):
    assert reshaped({"a.md": text, "b.md": ""}, "unlink", "b")[0] == {"a.md": expected}


def test_the_words_of_a_link_open_no_block_in_a_card(reshaped):
    def canvas(text):
        return json.dumps({"nodes": [{"type": "text", "text": text}]})

    changed, _ = reshaped({"a.canvas": canvas("x\n[[b|1. Intro]]"), "b.md": ""}, "unlink", "b")
    assert changed == {"a.canvas": canvas("x\n1\\. Intro")}


def test_a_new_link_fits_a_table_with_cr_line_ends(reshaped):
    changed, _ = reshaped({"a.md": "| a |\r|---|\r| kiln |\r", "Kiln.md": ""}, "link", "Kiln")
    assert changed == {"a.md": "| a |\r|---|\r| [[Kiln\\|kiln]] |\r"}
