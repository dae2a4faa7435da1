"""Say where a note of each type belongs, what it is called, and what its name and folder tell of it."""

import re
from datetime import date

from vaulttui.common.paths import is_under, name_of, stem_of
from vaulttui.common.translation import phrase
from vaulttui.syntax.yaml.values import Properties, parse_date, value_of, word
from vaulttui.vault.config.settings import Folders
from vaulttui.vault.selection import plain_path

_TYPE_PREFIX = re.compile(r"(decision|plan|capture|session)(?:[-_ ]|$)", re.IGNORECASE)
_DATE = re.compile(r"(?<!\d)\d{4}-\d\d(?:-\d\d)?(?!\d)")
_DATED_NAME = re.compile(r"\d{4}-\d\d-")
_STOP_WORDS = frozenset({"the", "a", "an", "of", "and", "or", "to", "for"})
FOLDER_INDEX = "_index.md"


def date_in_name(path: str) -> date | None:
    """Parse the first YYYY-MM-DD or YYYY-MM in a file's name. Give None if there is none, or it is no date."""
    found = _DATE.search(stem_of(path))
    return parse_date(found[0]) if found else None


def _subject_of(path: str) -> str:
    """Give a note's name less its date and any type prefix."""
    subject = _DATE.sub("", stem_of(path), count=1).strip("-_ ")
    if prefix := _TYPE_PREFIX.match(subject):
        subject = subject[prefix.end() :]
    return subject.strip("-_ ")


class Layout:
    """Describe a vault of an inbox, notes, a wiki and assets, under the names that the settings give them."""

    naming_fault = phrase("Its name starts with a date")

    def __init__(self, folders: Folders) -> None:
        self.inbox, self.notes = plain_path(folders.inbox), plain_path(folders.notes)
        self.wiki, self.assets = plain_path(folders.wiki), plain_path(folders.assets)
        self.folders = [self.inbox, self.notes, self.assets, self.wiki]
        self.homes = {"session": self.inbox, "capture": self.inbox, "wiki": self.wiki}
        self.homes |= dict.fromkeys(("note", "decision", "plan"), self.notes)

    def is_outside(self, path: str) -> bool:
        """Tell whether a file is in none of the layout's folders. A folder's index may be anywhere."""
        return name_of(path) != FOLDER_INDEX and not any(is_under(path, folder) for folder in self.folders)

    def home_of(self, properties: Properties) -> str | None:
        """Give the folder in which a note of this type belongs."""
        return self.homes.get(word(properties, "type"))

    def misplaced_type(self, path: str, properties: Properties, *, is_complete: bool) -> str | None:
        """Give the note's type, if that belongs in another of the folders. A complete note lacks no property."""
        home = self.home_of(properties)
        is_filed = any(is_under(path, folder) for folder in (self.inbox, self.notes, self.wiki))
        if is_complete and is_filed and home and not is_under(path, home):
            return word(properties, "type")
        return None

    def is_misnamed(self, path: str) -> bool:
        """Tell whether a file is under the notes folder, and its name starts with a date."""
        return is_under(path, self.notes) and bool(_DATED_NAME.match(name_of(path)))

    def suggested_name(self, path: str, properties: Properties) -> str | None:
        """Make the file name that a note's type, date and subject call for, or None if they do not tell."""
        kind, created, subject = (
            word(properties, "type"),
            parse_date(value_of(properties, "created")),
            _subject_of(path),
        )
        if kind == "note" and subject:
            return f"{subject}.md"
        if not created or kind not in ("decision", "plan", "capture", "session"):
            return None
        if subject and kind in ("decision", "plan"):
            return f"{kind}-{created}-{subject}.md"
        return f"{kind}-{created}.md"

    def inferred_type(self, path: str) -> str | None:
        """Guess a note's type from its name's prefix, or else from its folder."""
        if prefix := _TYPE_PREFIX.match(stem_of(path)):
            return prefix[1].lower()
        for folder, kind in {self.inbox: "capture", self.notes: "note", self.wiki: "wiki"}.items():
            if is_under(path.lower(), folder.lower()):
                return kind
        return None

    def inferred_tags(self, path: str, kind: str | None) -> list[str]:
        """Make tags from a note's type, name and folder. There is always at least one."""
        words = [kind or "", *self.words_in(path)]
        tags = (re.sub(r"[^\w/-]", "", text.lower()) for text in words)
        useful = (tag for tag in tags if tag and not tag.isdigit() and tag not in _STOP_WORDS)
        return list(dict.fromkeys(useful)) or ["note"]

    def words_in(self, path: str) -> list[str]:
        """List the words of a note's name, less date and type prefix, and its top subfolder in the notes folder."""
        words = re.split(r"[-_\s]+", _subject_of(path))
        if is_under(path, self.notes):
            topic, slash, _ = path[len(self.notes) + 1 :].partition("/")
            if slash:
                words.append("-".join(topic.split()))
        return words
