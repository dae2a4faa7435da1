import pytest
from hypothesis import given
from hypothesis import strategies as st

from vaulttui.views.plans.changed_words import compare_lines, plain_unchanged_spaces, shorten_line

PROSE = "The clay dries slowly under a sheet. " * 5


def shortened(old, new):
    return [shorten_line(line, 14).text for line in compare_lines(old, new)]


def changed(line):
    return [line.text[start:end] for start, end in line.spans]


def unchanged(line):
    edges = [0, *(edge for span in line.spans for edge in span), len(line.text)]
    return [line.text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]


def test_a_long_line_keeps_whole_words_around_its_change():
    assert shortened(f"{PROSE}[[Kiln]] {PROSE}", f"{PROSE}[[Forge]] {PROSE}") == [
        "… a sheet. [[Kiln]] The clay …",
        "… a sheet. [[Forge]] The clay …",
    ]


def test_both_lines_show_the_place_of_an_insertion():
    assert shortened(f"{PROSE}{PROSE}", f"{PROSE}Wait. {PROSE}") == [
        "… a sheet. The clay …",
        "… a sheet. Wait. The clay …",
    ]


def test_changes_far_apart_in_a_very_long_line_are_each_found():
    old, new = compare_lines(f"Kiln {PROSE * 50}Kiln", f"Forge {PROSE * 50}Forge")
    assert (changed(old), changed(new)) == (["Kiln", "Kiln"], ["Forge", "Forge"])


def test_text_with_no_spaces_is_shortened_too():
    prose = "粘土をゆっくり乾かす" * 10
    old, new = shortened(f"{prose}窯{prose}", f"{prose}炉{prose}")
    assert old == f"…{prose[-14:]}窯{prose[:14]}…"
    assert new == old.replace("窯", "炉")


@pytest.mark.parametrize("distance", range(0, 40, 3))
def test_the_mark_of_an_invisible_character_is_never_cut(distance):
    tail = "x" * distance + "‹U+202E›" + "y" * 60
    assert all(text.count("‹U+202E›") == 1 for text in shortened(f"Kiln.{tail}", f"Forge.{tail}"))


def test_only_a_no_break_space_that_comes_or_goes_is_left_to_be_marked():
    assert plain_unchanged_spaces("9\xa0kg of clay", "9\xa0kg of\xa0clay") == ("9 kg of clay", "9 kg of\xa0clay")


WORDS = st.lists(st.sampled_from(["kiln ", "ash ", "[[", "]]", "窯", "\xa0", PROSE]), max_size=12).map("".join)


@given(WORDS, WORDS)
def test_shortening_hides_only_what_both_lines_have(old_text, new_text):
    old, new = compare_lines(old_text, new_text)
    short_old, short_new = shorten_line(old, 14), shorten_line(new, 14)
    assert unchanged(old) == unchanged(new)
    assert unchanged(short_old) == unchanged(short_new)
    assert (changed(short_old), changed(short_new)) == (changed(old), changed(new))
