from string import Formatter

from tests.phrases import marked_phrases
from vaulttui.language import korean, tr, use_language


def fields(text):
    return {field for _, field, _, _ in Formatter().parse(text) if field}


def test_every_message_has_its_korean_with_the_same_fields():
    catalogue = korean()
    assert catalogue.keys() == marked_phrases().keys()
    assert [english for english, text in catalogue.items() if fields(english) != fields(text)] == []


def test_the_locale_decides_unless_a_language_is_chosen(monkeypatch):
    monkeypatch.setenv("LANG", "ko_KR.UTF-8")
    use_language(None)
    assert tr("No findings") == "이슈 없음"
    use_language("en")
    assert tr("{count:,} link|{count:,} links", count=1200) == "1,200 links"


def test_a_value_is_never_read_as_a_template():
    assert tr("Point it at {name}|Point all {count:,} at {name}", count=1, name="{a}|b") == "Point it at {a}|b"
