"""What the rules work on: the model, the day, and which of them run on which file."""

from collections.abc import Iterable
from datetime import date
from typing import TYPE_CHECKING

from vaulttui.audit.finding import RuleInfo
from vaulttui.common.paths import is_hidden
from vaulttui.common.translation import tr
from vaulttui.syntax.document import Reference
from vaulttui.vault.index.resolver import Resolution
from vaulttui.vault.model import Delta, Model
from vaulttui.vault.profile.manifest import MANIFEST_FILE, Manifest, read_manifest
from vaulttui.vault.selection import from_setting

if TYPE_CHECKING:
    from vaulttui.audit.suggestions.suggester import Suggester

_NO_RULES: frozenset[str] = frozenset()
ResolvedLinks = list[tuple[Reference, Resolution]]


def _codes(typed: Iterable[str]) -> frozenset[str]:
    return frozenset(code.upper() for code in typed)


class AuditScope:
    """It holds for as long as the day and the vault's conventions do."""

    def __init__(self, model: Model, today: date, infos: Iterable[RuleInfo]) -> None:
        self.model, self.today, self.profile = model, today, model.profile
        self.obsidian = model.conventions.obsidian
        self.settings = settings = model.conventions.settings.audit
        rules = self.profile.rules | {info.code for info in infos if info.runs_everywhere}
        if settings.required:
            rules |= self.profile.rules_for_required_keys
        self.rules = (rules | _codes(settings.enable)) - _codes(settings.disable)
        self._switches = [
            (from_setting(table.path), _codes(table.enable), _codes(table.disable)) for table in settings.paths
        ]
        self.warnings = list(self.obsidian.warnings)
        self.manifest: Manifest | None = None
        try:
            self.manifest = read_manifest(model.root)
        except (OSError, ValueError) as error:
            self.warnings.append(
                tr("{path} cannot be read ({cause}), so it is not used.", path=MANIFEST_FILE, cause=error)
            )
        self.warnings += self.profile.warnings()
        # The tags or keys that one rule reports as spellings of one word, so that no other need.
        self.reported_spellings: set[tuple[str, frozenset[str]]] = set()
        self._rules_by_path: dict[str, frozenset[str]] = {}
        self._suggester: Suggester | None = None
        self._doubtful: tuple[object, ResolvedLinks] = None, []

    def rules_for(self, path: str) -> frozenset[str]:
        if path not in self._rules_by_path:
            self._rules_by_path[path] = self._switched_on(path)
        return self._rules_by_path[path]

    def _switched_on(self, path: str) -> frozenset[str]:
        if is_hidden(path) or self.obsidian.is_quiet(path):
            return _NO_RULES
        rules = self.rules
        if exempt := self.profile.exemptions(path):
            rules -= exempt
        for selection, enabled, disabled in self._switches:
            if selection.includes(path):
                rules = (rules | enabled) - disabled
        return rules

    def runs_anywhere(self, code: str) -> bool:
        return code in self.rules or any(code in enabled for _, enabled, _ in self._switches)

    def doubtful_links(self, source: str) -> ResolvedLinks:
        """List the links that are broken or ambiguous, have a subpath, or decode in two ways.

        Each rule for links asks in turn, so the last list is kept.
        """
        resolutions = self.model.graph.resolutions.get(source)
        if resolutions is not self._doubtful[0]:
            links = [
                (link, resolution)
                for link, resolution in self.model.links(source)
                if (resolution[1] != 1 or link.subpath or link.fallback) and link.kind == "link"
            ]
            self._doubtful = resolutions, links
        return self._doubtful[1]

    @property
    def suggester(self) -> "Suggester":
        if self._suggester is None:
            from vaulttui.audit.suggestions.suggester import Suggester  # A plain audit does without all of it.

            self._suggester = Suggester(self.model)
        return self._suggester

    def follow(self, delta: Delta) -> None:
        if self._suggester:
            self._suggester.follow(delta)
