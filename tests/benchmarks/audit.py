"""The whole audit of a given vault, cold, cached and in the app, against lychee's check of its links."""

import shutil
import sys
from pathlib import Path

from tests.benchmarks.frames import until_painted
from tests.benchmarks.timing import VAULTTUI, medians, one_round, peak_megabytes, seconds
from vaulttui import forget_cache

ROUNDS = 15
RATIOS = [
    ("cold", "lychee", 0.8),
    ("cached", "lychee", 0.15),
    ("cached, one note edited", "lychee", 0.25),
    ("the app, no cache, to its findings", "lychee", 1.5),
    ("cold, MB", "lychee, MB", 2.0),
]


def measure(scratch, vault):
    lychee = [
        shutil.which("lychee") or str(Path(sys.executable).with_name("lychee")),
        "--offline",
        "--include-wikilinks",
    ]
    lychee += ["--base-url", str(vault), "--fallback-extensions", "md,png,jpg,gif,svg,pdf", str(vault)]
    audit = [*VAULTTUI, "audit", "--vault", str(vault), "--lang", "en"]
    commands = {
        "lychee": (lychee, b"Total"),
        "cold": ([*audit, "--force"], b"(0 unchanged"),
        "cached": (audit, b" 0 new since"),
    }
    memory = {f"{name}, MB": peak_megabytes(commands[name][0]) for name in ("lychee", "cold")}
    copy = shutil.copytree(vault, scratch / "edited", symlinks=True)
    note = min(copy.rglob("*.md"))
    edited = [*VAULTTUI, "audit", "--vault", str(copy), "--lang", "en"]
    seconds(edited)
    commands["cached, one note edited"] = (edited, b" 1 changed")
    rounds = []
    for _ in range(ROUNDS):
        note.write_bytes(note.read_bytes() + b"\n")
        forget_cache(vault)
        in_the_app = until_painted([*VAULTTUI, str(vault), "--lang", "en"], b"Broken links")
        rounds.append(one_round(commands) | {"the app, no cache, to its findings": in_the_app})
    return medians(rounds) | memory
