"""`replace`."""

import re
import unicodedata
from collections.abc import Iterator
from typing import Annotated

from vaulttui.common.errors import CannotEdit, Invalid
from vaulttui.common.text import encode, shortened, some_of
from vaulttui.common.translation import phrase, tr
from vaulttui.edit.draft import Draft
from vaulttui.edit.links.heading_links import follow_headings
from vaulttui.edit.replace_text import Replacements
from vaulttui.edit.special_files import shares_another_notes_text
from vaulttui.requests.fields import Flag, FormContext, Input
from vaulttui.requests.file_choice import Where, chosen_notes, limited_title
from vaulttui.requests.offers import Offer, Question
from vaulttui.requests.refactoring import Refactoring
from vaulttui.search.regex import Match, UserRegex, expanded
from vaulttui.syntax.file_kinds import MAX_FILE_BYTES
from vaulttui.syntax.lines import line_end_of, with_line_ends
from vaulttui.syntax.markdown.anchors import is_drawing
from vaulttui.syntax.markdown.prose import Prose
from vaulttui.syntax.prose.plain_text import SearchedText
from vaulttui.syntax.prose.word_bounds import is_whole_word, whole_word_pattern
from vaulttui.syntax.spans import Splice
from vaulttui.vault.model import is_readable

MAX_REPLACEMENTS = 200_000


class Replace(Refactoring, tag="replace", frozen=True):
    """Replace text in prose, headings and the text that links show. Links to a changed heading follow.

    Link targets, URLs, tags, code, math and properties stay as they are, unless --everywhere is given.
    """

    old: Annotated[str, Input("The text to find.")]
    new: Annotated[str, Input(r"What takes its place. With a regular expression, \1 is its first group.")]
    regex: Annotated[bool, Flag(phrase("Read the text to find as a regular expression."))] = False
    word: Annotated[bool, Flag(phrase("Only whole words."))] = False
    ignore_case: Annotated[bool, Flag(phrase("In any letter case."))] = False
    everywhere: Annotated[bool, Flag(phrase("In link targets, URLs, tags, code, math and properties too."))] = False
    where: Where = None

    examples = ("kiln oven --word", r"'cone (\d+)' 'Δ\1' --regex --where tag:glaze")
    label = phrase("Replace text…")

    def title(self) -> str:
        what, other = (f'"{shortened(text, 40)}"' for text in (self.old, self.new))
        return limited_title(tr("Replace {what} with {other}", what=what, other=other), self.where)

    def stage(self, draft: Draft) -> None:
        pattern, replacements = self._pattern(), Replacements(draft)
        passed_over: list[str] = []  # The note of each match that is not in prose.
        unread, count = [], 0
        for path in chosen_notes(draft, (), self.where, or_all=True):
            if not is_readable(draft.cached_document(path)):
                unread.append(path)
            elif pattern.search(SearchedText(draft.glance_at(path)).text) and not self._is_a_twin(draft, path):
                splices, others = self._splices(draft, path, pattern)
                passed_over += [path] * others
                count += len(splices)
                _refuse_too_many(count)
                with draft.attempt(path):
                    replacements.stage(path, splices)
        follow_headings(draft)
        replacements.name_harmed_links()
        self._say_what_stays(draft, count, passed_over, unread)

    @staticmethod
    def _is_a_twin(draft: Draft, path: str) -> bool:
        return shares_another_notes_text(draft, draft.origin(path))

    def _pattern(self) -> UserRegex:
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
        """The replacements in one note, and how many matches are not in its prose."""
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
        if not self.regex:
            return self.new
        return expanded(match, self.new)

    @staticmethod
    def _say_what_stays(draft: Draft, count: int, passed_over: list[str], unread: list[str]) -> None:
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

    @classmethod
    def forms(cls, form: FormContext) -> Iterator[Offer]:
        def request(old: str, new: str) -> "Replace":
            return cls(old, new, where=form.marked or None)

        questions = [
            Question(tr("Replace what?"), is_free=True),
            Question(tr("With what?"), is_free=True, may_be_empty=True),
        ]
        yield Offer(cls.verb, tr(cls.label), request, questions)


def _refuse_too_many(count: int) -> None:
    if count > MAX_REPLACEMENTS:
        message = tr("It matches more than {count:,} times.", count=MAX_REPLACEMENTS)
        raise Invalid(message, tr("Narrow the text to find, or the notes with --where."))
