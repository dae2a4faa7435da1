"""Speak to a person in their language. A message is its English text, and `ko.toml` holds the translations."""

import os
from collections.abc import Callable
from functools import cache

_language = "en"
_read_choice: Callable[[], str | None] | None = None


def use_language(chosen: str | None) -> None:
    """Set the language of all later messages. With no choice, the locale decides."""
    global _language, _read_choice
    from_locale = next(filter(None, map(os.environ.get, ("LC_ALL", "LC_MESSAGES", "LANG"))), "")
    _language = "ko" if (chosen or from_locale[:2]) == "ko" else "en"
    _read_choice = None


def use_language_later(read_choice: Callable[[], str | None]) -> None:
    """Put off choosing the language until the first message, so that a silent command reads no settings."""
    global _read_choice
    _read_choice = read_choice


def current_language() -> str:
    """Return the language of messages, "en" or "ko". A choice that `use_language_later` put off is made now."""
    if read_choice := _read_choice:
        use_language(None)  # Reading the choice may itself word a message.
        use_language(read_choice())
    return _language


@cache
def korean() -> dict[str, str]:
    """Load the Korean translations from `ko.toml`, keyed by their English text."""
    import tomllib

    with open(os.path.join(os.path.dirname(__file__), "ko.toml"), "rb") as file:
        return tomllib.load(file)


def phrase(english: str) -> str:
    """Mark a message as needing a translation, and return it unchanged. `tr` translates it when it is shown."""
    return english


def tr(english: str, /, **values: object) -> str:
    """Translate a message and fill in its fields.

    `one|many` is chosen by `count`, and no value is read as a template.
    """
    text = english
    if current_language() == "ko":
        text = korean().get(english, english)
    if "count" in values and "|" in text:
        text = text.split("|")[values["count"] != 1]
    return text.format_map(values) if values else text
