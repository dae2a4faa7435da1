"""Fill in the options that a request leaves to the settings, so that its plan and its proposal keep their meaning."""

from functools import cache

from vaulttui.common.paths import stem_of
from vaulttui.requests.request import Request
from vaulttui.requests.word_choice import with_default_keep_words
from vaulttui.vault.config.settings import keeps_words_by_default
from vaulttui.workspace.live import LiveVault


def with_settings(live: LiveVault, request: Request) -> Request:
    """Return the request with `keep_words` filled in from the settings, wherever it was left unset.

    The setting does not apply to a relink that corrects a misspelling.
    """
    is_set = cache(lambda: keeps_words_by_default(live.root))
    return with_default_keep_words(request, lambda step: is_set() and not _mends_a_misspelling(live, step))


def _mends_a_misspelling(live: LiveVault, request: Request) -> bool:
    """Tell whether a request is a relink whose old target is a misspelling of the new one."""
    # Imported here, since only those who have set `keep_words` should wait for these to load.
    from vaulttui.audit.suggestions.prose import ProseIndex
    from vaulttui.audit.suggestions.real_words import is_misspelling
    from vaulttui.refactorings.relink import Relink

    if not isinstance(request, Relink):
        return False
    return is_misspelling(stem_of(request.old_target), stem_of(request.new), ProseIndex(live.model))
