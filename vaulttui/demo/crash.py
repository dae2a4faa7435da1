"""Leave a really interrupted operation in a vault, for the demo and for tests."""

import os
import pickle
import subprocess
import sys
from pathlib import Path

from vaulttui.common.errors import VaultError
from vaulttui.common.translation import tr
from vaulttui.storage.plan import Plan
from vaulttui.storage.store import Store

_DIED = 137


def interrupt(root: Path, plan: Plan, after: int | None = None) -> str:
    """Apply a plan in a child process that dies part way, and return the id of the interrupted operation.

    It dies after `after` of its writing steps, by default half.
    """
    command = [sys.executable, "-P", "-m", __name__]
    child = subprocess.run(command, input=pickle.dumps((root, plan, after)), capture_output=True, check=False)
    if child.returncode != _DIED:
        raise VaultError(
            tr("The operation was not interrupted. {stderr}", stderr=child.stderr.decode(errors="replace")[-300:])
        )
    return next(each.operation_id for each in Store(root).pending() if each.recoverable and not each.foreign)


def _die_midway() -> None:
    """Run as the child process: apply the plan that is pickled on standard input, and exit abruptly part way."""
    root, plan, after = pickle.load(sys.stdin.buffer)

    def progress(done: int, total: int) -> None:
        """End the process, with no clean-up, once enough steps are done."""
        if done >= (after or total // 2):
            os._exit(_DIED)

    sys.exit(Store(root).apply(plan, progress).message)


if __name__ == "__main__":
    _die_midway()
