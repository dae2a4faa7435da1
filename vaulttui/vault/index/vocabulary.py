"""List the tags and property values that a file uses."""

from collections.abc import Iterator

from vaulttui.syntax.document import Document
from vaulttui.syntax.yaml.values import item_text, written_tags


def tags_in(document: Document) -> set[str]:
    """Collect the tags of a file's properties and of its text, as they are spelled, without `#`."""
    tags = {tag.name for tag in document.tags}
    if document.properties:
        tags.update(written_tags(document.properties))
    return tags


def items_in(value: object) -> Iterator[str | None]:
    """Yield a property's value as text, or each of its items at any depth. None is a property with no value."""
    if value is None:
        yield None
    else:
        yield from _texts(value)


def _texts(value: object) -> Iterator[str]:
    """Yield each scalar of a property's value as text, through nested lists and mappings. Skip nulls."""
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list):
        for item in value:
            yield from _texts(item)
    elif value is not None:
        yield item_text(value)
