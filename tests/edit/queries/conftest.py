import json

import pytest

from tests.vaults import read_files


@pytest.fixture
def rename(make_vault, run):
    """rename(files, "move", …) applies it, and gives the reply with the texts afterwards under `files`."""

    def applied(files, *command):
        root = make_vault(files)
        before = read_files(root)
        result = run(root, *command, "--yes", "--json")
        assert result.exit_code == 0, result.output
        reply = json.loads(result.stdout)
        reply["files"] = {path: data.decode() for path, data in read_files(root).items()}
        assert run(root, "undo", "--yes").exit_code == 0
        assert read_files(root) == before
        return reply

    return applied
