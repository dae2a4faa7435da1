"""Collect the references and uses that a reader finds in one query or settings file."""

from typing import Any

from vaulttui.syntax.document import Document, Extent, Form, Language, Reference, Role, Use, UseSubject
from vaulttui.syntax.links.patterns import EXTERNAL, reference_from_address, wikilinks_in_text
from vaulttui.syntax.quoted_text import QuotedText, convert_offsets

_WHOLE_PATHS: dict[UseSubject, Form] = {"path": "path", "folder": "folder"}


def _decoded(text: bytes) -> str:
    """Decode UTF-8, with U+FFFD in place of any invalid bytes."""
    return text.decode("utf-8", "replace")


def selection_role(is_positive: bool) -> Role:
    """Return the role of a name that picks a query's notes, or none if it is negated."""
    return "selects" if is_positive else ""


class FoundNames:
    """Collect what one text names. Offsets are into that text, until an `add_from_` method moves them outwards."""

    def __init__(self, language: Language) -> None:
        self.language = language
        self.references: list[Reference] = []
        self.uses: list[Use] = []

    def add_from_quoted(self, inner: "FoundNames", place: QuotedText) -> None:
        """Take over the names found in a quoted string's decoded text, converting their offsets to this text's."""
        self.references += place.map_to_source(inner.references)
        self.uses += place.map_to_source(inner.uses)

    def add_from_offset(self, inner: "FoundNames", offset: int) -> None:
        """Take over the names found in a piece of this text that starts at `offset`, shifting their offsets."""
        for reference in inner.references:
            convert_offsets(reference, offset.__add__)
        for use in inner.uses:
            convert_offsets(use, offset.__add__)
        self.references += inner.references
        self.uses += inner.uses

    def add_to(self, document: Document) -> None:
        """Add the collected references and uses to a document.

        A link found in a query replaces the document's own at that place, since it records the quotes around it.
        """
        document.has_queries |= bool(self.uses or self.references)
        document.uses += self.uses
        if not self.references:
            return
        own = {link.target_start: link for link in self.references}
        others = []
        for link in document.references:
            if link.target_start not in own:
                others.append(link)
            elif link.kind == "link":
                own[link.target_start].kind = "link"
        document.references = [*others, *own.values()]

    def add_path(self, form: Form, text: QuotedText, role: Role = "", skip: int = 0) -> Reference | None:
        """Record `text`, less its first `skip` bytes, as a reference to a file or folder, and return that.

        Return None for an empty path or the vault's root, which never moves.
        """
        start, end = skip, len(text.text)
        if not text.text[start:].strip(b"/ "):
            return None
        if form != "source":  # Only to Dataview does a slash at either end matter.
            start, end = end - len(text.text[start:].lstrip(b"/ ")), len(text.text.rstrip(b"/ "))
        found = Reference("soft", form, _decoded(text.text[start:end]), start, end, start, end)
        found.language, found.role = self.language, role
        self.references += text.map_to_source([found])
        return found

    def add_data_file(self, text: QuotedText) -> None:
        """Add the path of a file that a query loads, unless it is a URL."""
        if text.text.startswith(b"/"):
            self.add_path("path", text)
        elif not EXTERNAL.match(text.text):
            self.add_path("data", text)

    def add_link(self, text: QuotedText, form: Form = "name") -> Reference | None:
        """Add a `Note#Heading`, with or without the brackets of a wikilink, unless it is a URL."""
        if EXTERNAL.match(text.text):
            return None
        size = len(text.text)
        wikilinks = wikilinks_in_text(text.text, 0, size, "soft")
        found = wikilinks[0] if wikilinks else reference_from_address("soft", form, text.text, 0, 0, size)
        if found:
            found.form, found.language = form, self.language
            self.references += text.map_to_source([found])
        return found

    def add_use(self, subject: UseSubject, text: QuotedText, skip: int = 0, **fields: Any) -> None:
        """Record that `text`, less its first `skip` bytes, names a property, tag or other `subject`.

        `fields` are further fields of the `Use`.
        """
        if named := text.text[skip:]:
            self.uses += text.map_to_source(
                [Use(self.language, subject, _decoded(named), skip, len(text.text), **fields)]
            )

    def add_bare_use(self, subject: UseSubject, text: str, start: int, end: int, **fields: Any) -> None:
        """Record that the unquoted `text` at this span names a property or other `subject`."""
        self.uses.append(Use(self.language, subject, text, start, end, **fields))

    def add_comparison(
        self, subject: UseSubject, extent: Extent, text: QuotedText, *, any_case: bool, **fields: Any
    ) -> None:
        """Record a text that a query compares with a tag, a path or another `subject`, wholly or in part.

        A whole path or folder is recorded as a reference, and anything else as a use.
        """
        if subject == "tag":
            has_sign = text.text.startswith(b"#")
            if has_sign and extent == "part":  # A tag has its one `#` at its start.
                extent = "start"
            self.add_use("tag", text, int(has_sign), extent=extent, any_case=True, **fields)
        elif extent == "whole" and subject in _WHOLE_PATHS:
            self.add_path(_WHOLE_PATHS[subject], text, **fields)
        else:
            self.add_use(subject, text, extent=extent, any_case=any_case, **fields)
