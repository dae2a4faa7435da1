"""Suggest which folder a query or a setting may have meant."""

from collections import Counter
from collections.abc import Iterator

from vaulttui.audit.suggestions.history import RenameHistory
from vaulttui.audit.suggestions.prose import ProseIndex
from vaulttui.audit.suggestions.ranking import MOST_SUGGESTIONS, Evidence, Suggestion
from vaulttui.audit.suggestions.real_words import WrittenName
from vaulttui.audit.suggestions.similar import add_likeness
from vaulttui.audit.suggestions.words import letters_of, words_of
from vaulttui.common.fuzzy import similar_names
from vaulttui.common.paths import ancestors, fold, folder_of, is_hidden, is_under, name_of
from vaulttui.vault.model import Model

_WORTH_A_LOOK = 60


class FolderSuggester:
    """Rank the vault's folders for a missing one. Make a new one when any path changes."""

    def __init__(self, model: Model, history: RenameHistory, prose: ProseIndex) -> None:
        self._prose, self._prose_revision = prose, prose.revision()
        folders = {folder_of(path) for path in model.paths() if not is_hidden(path)}
        self._folders = sorted({above for folder in folders for above in ancestors(folder + "/")})
        self._by_path = {fold(folder): folder for folder in self._folders}
        self._names = [fold(name_of(folder)) for folder in self._folders]
        self._renames = history.renames()
        self._known: dict[str, list[Suggestion]] = {}

    def of(self, target: str) -> list[Suggestion]:
        """Suggest folders for a missing one, the best first. Each path ends in a slash."""
        target = fold(target.strip("/"))
        if self._prose_revision != self._prose.revision():
            self._known, self._prose_revision = {}, self._prose.revision()
        if target not in self._known:
            self._known[target] = self._ranked(target)
        return self._known[target]

    def _ranked(self, target: str) -> list[Suggestion]:
        """Rank the folders that a missing, case-folded path may have meant, by renames and by likeness of name."""
        evidence, name = Evidence(), name_of(target)
        if target in self._by_path:  # Only its letter case is wrong, so no other folder comes into question.
            evidence.add(self._by_path[target] + "/", "name", "punctuation")
            return evidence.ranked()
        for reason, folders in self._by_reason(target):
            for folder in folders:
                evidence.add(folder + "/", "name", reason)
        written = WrittenName(name, self._prose)
        for index, _ in similar_names(name, self._names, limit=MOST_SUGGESTIONS, at_least=_WORTH_A_LOOK):
            alike = written.likeness(words_of(self._names[index]))
            add_likeness(evidence, self._folders[index] + "/", written, self._names[index], alike)
        return evidence.ranked()

    def _by_reason(self, target: str) -> Iterator[tuple[str, list[str]]]:
        """Yield the folders that match a missing one exactly, by a rename or by name, under each key of `REASONS`."""
        for reason, renames in self._renames.items():
            yield reason, self._where_its_files_went(target, renames)
        named = list(zip(self._folders, self._names, strict=True))
        yield "elsewhere", [folder for folder, name in named if name == name_of(target)]
        yield "punctuation", [folder for folder, name in named if letters_of(name) == letters_of(name_of(target))]

    def _where_its_files_went(self, target: str, renames: dict[str, str]) -> list[str]:
        """List the folders to which a missing folder's files were moved, the commonest first."""
        depth = target.count("/") + 1
        goals: Counter[str] = Counter()
        for old, new in renames.items():
            if is_under(fold(old), target):
                below = old.count("/") + 1 - depth
                goal, *_ = new.rsplit("/", below)
                goals[fold(goal)] += 1
        return [self._by_path[goal] for goal, _ in goals.most_common() if goal in self._by_path]
