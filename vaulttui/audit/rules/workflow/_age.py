"""Share the check of the rules that find a note too old, by a date in its properties."""

from collections.abc import Iterator
from typing import ClassVar

from vaulttui.audit.finding import Detail, Finding
from vaulttui.audit.rule import Rule
from vaulttui.syntax.document import Document
from vaulttui.syntax.yaml.values import Properties, is_blank, parse_date, value_of


class Age(Detail, frozen=True):
    in_json = ("days",)
    days: int


class AgeRule(Rule):
    """Find the notes whose date under `date_key` is more than `days_allowed` ago."""

    date_key: ClassVar[str]
    detail_type: ClassVar[type[Age]]

    def applies(self, path: str, properties: Properties) -> bool:
        """Tell whether this rule minds the age of a note."""
        raise NotImplementedError

    def days_allowed(self) -> int:
        """Give how many days old a note's date may be before the note is reported."""
        raise NotImplementedError

    def typed_date(self, path: str, document: Document) -> object:
        """Give the unparsed value of the note's `date_key` property.

        None if it is blank, or the rule does not apply.
        """
        if document.yaml_error or not self.applies(path, document.properties):
            return None
        value = value_of(document.properties, self.date_key)
        return None if is_blank(value) else value

    def check(self, path: str, document: Document) -> Iterator[Finding]:
        """Report a note whose date under `date_key` is more than `days_allowed` days ago."""
        day = parse_date(self.typed_date(path, document))
        if day and (age := (self.context.today - day).days) > self.days_allowed():
            yield Finding(self.info, path, self.detail_type(age))
