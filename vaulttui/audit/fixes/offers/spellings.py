"""Replace several spellings of a tag, a key or a value by one."""

from collections.abc import Sequence

from vaulttui.refactorings.rename_property import RenameProperty
from vaulttui.refactorings.rename_tag import RenameTag
from vaulttui.refactorings.rename_value import RenameValue
from vaulttui.requests.batch import together
from vaulttui.requests.request import Request


def unify_spellings(kind: str, key: str, spellings: Sequence[str], kept: str, title: str) -> Request:
    """Make the request that renames each other spelling to `kept`.

    `kind` is "tag", "key" or "value". `key` is the property that has the values.
    """
    others = [word for word in spellings if word != kept]
    if kind == "value":
        return together([RenameValue(key, word, kept) for word in others], title)
    # One rename takes a tag or a key in every letter case.
    others = list({word.lower(): word for word in others}.values())
    if kind == "tag":
        return together([RenameTag(word, kept, exact=True) for word in others], title)
    return together([RenameProperty(word, kept) for word in others], title)
