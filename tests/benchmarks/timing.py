"""Running commands for their time and their memory."""

import os
import subprocess
import sys
import time
from pathlib import Path

VAULTTUI = [str(Path(sys.executable).with_name("vaulttui"))]


def seconds(command, **options):
    start = time.perf_counter()
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, check=False, **options)
    return time.perf_counter() - start, done


def best_of(rounds, commands, between=lambda: None):
    """Each command's best time, from runs taken in turn. Its output must hold the bytes that stand beside it."""
    best = dict.fromkeys(commands, float("inf"))
    for _ in range(rounds):
        between()
        for name, (command, expected) in commands.items():
            taken, done = seconds(command)
            assert expected in done.stdout, (name, done.stdout[-300:], done.stderr[-300:])
            best[name] = min(best[name], taken)
    return best


def _megabytes_now(pid):
    try:
        children = " ".join(file.read_text() for file in Path(f"/proc/{pid}/task").glob("*/children")).split()
        rollup = Path(f"/proc/{pid}/smaps_rollup").read_text()
        return int(rollup.partition("Pss:")[2].split()[0]) / 1024 + sum(map(_megabytes_now, children))
    except (OSError, IndexError):
        return 0


def peak_megabytes(command):
    """The larger of the biggest process's peak and the sampled peak of all its processes together. Linux only."""
    quiet = subprocess.DEVNULL
    process, peak = subprocess.Popen(command, stdin=quiet, stdout=quiet, stderr=quiet), 0
    while not (ended := os.wait4(process.pid, os.WNOHANG))[0]:
        peak = max(peak, _megabytes_now(process.pid))
        time.sleep(0.005)
    process.returncode = 0
    return max(peak, ended[2].ru_maxrss / 1024)
