"""Standard streams that are closed or full, and usage errors for a caller that reads JSON."""

import json
import os
import subprocess
import sys

import pytest

from tests.vaults import read_files

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="It needs sh and /dev/full.")


def shell(root, line, **options):
    command = ["sh", "-c", f'"$0" -m vaulttui {line}', sys.executable]
    return subprocess.run(command, cwd=root, stderr=subprocess.PIPE, text=True, check=False, **options)


@linux_only
@pytest.mark.parametrize("line", ["--help", "--version", "hooks install --help"])
def test_help_into_a_closed_pipe_is_no_error(tmp_path, line):
    reader, writer = os.pipe()
    os.close(reader)
    done = shell(tmp_path, line, stdout=writer)
    os.close(writer)
    assert (done.returncode, done.stderr) == (0, "")


@linux_only
@pytest.mark.parametrize(
    ("line", "code", "said"),
    [
        ("history --vault . >&-", 0, ""),
        ("history --vault nowhere 2>&-", 3, ""),
        ("history --vault nowhere 2>/dev/full", 3, ""),
        ("history --vault nowhere --json >/dev/full", 3, "nowhere"),
        ("bundle - --vault . <&-", 2, "not JSON"),
        ("move a b --yes --vault . >/dev/full", 6, "Cannot write to standard output: No space left"),
    ],
)
def test_a_closed_or_full_stream_is_no_internal_error(make_vault, line, code, said):
    root = make_vault({"a.md": "a"})
    done = shell(root, line)
    assert (done.returncode, read_files(root)) == (code, {"a.md": b"a"})
    assert said in done.stderr


def test_a_usage_error_is_a_json_refusal_too(make_vault, run):
    result = run(make_vault({}), "undo", "--json", "--propose", "--yes")
    reply = json.loads(result.stdout)
    assert (result.exit_code, reply["ok"], reply["kind"]) == (2, False, "invalid")
    assert "--propose" in reply["error"]
