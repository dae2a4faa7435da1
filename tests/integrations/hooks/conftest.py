import pytest

from tests.repository import BAKERY, init_repository
from tests.vaults import write_files


@pytest.fixture
def project(tmp_path, monkeypatch):
    """A git repository with a vault. The working folder is its `src`."""
    top = tmp_path.resolve() / "my [project]"
    write_files(top / "vault", BAKERY)
    monkeypatch.chdir(write_files(top / "src", {"oven.py": "heat = 250\n"}))
    monkeypatch.delenv("CLAUDE_CONFIG_DIR", raising=False)
    return init_repository(top)
