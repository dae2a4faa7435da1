"""What the refactorings that move sections have in common."""

from collections import Counter
from typing import Annotated, get_args

from vaulttui.common.translation import phrase
from vaulttui.edit.sections.extract import Leave
from vaulttui.requests.fields import OneOfWords
from vaulttui.syntax.document import Heading
from vaulttui.syntax.markdown.outline import Section
from vaulttui.syntax.markdown.section_split import sections_of
from vaulttui.vault.model import Model

LeaveBehind = Annotated[
    Leave, OneOfWords(phrase("What stands in a section's place."), metavar="link|embed|nothing", words=get_args(Leave))
]


def section_names(model: Model, path: str) -> list[tuple[Section, str]]:
    """Each section, with what names its heading and no other after `Note#`."""
    headings = model.document(path).headings
    names = {heading.end: name for heading, name in zip(headings, _names(headings), strict=True)}
    return [(each, names.get(each.text_start, each.title)) for each in sections_of(model.content_of(path))]


def _names(headings: list[Heading]) -> list[str]:
    """Repeated headings are told apart by their number."""
    counts, seen, names = Counter(heading.text for heading in headings), Counter[str](), []
    for heading in headings:
        seen[heading.text] += 1
        names.append(heading.text if counts[heading.text] == 1 else f"{heading.text}#{seen[heading.text]}")
    return names
