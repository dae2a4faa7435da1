"""Four times the links, files or staged fixes: the CPU time to plan, apply and verify a refactoring."""

import time

from tests.vaults import write_files
from vaulttui.audit.fixes.links import Repoint
from vaulttui.audit.fixes.relocate import Relocate
from vaulttui.refactorings.move import Move
from vaulttui.refactorings.move_batch import MoveBatch
from vaulttui.requests.batch import together
from vaulttui.vault.config.accepted_findings import FindingId
from vaulttui.workspace.workspace import Workspace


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
    fixes = [Repoint((FindingId("E4", "index.md", f"x{number}"),), f"n{number}.md") for number in range(size)]
    return indexed(size), together(fixes)


JOBS = {one_line: 200_000, folder: 5000, batch: 2000, staged_renames: 2000, staged_link_fixes: 2000}
RATIOS = [(f"{job.__name__} {size:,}", f"{job.__name__} {size // 4:,}", 7) for job, size in JOBS.items()]


def measure(scratch):
    results = {}
    for job, full in JOBS.items():
        for size in (full // 4, full):
            files, request = job(size)
            workspace = Workspace(write_files(scratch / f"{job.__name__}-{size}", files), save_cache=False)
            started = time.process_time()
            assert workspace.apply(request).exit_code == 0
            results[f"{job.__name__} {size:,}"] = time.process_time() - started
    return results
