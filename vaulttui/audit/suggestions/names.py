"""List the names that a note gives itself: its file's name, its aliases, its title and so on."""

import posixpath
from typing import Literal

from vaulttui.common.paths import name_of, stem_of, without_md
from vaulttui.syntax.document import Document

# `ending` is the last part of an alias or a permalink that is a path. `folder` is a name with its folder's before it,
# and `shown` is the text of a working link.
NameKind = Literal["name", "folder", "alias", "title", "permalink", "ending", "first_heading", "anchor", "shown"]
OWN_NAMES: tuple[NameKind, ...] = ("name", "alias", "title", "permalink", "ending", "first_heading")
_KIND_BY_KEY: dict[str, NameKind] = {
    "aliases": "alias",
    "title": "title",
    "permalink": "permalink",
    "slug": "permalink",
}


def bare_name(path: str) -> str:
    """Give a file's name without its folder and its extension."""
    stem, _ = posixpath.splitext(name_of(path))
    return stem


def own_names(path: str, document: Document) -> list[tuple[NameKind, str]]:
    """List a note's names of the kinds in `OWN_NAMES`. A text audit calls this for every note, so keep it quick."""
    names: list[tuple[NameKind, str]] = [("name", path[path.rfind("/") + 1 : -len(".md")])]
    for key, value in document.properties.items():
        if not value or not (kind := _KIND_BY_KEY.get(key.lower())):
            continue
        for item in value if kind == "alias" and isinstance(value, list) else (value,):
            if isinstance(item, str) and (text := item.strip()):
                names.append((kind, without_md(text)))
                if "/" in text and kind != "title" and "/" in text.strip("/"):
                    names.append(("ending", stem_of(text.strip("/"))))
    if document.headings and document.headings[0].level == 1:
        names.append(("first_heading", document.headings[0].text))
    return names
