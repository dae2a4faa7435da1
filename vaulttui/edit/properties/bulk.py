"""Change a property in many notes at once, and name the notes that cannot take the edit."""

import re
from collections.abc import Callable, Iterable, Iterator

from vaulttui.common.errors import Invalid
from vaulttui.common.text import decode
from vaulttui.common.translation import tr
from vaulttui.edit.draft import Draft
from vaulttui.syntax.yaml.edit.render import needs_escapes
from vaulttui.syntax.yaml.frontmatter import body_start


def warn_of_unparsed_uses(draft: Draft, name: str, paths: Iterable[str]) -> None:
    """Warn of each note whose invalid or misplaced frontmatter holds the name, which no edit can reach."""
    for remark in _unparsed_uses(draft, name, paths):
        draft.warn(remark)


def unparsed_uses_hint(draft: Draft, name: str) -> str:
    """Word a hint that names the first note with this name in invalid or misplaced frontmatter, or return ""."""
    return next(_unparsed_uses(draft, name, draft.paths()), "")


def _unparsed_uses(draft: Draft, name: str, paths: Iterable[str]) -> Iterator[str]:
    """Yield a warning for each note that has the name as a word, but whose frontmatter is invalid or misplaced."""
    word = re.compile(rf"(?<![\w-]){re.escape(name)}(?![\w-])", re.IGNORECASE)
    for path in paths:
        document = draft.cached_document(path)
        if document.problem in ("unreadable", "offloaded", "too_large"):
            continue
        if document.yaml_error:
            data = draft.bytes_of(path)
            if word.search(decode(data[: body_start(data)])):
                yield tr(
                    "{path}: its frontmatter has {name} in it, but is not valid YAML and was left alone.",
                    path=path,
                    name=name,
                )
        elif document.misplaced_block and word.search(decode(draft.bytes_of(path))):
            yield tr(
                "{path} has {name} in it, but its properties are misplaced (V14) and were left alone.",
                path=path,
                name=name,
            )


def check_key(key: str) -> None:
    """Raise `Invalid` unless the text can be a property's key."""
    if not key or key != key.strip() or needs_escapes(key):
        hint = tr("Give one line of text, with no space at either end.")
        raise Invalid(tr("{key!r} cannot be the name of a property.", key=key), hint)


def revise_properties(draft: Draft, paths: Iterable[str], edit: Callable[[bytes], bytes]) -> None:
    """Pass each note's bytes through `edit`. A note for which it fails is named and left alone."""
    for path in paths:
        with draft.attempt(path):
            draft.revise(path, edit(draft.bytes_of(path)), "property")
