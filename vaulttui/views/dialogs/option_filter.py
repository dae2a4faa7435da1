"""Narrow a list of options as the user types."""

from collections import defaultdict
from heapq import nsmallest

from vaulttui.common.fuzzy import closest
from vaulttui.common.paths import fold
from vaulttui.requests.offers import Option

_MOST = 200
_CLOSE_ENOUGH = 75


class OptionFinder:
    """Search options by their labels, aliases and values, ignoring case."""

    def __init__(self, options: list[Option]) -> None:
        self.options = options
        self._labels = [fold(option.label) for option in options]
        self._texts = [fold(f"{option.label}\n{option.aliases}\n{option.value}") for option in options]
        self._notes: defaultdict[str, list[str]] = defaultdict(list)
        for label, option in zip(self._labels, options, strict=True):
            self._notes[label].append(option.note)

    def notes_of_namesakes(self, option: Option) -> list[str]:
        """List the side notes of the options that have this one's label, which are all that tells them apart."""
        return self._notes.get(fold(option.label), [])

    def _containing(self, typed: str) -> list[int]:
        """List the indexes of the options that contain every typed word."""
        holding = list(range(len(self.options)))
        for word in fold(typed).split():
            holding = [index for index in holding if word in self._texts[index]]
        return holding

    def all_containing(self, typed: str) -> list[Option]:
        """List every option that contains every typed word, in the options' order."""
        return [self.options[index] for index in self._containing(typed)]

    def find(self, typed: str) -> list[Option]:
        """List the best options that contain every word, the closest first. If they are few, add similar names."""
        typed = fold(typed).strip()
        if not typed:
            return self.options
        holding = self._containing(typed)

        def distance(index: int) -> tuple[bool, bool, bool, int, int]:
            """Return an option's sort key: exact names first, then labels that start with the text."""
            label = self._labels[index]
            is_named = label == typed or f"\n{typed}\n" in self._texts[index]
            return not is_named, not label.startswith(typed), typed not in label, len(label), index

        best = nsmallest(_MOST, holding, key=distance)
        if len(best) < 5 and len(typed) > 2:
            labels = {index: label for index, label in enumerate(self._labels) if 2 * len(label) >= len(typed)}
            similar = closest(typed, labels, limit=8, at_least=_CLOSE_ENOUGH)
            best += [index for index in similar if index not in best]
        return [self.options[index] for index in best]
