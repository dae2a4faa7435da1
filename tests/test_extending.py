"""A refactoring and a rule are each one new file, in a copy of the package in which nothing else is changed."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from mcp import Client, StdioServerParameters

import vaulttui
from tests.vaults import read_files

pytestmark = pytest.mark.slow

TESTS = Path(__file__).parent
NOTES = {"Kiln.md": "[[Pot]]\n", "Pot.md": "[[Kiln]]\n"}


@pytest.fixture(scope="module")
def extended(tmp_path_factory):
    """The folder from which the copy is imported."""
    folder = tmp_path_factory.mktemp("extended")
    shutil.copytree(Path(vaulttui.__file__).parent, folder / "vaulttui")
    shutil.copytree(TESTS.parent / "styles", folder / "styles")
    shutil.copy(TESTS / "toys/sign.py", folder / "vaulttui/refactorings")
    shutil.copy(TESTS / "toys/t1_unsigned.py", folder / "vaulttui/audit/rules/files")
    return folder


def python(folder, *arguments):
    environment = os.environ | {"PYTHONPATH": str(TESTS.parent)}
    command = [sys.executable, "-m", *map(str, arguments)]
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, encoding="utf-8")


def test_they_are_reached_by_command(extended, make_vault):
    root = make_vault(NOTES | {".vaulttui.toml": '[[audit.paths]]\npath = "Pot.md"\ndisable = ["T1"]\n'})

    def run(*words):
        return python(extended, "vaulttui", *words, "--vault", root)

    for _ in ("cold", "cached"):
        (finding,) = json.loads(run("audit", "--select", "T1", "--json").stdout)["findings"]
        assert (finding["path"], finding["error_type"], finding["size"]) == ("Kiln.md", "unsigned_note", 8)
    assert "Sign a note." in python(extended, "vaulttui", "--help").stdout
    assert all(text in run("sign", "--help").stdout for text in ("NOTE NAME", "Use capitals.", "sign Kiln potter"))
    proposal = run("sign", "Kiln", "potter", "--loudly", "--propose").stdout.strip()
    assert run("approve", proposal).returncode == 0
    assert read_files(root)["Kiln.md"] == b"[[Pot]]\nSigned, POTTER\n"
    assert run("audit").returncode == 0


async def test_they_are_reached_by_mcp(extended, make_vault):
    root = make_vault(NOTES)
    words = ["-m", "vaulttui", "mcp", "--vault", str(root)]
    server = StdioServerParameters(command=sys.executable, args=words, env=dict(os.environ), cwd=extended)
    async with Client(server) as client:
        schema = next(tool.input_schema for tool in (await client.list_tools()).tools if tool.name == "sign")
        assert (schema["required"], schema["properties"]["loudly"]["description"]) == (
            ["note", "name"],
            "Use capitals.",
        )
        assert (await client.call_tool("audit", {"codes": ["T1"]})).structured_content["total"] == 2
        reply = (await client.call_tool("sign", {"note": "Pot", "name": "an agent"})).structured_content
    assert (reply["state"], reply["changes"], read_files(root)["Pot.md"]) == ("waiting", ["Pot.md"], b"[[Kiln]]\n")


def test_the_refactorings_example_enrols_it_in_the_shared_tests(extended):
    tests = TESTS / "refactorings/test_examples.py"
    # Without `pythonpath=`, pytest would put the original package before the copy.
    done = python(extended, "pytest", "-o", "pythonpath=", "-p", "no:cacheprovider", "-k", "sign", tests)
    assert done.returncode == 0 and "3 passed" in done.stdout, done.stdout


def test_they_are_reached_in_the_app(extended, make_vault):
    root = make_vault(NOTES)
    done = python(extended, "tests.toys.use_the_app", root)
    assert done.returncode == 0, done.stderr
    assert read_files(root) == {"Kiln.md": b"[[Pot]]\nSigned, the app\n", "Pot.md": b"[[Kiln]]\nSigned, POTTER\n"}
