import json

import pytest

from tests.vaults import read_files, write_files


@pytest.fixture
def story(make_vault, run):
    """story(files, step, …) gives the files and the result of undoing the first step.

    A step is a command, files to write, or an (old, new) pair that another program renames, or deletes if new is None.
    """

    def tell(files, *steps, flags=()):
        root = make_vault(files)
        first = json.loads(run(root, *steps[0], "--yes", "--json").stdout)["operationId"]
        for step in steps[1:]:
            if isinstance(step, list):
                assert run(root, *step, "--yes").exit_code == 0
            elif isinstance(step, dict):
                write_files(root, step)
            elif step[1]:
                (root / step[1]).parent.mkdir(exist_ok=True)
                (root / step[0]).rename(root / step[1])
            else:
                (root / step[0]).unlink()
        result = run(root, "undo", first, "--yes", *flags)
        return {path: data.decode() for path, data in read_files(root).items()}, result

    return tell
