"""Define the kinds of field that a refactoring declares. A kind gives a field its help, parsing and question."""

from collections.abc import Callable, Iterator, Sequence
from typing import Annotated, ClassVar, Literal, NamedTuple

import msgspec

from vaulttui.common.errors import Invalid
from vaulttui.common.paths import stem_of
from vaulttui.common.text import encode
from vaulttui.common.translation import phrase, tr
from vaulttui.requests.offers import Option, Question
from vaulttui.requests.options import counted_options, file_options, folder_options, word_options
from vaulttui.syntax.document import Document
from vaulttui.syntax.file_kinds import is_note
from vaulttui.syntax.yaml.edit.source_values import typed_value
from vaulttui.syntax.yaml.values import value_of
from vaulttui.vault.index.vocabulary import items_in, tags_in
from vaulttui.vault.model import Model


class FormContext(NamedTuple):
    """Hold what a form in the app starts from: the vault, and the file or files that it is about."""

    model: Model
    path: str | None  # The file that the form is about, if the user started from one.
    likely: Sequence[Option] = ()  # The files to offer first.
    marked: tuple[str, ...] = ()  # The files that it is about, if the user started from several.


class Input(msgspec.Struct, frozen=True):
    """Take plain text. It is also the base of the other kinds of field."""

    help: str
    prompt: str = ""  # The app's question, if not the help.
    metavar: str = ""  # Its name in the command's usage, if not the field's.
    is_subject: bool = False  # In the app, it is the file under the cursor.
    is_argument: bool = False  # On the command line it is no flag, though it has a default.
    is_flag: bool = False  # On the command line it is one, though it has no default.

    comes_from_a_file: ClassVar[bool] = False  # On the command line, the word names a file that holds the text.
    may_be_negative: ClassVar[bool] = False  # On the command line, `-1` is this value and no flag.

    def parsed(self, text: str) -> object:
        """Convert typed text to the field's value."""
        return text

    def answered(self, model: Model, answer: str) -> str:
        """Convert an answer in the app to the text that one would type on the command line."""
        return answer

    def fits(self, path: str) -> bool:
        """Tell whether this file can be the field's value, so that the app offers the form for it.

        By default any can.
        """
        return True

    def options(self, form: FormContext) -> list[Option]:
        """List the answers to pick from. A kind that does not override this takes free text."""
        raise NotImplementedError

    def question(self, form: FormContext) -> Question:
        """Make the question by which the app asks for the field."""
        prompt = tr(self.prompt or self.help)
        if type(self).options is Input.options:
            return Question(prompt, is_free=True)
        return Question(prompt, lambda *_: self.options(form))


class Flag(Input, frozen=True):
    """Take an option that is on or off."""


class Globs(Input, frozen=True):
    """Take files, folders or globs, as `selection.from_globs` reads them."""


class SearchQuery(Input, frozen=True):
    """Take a search that selects files. It stands in for the subject argument, if that has a default."""


class NewSpelling(Input, frozen=True):
    """Take a new name, which the app fills in with the previous answer."""

    def question(self, form: FormContext) -> Question:
        """Make the app's question "Rename it to", whose text box starts with the previous answer."""
        return Question(tr("Rename it to"), is_free=True, initial=lambda *answers: answers[-1])


class NewName(Input, frozen=True):
    """Take a file's new name or path, which the app fills in with the subject's name."""

    def question(self, form: FormContext) -> Question:
        """Make the app's question for a file's new name or path, whose text box starts with its present name."""
        return new_name_question(lambda *answers: stem_of(form.path or answers[0].rstrip("/")))


def new_name_question(initial: Callable[..., str]) -> Question:
    """Make the question for a file's new name. `initial` gets the answers so far, and fills it in."""
    prompt = tr("New name. With a / it is a path from the root; ending in / it is a folder")
    return Question(prompt, is_free=True, initial=initial)


class ExistingFile(Input, frozen=True):
    """Take a file of the vault, by name or by path from the vault's root."""

    notes_only: bool = False
    or_folder: bool = False

    def answered(self, model: Model, answer: str) -> str:
        """Convert the path picked in the app to the shortest text that names that file and no other."""
        return exact_name(model, answer)

    def fits(self, path: str) -> bool:
        """Tell whether this file can be the field's value: any can, unless the field takes only notes."""
        return is_note(path) or not self.notes_only

    def options(self, form: FormContext) -> list[Option]:
        """List the files to pick from, likely ones first and without the form's own, then folders if `or_folder`."""
        options = file_options(form.model, notes_only=self.notes_only, first=form.likely, but=form.path or "")
        if self.or_folder:
            options += folder_options(form.model)[1:]
        return options


def exact_name(model: Model, path: str) -> str:
    """Return the shortest text that names this file and no other, which reads best in a title."""
    if path.endswith("/"):
        return path
    if model.resolver.fitting(stem_of(path)) == [path]:
        return stem_of(path)
    return "/" + path


class LinkTarget(Input, frozen=True):
    """Take a target as the vault's links spell it, whether or not that file exists."""

    def options(self, form: FormContext) -> list[Option]:
        """List the targets of the links in the marked files, or in the whole vault, the most used first."""
        links = (link for document in _documents(form) for link in document.references)
        return counted_options(link.target for link in links if link.target and link.kind == "link")


class ExistingTag(Input, frozen=True):
    """Take a tag that is in use or, with `or_new`, any tag."""

    or_new: bool = False

    def question(self, form: FormContext) -> Question:
        """Make the app's question "Which tag?", which lists the tags in use and, with `or_new`, takes any other."""
        return Question(tr("Which tag?"), lambda *_: self.options(form), is_free=self.or_new)

    def options(self, form: FormContext) -> list[Option]:
        """List the tags of the marked files, or of the whole vault, in lower case and the most used first."""
        return counted_options(tag for document in _documents(form) for tag in set(map(str.lower, tags_in(document))))


class ExistingKey(Input, frozen=True):
    """Take a property's key. The app offers the subject's keys or, with no subject, the vault's."""

    or_new: bool = False

    def options(self, form: FormContext) -> list[Option]:
        """List the property keys of the form's file or else, the most used first, of the marked files or the vault."""
        if form.path:
            return word_options(form.model.document(form.path).properties)
        return counted_options(key for document in _documents(form) for key in document.properties)

    def question(self, form: FormContext) -> Question:
        """Make the app's question "Which property?", which lists the keys in use and, with `or_new`, takes any."""
        return Question(tr("Which property?"), lambda *_: self.options(form), is_free=self.or_new)


class ExistingValue(Input, frozen=True):
    """Take a value of the property whose key was the previous answer."""

    may_be_negative = True

    def parsed(self, text: str) -> object:
        """Return the typed value as text, without the space that the command line puts before a negative number."""
        return _strip_leading_space(text)

    def question(self, form: FormContext) -> Question:
        """Make the app's question "Which value?", which lists the values in use for the property just chosen."""

        def values(key: str) -> list[Option]:
            values = (value_of(document.properties, key) for document in _documents(form))
            return counted_options(item for value in values for item in set(items_in(value)) if item)

        return Question(tr("Which value?"), values)


class NewValue(NewSpelling, frozen=True):
    """Take a property's new value, which may be a negative number."""

    may_be_negative = True

    def parsed(self, text: str) -> object:
        """Return the typed value as text, without the space that the command line puts before a negative number."""
        return _strip_leading_space(text)


def _strip_leading_space(text: str) -> str:
    """Strip the space that the command line puts before a negative number, to tell it from a flag."""
    return text.lstrip() if text.startswith(" -") else text


class OneOfWords(Input, frozen=True):
    """Take one of a fixed list of words."""

    words: tuple[str, ...] = ()

    def options(self, form: FormContext) -> list[Option]:
        """List the field's fixed words as the answers to pick from."""
        return word_options(self.words)


class YamlValue(Input, frozen=True):
    """Take any value, written as YAML."""

    may_be_negative = True

    def parsed(self, text: str) -> object:
        """Parse the typed text as a YAML value, so that `6` is a number and `[a, b]` a list."""
        return typed_value(text)


class PairsAsJson(Input, frozen=True):
    """Take a JSON list of [old, new] paths."""

    comes_from_a_file = True

    def parsed(self, text: str) -> object:
        """Parse a JSON list of [old, new] paths into pairs. Raise `Invalid` if the text is anything else."""
        try:
            return msgspec.json.decode(encode(text), type=tuple[tuple[str, str], ...])
        except (msgspec.DecodeError, ValueError, RecursionError) as error:
            hint = tr('Give a JSON list such as [["a.md", "b.md"]].')
            raise Invalid(tr("The list of moves cannot be read: {cause}.", cause=error), hint) from error


def _documents(form: FormContext) -> Iterator[Document]:
    """Yield the parsed marked files or, if none is marked, those of the whole vault."""
    return map(form.model.document, form.marked or form.model.paths())


# The options of every refactoring that rewrites links.
Excluded = Annotated[tuple[str, ...], Globs(phrase("Leave the links in these files alone."), metavar="GLOB")]
KeepSettings = Annotated[bool, Flag(phrase("Leave the settings that name it, and list them."))]
KeepWords = Annotated[  # None is whatever the settings say.
    bool | None, Flag(phrase("Keep the words that links show, as in [[New name|old name]]."))
]
IncludeMentions = Annotated[bool, Flag(phrase("Rewrite links in code, math and HTML too."))]


NotesAndFolders = Annotated[
    tuple[str, ...],
    ExistingFile(
        "Notes, by name or path, and folders.",
        phrase("In which note or folder?"),
        "PATH...",
        is_subject=True,
        notes_only=True,
        or_folder=True,
    ),
]


# A search, or exact paths, as the app gives for its marks. None means that there is no such limit.
Where = Annotated[
    str | tuple[str, ...] | None, SearchQuery(phrase("Only the files that this search selects."), metavar="QUERY")
]
LeaveBehind = Annotated[
    Literal["link", "embed", "nothing"],
    OneOfWords(
        phrase("What stands in a section's place."), metavar="link|embed|nothing", words=("link", "embed", "nothing")
    ),
]
