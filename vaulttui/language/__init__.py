"""The language of the report and the app. A message is its English text; `ko.toml` holds the translations."""

import os

_translations: dict[str, str] = {}


def use_language(chosen: str | None) -> None:
    """With no choice, the locale decides."""
    from_locale = next(filter(None, map(os.environ.get, ("LC_ALL", "LC_MESSAGES", "LANG"))), "")
    _translations.clear()
    if (chosen or from_locale[:2]) == "ko":
        _translations.update(korean())


def korean() -> dict[str, str]:
    import tomllib

    with open(os.path.join(os.path.dirname(__file__), "ko.toml"), "rb") as file:
        return tomllib.load(file)


def phrase(english: str) -> str:
    """Marks a message that `tr` translates later."""
    return english


def tr(english: str, /, **values: object) -> str:
    """`one|many` in a message is chosen by the value `count`. Values are never read as a template."""
    text = _translations.get(english, english)
    if "count" in values and "|" in text:
        text = text.split("|")[values["count"] != 1]
    return text.format_map(values) if values else text
