from datetime import date

import pytest

from vaulttui.audit.live import Audit
from vaulttui.vault.model import Model


@pytest.fixture
def findings(make_vault):
    """findings(files, "E4 V2") gives those rules' findings in report order, as they are on 1 July 2026."""

    def audit(files, codes="", profile=None):
        model = Model(make_vault(files), profile)
        model.load(use_cache=False)
        found = [each for each in Audit(model, lambda: date(2026, 7, 1)) if not codes or each.code in codes.split()]
        return sorted(found, key=lambda each: each.order)

    return audit


@pytest.fixture
def brief(findings):
    """As `findings`, each as "CODE path"."""
    return lambda *arguments: [f"{each.code} {each.path}" for each in findings(*arguments)]
