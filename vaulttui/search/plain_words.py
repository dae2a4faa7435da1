"""Tell a few plain words from a query that uses the language."""

import re

_SYNTAX = re.compile(r'["()\[\]]|(?:^|\s)(?:-\S|/.+/(?:\s|$)|[A-Za-z][A-Za-z-]*:|OR(?:\s|$))')


def is_plain(typed: str) -> bool:
    """Tell whether a typed text has no operator, quote, bracket, regex or negation."""
    return not _SYNTAX.search(typed)
