"""How the time to plan and apply a refactoring grows with its size: python -m tests.benchmarks.refactoring

Each job runs at a quarter of its size and at its full size, so a ratio near 4 is linear and one near 16 is quadratic.
"""

import os
import tempfile
import time
from pathlib import Path

from tests.vaults import write_files
from vaulttui.audit.accepted import One
from vaulttui.planners.move import Move, MoveBatch
from vaulttui.planners.relink import Repoint
from vaulttui.planners.tidy import Relocate, together
from vaulttui.workspace import Workspace


def indexed(size):
    index = "".join(f"[[n{number}]] [[x{number}]]\n" for number in range(size))
    return {f"n{number}.md": "" for number in range(size)} | {"index.md": index}


def one_line(size):
    return {"Urn.md": "", "n.md": "[[Urn]] " * size}, Move("Urn", "Jar")


def folder(size):
    return {f"a/{number}/index.md": f"[[a/{(number + 1) % size}/index]]" for number in range(size)}, Move("a", "b")


def batch(size):
    return indexed(size), MoveBatch(tuple((f"n{number}.md", f"m{number}.md") for number in range(size)))


def staged_renames(size):
    return indexed(size), together([Relocate(f"n{number}.md", f"m{number}.md") for number in range(size)])


def staged_link_fixes(size):
    fixes = [Repoint((One("E4", "index.md", f"x{number}"),), f"n{number}.md") for number in range(size)]
    return indexed(size), together(fixes)


JOBS = {one_line: 200_000, folder: 5000, batch: 2000, staged_renames: 2000, staged_link_fixes: 2000}


def seconds(files, request):
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["XDG_STATE_HOME"] = scratch
        workspace = Workspace(write_files(Path(scratch, "vault"), files), use_cache=False, save_cache=False)
        started = time.process_time()
        assert workspace.apply(workspace.plan(request)).exit_code == 0
        return time.process_time() - started


if __name__ == "__main__":
    for job, size in JOBS.items():
        small, full = seconds(*job(size // 4)), seconds(*job(size))
        print(f"{job.__name__:18} {size:>8,}  {full:5.2f} s of CPU  ratio {full / small:.1f}")
