"""Find text in notes and replace it, in prose only unless asked otherwise."""

import re
import unicodedata
from typing import NamedTuple

from vaulttui.common.errors import CannotEdit, Invalid
from vaulttui.common.text import encode, some_of
from vaulttui.common.translation import tr
from vaulttui.edit.draft import Draft, FileChoice
from vaulttui.edit.file_choice import chosen_notes
from vaulttui.edit.links.heading_links import follow_headings
from vaulttui.edit.replace_text import Replacements
from vaulttui.edit.special_files import is_symlink_to_note
from vaulttui.search.regex import Match, UserRegex, expand_replacement
from vaulttui.syntax.file_kinds import MAX_FILE_BYTES
from vaulttui.syntax.lines import line_end_of, with_line_ends
from vaulttui.syntax.markdown.anchors import is_drawing
from vaulttui.syntax.markdown.prose import Prose
from vaulttui.syntax.prose.plain_text import SearchedText
from vaulttui.syntax.prose.word_bounds import is_whole_word, whole_word_pattern
from vaulttui.syntax.spans import Splice
from vaulttui.vault.model import is_readable

MAX_REPLACEMENTS = 200_000


class TextReplacement(NamedTuple):
    """Describe what to find and what takes its place. `stage` makes the change."""

    old: str
    new: str
    regex: bool = False
    word: bool = False  # Match whole words only.
    ignore_case: bool = False
    everywhere: bool = False  # Replace outside prose too.

    def stage(self, draft: Draft, where: FileChoice) -> None:
        """Replace the text in the notes that `where` selects, or in all, and report the matches that stay."""
        pattern, replacements = self._compile(), Replacements(draft)
        passed_over: list[str] = []  # The note of each match that is not in prose.
        unread, count = [], 0
        for path in chosen_notes(draft, (), where, or_all=True):
            if not is_readable(draft.cached_document(path)):
                unread.append(path)
            elif pattern.search(SearchedText(draft.read_for_search(path)).text) and not is_symlink_to_note(
                draft, draft.origin(path)
            ):
                splices, others = self._splices(draft, path, pattern)
                passed_over += [path] * others
                count += len(splices)
                _refuse_too_many(count)
                with draft.attempt(path):
                    replacements.stage(path, splices)
        follow_headings(draft)
        replacements.warn_of_harmed_links()
        self._report_what_stays(draft, count, passed_over, unread)

    def _compile(self) -> UserRegex:
        """Build the pattern to search for. Plain text matches in both Unicode forms."""
        if not self.old:
            raise Invalid(tr("There is no text to find."), tr("Give the old text, and then the new."))
        pattern = self.old
        if not self.regex:
            forms = {self.old, *(unicodedata.normalize(form, self.old) for form in ("NFC", "NFD"))}
            pattern = "|".join(re.escape(form.replace("\r\n", "\n")) for form in sorted(forms))
        compiled = UserRegex(pattern, ignore_case=self.ignore_case)  # First, so that a fault is quoted as typed.
        if self.word:
            return UserRegex(whole_word_pattern(pattern), ignore_case=self.ignore_case)
        return compiled

    def _splices(self, draft: Draft, path: str, pattern: UserRegex) -> tuple[list[Splice], int]:
        """Return the replacements in one note, and the number of matches outside its prose."""
        data, document = draft.bytes_of(path), draft.document(path)
        searched, line_end = SearchedText(data), line_end_of(data)
        matches = sorted(pattern.matches(searched.text), key=Match.span)
        _refuse_too_many(len(matches))
        if self.word:
            matches = [match for match in matches if is_whole_word(searched.text, *match.span())]
        bounds = [bound for match in matches for bound in match.span()]
        if bounds != sorted(bounds):  # A `\K` in a look-around can do that.
            raise Invalid(tr("The matches of that expression overlap in {path}.", path=path), tr("Simplify it."))
        if is_drawing(document) and not self.everywhere:  # Its plugin has a copy of each text, which would win.
            return [], len(matches)
        kept = None if self.everywhere else Prose(data, document).not_prose()
        splices, size, others = [], len(data), 0
        for match in matches:
            start, end = searched.offset(match.start()), searched.offset(match.end())
            if kept and kept.overlap(start, end):
                others += 1
                continue
            text = with_line_ends(encode(self._replacement(match)), line_end)
            size += len(text) - (end - start)
            if size > MAX_FILE_BYTES:
                raise CannotEdit(tr("{path} would grow past {size} MiB.", path=path, size=MAX_FILE_BYTES >> 20))
            splices.append(Splice(start, end, text))
        return splices, others

    def _replacement(self, match: Match) -> str:
        """Give the new text for a match, with its groups filled in."""
        if not self.regex:
            return self.new
        return expand_replacement(match, self.new)

    @staticmethod
    def _report_what_stays(draft: Draft, count: int, passed_over: list[str], unread: list[str]) -> None:
        """Warn of matches left because they are outside prose, of a search with no match, and of unreadable notes."""
        draft.report["matchesLeft"] = len(passed_over)
        if passed_over:
            message = tr(
                "{count:,} match outside prose stays, which --everywhere would take: {names}"
                "|{count:,} matches outside prose stay, which --everywhere would take: {names}",
                count=len(passed_over),
                names=some_of(list(dict.fromkeys(passed_over))),
            )
            draft.warn(message)
        elif not count:
            draft.warn(tr("No note holds that text."))
        if unread:
            draft.warn(tr("Not searched, since they cannot be read: {names}", names=some_of(unread)))


def _refuse_too_many(count: int) -> None:
    """Raise `Invalid` if a plan with this many replacements would be too large."""
    if count > MAX_REPLACEMENTS:
        message = tr("It matches more than {count:,} times.", count=MAX_REPLACEMENTS)
        raise Invalid(message, tr("Narrow the text to find, or the notes with --where."))
