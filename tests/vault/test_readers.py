"""Parsing in new processes, as the app, the MCP server, Windows and macOS do."""

import os
import subprocess
import sys

import pytest

from vaulttui.vault.model import Model
from vaulttui.vault.scan import loader as reading
from vaulttui.vault.scan import readers

NOTES = {f"가마 {number}.md": f"---\nup: '[[가마 {number + 1}]]'\n---\n# H\r\n[t](a#b)" for number in range(30)}


def files_of(root, **options):
    model = Model(root)
    model.load(use_cache=False, **options)
    return list(model.entries_now().items())


class Watched:
    """A vault that is worth readers, with those that were started and the notes that this process parsed."""

    def __init__(self, root, monkeypatch):
        self.root, self.serial = root, files_of(root)
        self.started, self.parsed_here = [], []
        start, parse = readers._start, reading.parse
        monkeypatch.setattr(readers, "_start", lambda: self.started.append(start()) or self.started[-1])
        monkeypatch.setattr(reading, "parse", lambda path, data: self.parsed_here.append(path) or parse(path, data))
        monkeypatch.setattr(reading, "can_fork", lambda: False)
        monkeypatch.setattr(reading, "_WORTH_READERS", 1)
        monkeypatch.setattr(reading, "_BATCH", 4)
        for module in (reading, readers):
            monkeypatch.setattr(module, "usable_cores", lambda: 2)

    @property
    def have_ended(self):
        return [reader.returncode is not None for reader in self.started]


@pytest.fixture
def vault(make_vault, monkeypatch):
    return Watched(make_vault(NOTES), monkeypatch)


def test_readers_read_what_one_process_does(vault):
    progress = []
    assert files_of(vault.root, progress=lambda *state: progress.append(state)) == vault.serial
    assert (vault.parsed_here, vault.have_ended) == ([], [True, True])
    assert (progress[0], progress[-1]) == ((0, 30), (30, 30))


@pytest.mark.parametrize("program", ["", "python-that-is-gone", "an-editor"])
def test_without_a_python_to_start_the_notes_are_read_here(vault, monkeypatch, tmp_path, program):
    monkeypatch.setattr(sys, "executable", program and str(tmp_path / program))
    assert files_of(vault.root) == vault.serial
    assert (len(vault.parsed_here), vault.started) == (30, [])


def test_the_share_of_a_reader_that_died_is_read_here(vault):
    with readers.early_readers():
        vault.started[0].kill()
        vault.started[0].wait()
        assert files_of(vault.root) == vault.serial
    assert len(vault.parsed_here) in (14, 16)
    assert vault.have_ended == [True, True]


def test_half_a_reply_is_not_taken(vault, monkeypatch):
    monkeypatch.setattr(readers, "_PROGRAM", "import sys; sys.stdout.buffer.write((9).to_bytes(8) + b'half')")
    assert files_of(vault.root) == vault.serial
    assert len(vault.parsed_here) == 30


def test_a_reading_that_is_stopped_ends_its_readers(vault):
    def stop(done, total):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        files_of(vault.root, progress=stop)
    assert vault.have_ended == [True, True]


def test_early_readers_that_get_no_work_end_too(vault):
    with readers.early_readers():
        assert vault.have_ended == [False, False]
    assert vault.have_ended == [True, True]


@pytest.mark.parametrize("moment", ["waiting", "replying"])
def test_a_reader_ends_when_its_pipes_close_as_at_a_kill(vault, moment):
    with readers._start() as reader:
        if moment == "replying":
            job = "가마 1.md", (1, 0, 0, 0), b""
            readers.send(reader.stdin, readers.marshal.dumps((str(vault.root), [[job]] * 20_000)))
            assert reader.stdout.read(1)
        reader.stdin.close()
        reader.stdout.close()
        assert (reader.wait(120) == 0) == (moment == "waiting")


def test_nothing_is_imported_from_the_current_folder(vault, monkeypatch, tmp_path):
    (here := tmp_path / "here").mkdir()
    (here / "msgspec.py").write_text("raise SystemExit")
    monkeypatch.chdir(here)
    monkeypatch.setenv("PYTHONPATH", os.curdir)
    monkeypatch.setattr(sys, "path", ["", str(here), *sys.path])
    assert files_of(vault.root) == vault.serial
    assert vault.parsed_here == []


def test_readers_leave_the_standard_streams_alone(make_vault):
    script = """
import sys, threading
from vaulttui import Workspace
from vaulttui.workspace.reader import live_vault
from vaulttui.vault.scan import loader as reading
reading._WORTH_READERS, reading.usable_cores, reading.parse = 1, lambda: 2, None
threading.Thread(target=threading.Event().wait, daemon=True).start()
print(live_vault(Workspace(sys.argv[1], save_cache=False)).model.note_count, sys.stdin.read())
"""
    command = [sys.executable, "-c", script, str(make_vault(NOTES))]
    done = subprocess.run(command, input="a request", capture_output=True, text=True, check=False)
    assert (done.stdout, done.stderr) == ("30 a request\n", "")


@pytest.mark.skipif(sys.platform != "linux", reason="It needs any bytes in a name.")
def test_a_name_that_is_not_utf8_reaches_a_reader(vault):
    (vault.root / os.fsdecode(b"caf\xe9.md")).write_text("[[x]]")
    assert dict(files_of(vault.root))[os.fsdecode(b"caf\xe9.md")].document.references[0].target == "x"
    assert vault.parsed_here == []
