"""Renaming a given vault's most linked note against Foam, and planning a small rename on a live model."""

import os
import shutil
import time

from tests.benchmarks.timing import VAULTTUI, fresh_copy, medians, seconds
from vaulttui import Move, Workspace
from vaulttui.common.paths import folder_of, join
from vaulttui.workspace.reader import live_vault

ROUNDS = 5
RATIOS = [
    ("rename", "foam", 1 / 12),
    ("rename, no cache", "foam", 1 / 12),
    ("small forecast", "cold audit", 0.05),
    ("small plan", "cold audit", 0.05),
]


def one_round(vault, copy, old, new):
    """Each rename has a fresh copy, and a path of its own that no cache knows."""
    times = {"cold audit": seconds([*VAULTTUI, "audit", "--force", "--vault", str(vault)])[0]}
    for name, is_cached in (("rename", True), ("rename, no cache", False)):
        root = fresh_copy(vault, copy / name)
        if is_cached:
            seconds([*VAULTTUI, "audit", "--vault", str(root)])
        times[name], done = seconds([*VAULTTUI, "move", f"/{old}", f"/{new}", "--yes", "--vault", str(root)])
        assert done.returncode == 0 and b"verified" in done.stdout, done.stderr
    if foam := shutil.which("foam"):
        root = fresh_copy(vault, copy / "foam")
        environment = os.environ | {"FOAM_TELEMETRY": "0"}
        times["foam"], _ = seconds([foam, "note", "move", old, "--to", new], cwd=root, env=environment)
        assert (root / new).exists()
    shutil.rmtree(copy)
    return times


def small_rename(workspace, request):
    """As in the app: a forecast at each key of the new name, and the plan on Enter."""
    start = time.perf_counter()
    assert workspace.forecast(request).edits
    typed = time.perf_counter()
    assert workspace.plan(request, refresh=False).edits
    return {"small forecast": typed - start, "small plan": time.perf_counter() - typed}


def measure(scratch, vault):
    workspace = Workspace(vault, save_cache=False)
    counts = {
        path: len(live_vault(workspace).model.backlinks(path))
        for path in sorted(live_vault(workspace).model.paths())
        if path.endswith(".md")
    }
    small = Move("/" + next(path for path, count in counts.items() if 2 <= count <= 5), "A small rename")
    old = max(counts, key=counts.get)
    new = join(folder_of(old), "A new name.md")
    print(f"  ({old} has {counts[old]:,} referrers)")
    workspace.subscribe(lambda update: None)  # As the app does.
    time.sleep(2)  # To choose a note and type a name. Meanwhile the texts are read ahead.
    results = medians([small_rename(workspace, small) for _ in range(ROUNDS)])
    workspace.close()
    return results | medians([one_round(vault, scratch / f"copy-{turn}", old, new) for turn in range(ROUNDS)])
