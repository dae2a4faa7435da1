"""One small write with 1,000 operations in the history, against one with 100: the median of writes made in turn."""

import time
from pathlib import Path
from statistics import median

from tests.vaults import write_files
from vaulttui.storage.change_set import Change
from vaulttui.storage.plan import Plan
from vaulttui.storage.store import Store

ROUNDS = 41
RATIOS = [("with_1000", "with_100", 1.5)]


def write(root, change):
    start = time.perf_counter()
    assert Store(root).apply(Plan(title="Write", changes=[change])).ok
    return time.perf_counter() - start


def edit(root):
    before = (root / "log.md").read_bytes()
    return write(root, Change("log.md", before, b"%d\n" % (int(before) + 1)))


def with_history(root, operations):
    """One in ten is a delete, which the history keeps for good."""
    write_files(root, {"log.md": "0\n"} | {f"{number}.md": "x" for number in range(0, operations, 10)})
    for number in range(operations):
        if number % 10:
            edit(root)
        else:
            write(root, Change(f"{number}.md", b"x", None))
    assert len(Store(root).history()) == operations
    return root


def measure(scratch: Path) -> dict[str, float]:
    roots = {f"with_{size}": with_history(scratch / f"history-{size}", size) for size in (100, 1000)}
    times = {name: [] for name in roots}
    for _ in range(ROUNDS):
        for name, root in roots.items():
            times[name].append(edit(root))
    return {name: median(taken) for name, taken in times.items()}
