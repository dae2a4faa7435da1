"""Define what an index is."""

from collections.abc import Collection, Iterable

from vaulttui.audit.context import AuditContext
from vaulttui.vault.model import Delta

WHOLE_VAULT = ""  # The path of a finding that is about no one file.


class Index:
    """Answer a rule's questions about files other than the one that it is checking.

    It starts empty, and its first delta holds every file. It lasts for as long as its context does.
    """

    def __init__(self, context: AuditContext, code: str) -> None:
        self.context, self.model = context, context.model
        self._code = code

    def follow(self, delta: Delta) -> Collection[str]:
        """Update the index for a change in the vault. Return the files that its rule must check again.

        It runs before any file is checked. The files that changed need not be among those returned. `WHOLE_VAULT`
        stands for the answers that `check_vault` uses.
        """
        raise NotImplementedError

    def covered(self, paths: Iterable[str]) -> list[str]:
        """Keep the files for which the rule that owns this index is switched on."""
        code, rules_for = self._code, self.context.rules_for
        if not self.context.runs_anywhere(code):
            return []
        return [path for path in paths if code in rules_for(path)]
