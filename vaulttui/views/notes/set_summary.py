"""Count what a set of files has in common."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import filterfalse

from vaulttui.common.paths import fold, folder_of
from vaulttui.syntax.file_kinds import is_note
from vaulttui.vault.index.vocabulary import items_in, tags_in
from vaulttui.views.findings.hints import Hints
from vaulttui.workspace.reader import live_vault
from vaulttui.workspace.workspace import Workspace


class SetSummary:
    """Count the folders, tags, property values and findings of some files."""

    def __init__(self, hints: Hints) -> None:
        self._hints = hints
        self.notes = self.others = self.size = self.unwritten = 0
        self.folders: Counter[str] = Counter()
        self.tags: Counter[str] = Counter()
        self.findings: Counter[str] = Counter()  # By priority, less those that are not written yet.
        self._values: defaultdict[str, Counter[str]] = defaultdict(Counter)

    def add(self, workspace: Workspace, paths: Iterable[str]) -> None:
        """Add these files' folders, tags, values and findings to the counts.

        Give it a few at a time, so that the vault is never locked for long.
        """
        live = live_vault(workspace)
        model, audit, accepted = live.model, live.audit, live.accepted
        for path in filter(model.has, paths):
            if is_note(path):
                self.notes += 1
            else:
                self.others += 1
            if entry := model.entry(path):
                self.size += max(0, entry.size)
            self.folders[folder_of(path)] += 1
            document = model.document(path)
            self.tags.update(set(map(fold, tags_in(document))))
            for finding in filterfalse(accepted.covers, audit.of_file(path)):
                if self._hints.is_gathered(finding):
                    self.unwritten += 1
                else:
                    self.findings[finding.priority] += 1
            for key, value in document.properties.items():
                self._values[key.lower()].update(set(filter(None, items_in(value))))

    def repeated_values(self) -> list[tuple[str, Counter[str]]]:
        """List the properties in which some value repeats, with their values' counts, the most used first."""
        repeating = [key for key, values in self._values.items() if key != "tags" and len(values) < values.total()]
        repeating.sort(key=lambda key: (-self._values[key].total(), key))
        return [(key, self._values[key]) for key in repeating]
