"""The whole audit of a given vault, cold and cached, against lychee's check of its links."""

import sys
from pathlib import Path
from shutil import which

from tests.benchmarks.timing import VAULTTUI, best_of, peak_megabytes

ROUNDS = 9
RATIOS = [("cold", "lychee", 1.0), ("cached", "lychee", 0.33), ("cold, MB", "lychee, MB", 2.0)]


def measure(scratch, vault):
    lychee = [which("lychee") or str(Path(sys.executable).with_name("lychee")), "--offline", "--include-wikilinks"]
    lychee += ["--base-url", str(vault), "--fallback-extensions", "md,png,jpg,gif,svg,pdf", str(vault)]
    audit = [*VAULTTUI, "audit", "--vault", str(vault), "--lang", "en"]
    commands = {
        "lychee": (lychee, b"Total"),
        "cold": ([*audit, "--force"], b"(0 clean"),
        "cached": (audit, b" 0 untracked"),
    }
    memory = {f"{name}, MB": peak_megabytes(commands[name][0]) for name in ("lychee", "cold")}
    return best_of(ROUNDS, commands) | memory
