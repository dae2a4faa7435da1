import os
import signal
import sys
import threading

import pytest

from tests.storage.sample import AFTER, BEFORE, PLAN, holds, undo_plan
from tests.vaults import read_files
from vaulttui.common.errors import Busy, Conflict, Exists, Invalid
from vaulttui.storage import disk
from vaulttui.storage.change_set import Change, Discard
from vaulttui.storage.journal.state_folder import StateFolder
from vaulttui.storage.paths import check_path
from vaulttui.storage.plan import Plan
from vaulttui.storage.store import Store

posix = pytest.mark.skipif(sys.platform == "win32", reason="Needs modes, symlinks or signals.")


def apply(root, *changes, **fields):
    return Store(root).apply(Plan(title="Test", changes=list(changes), **fields))


def undo(root):
    store = Store(root)
    assert store.apply(undo_plan(store)).ok


def test_every_kind_of_change_and_its_undo(make_vault, any_disk):
    root = make_vault(BEFORE)
    outcome = Store(root).apply(PLAN)
    assert (outcome.outcome, outcome.exit_code) == ("applied", 0)
    assert holds(root, AFTER)
    assert (root / ".vaulttui/.gitignore").read_text() == "*\n"
    undo(root)
    assert holds(root, BEFORE)


def test_nothing_to_change_records_nothing(make_vault):
    root = make_vault({"a.md": "a"})
    outcome = apply(root, Change("a.md", b"a", b"a"))
    assert (outcome.ok, outcome.undo_command, os.listdir(root)) == (True, None, ["a.md"])


@pytest.mark.parametrize(
    ("fields", "error"),
    [
        ({"changes": [Change("a.md", b"stale", b"x")]}, Conflict),
        ({"changes": [Change("missing.md", b"a", None)]}, Conflict),
        ({"changes": [Change("a.md", b"stale", b"stale")], "moves": [("a.md", "z.md")]}, Conflict),
        ({"changes": [Change("cloud.md", None, b"x")]}, Conflict),
        ({"discards": [Discard("a.md", 1, 0)]}, Conflict),
        ({"changes": [Change("a.md", None, b"x")]}, Exists),
        ({"changes": [Change("d", None, b"x")]}, Exists),
        ({"changes": [Change("a.md/x.md", None, b"x")]}, Exists),
        ({"changes": [Change("n", None, b""), Change("n/x", None, b"")]}, Exists),
        ({"moves": [("a.md", "d/b.md")]}, Exists),
        ({"moves": [("a.md", "z"), ("d/b.md", "z")]}, Exists),
        ({"moves": [("d", "e")]}, Conflict),
        ({"changes": [Change("../x.md", None, b"x")]}, Invalid),
        ({"changes": [Change(".vaulttui/journal/x", None, b"x")]}, Invalid),
        ({"new_folders": ["../out"]}, Invalid),
    ],
)
def test_a_plan_that_does_not_fit_the_disk_is_refused(make_vault, fields, error):
    files = {"a.md": b"a", "d/b.md": b"b", ".cloud.md.icloud": b""}
    root = make_vault(files)
    with pytest.raises(error):
        Store(root).apply(Plan(title="Test", **fields))
    assert holds(root, files)
    assert (Store(root).history(), os.listdir(root.parent)) == ([], ["vault"])


@pytest.mark.parametrize(
    "path",
    [
        *("", "/etc/x", "C:\\x", "../x", "a/../x", "./x", "a/", ".git/config", "a/.claude/x", "a\0", "a\nb", "a\\b"),
        *("Wiki-Meta/write-journal/x.json", "wiki-meta/write-journal", "x" * 256, "a/" * 3000 + "x", "\ud800"),
    ],
    ids=lambda path: ascii(path[:30]),
)
def test_paths_that_no_request_may_name(make_vault, path):
    with pytest.raises(Invalid):
        check_path(make_vault({}), path)


@posix
def test_symlinks_do_not_lead_a_write_astray(make_vault, tmp_path):
    root = make_vault({".git/config": "", "real/a.md": "a"})
    (tmp_path / "outside").mkdir()
    for name, target in {"out": "../outside", "out.md": "../outside/x.md", "git": ".git", "in": "real"}.items():
        (root / name).symlink_to(target)
    for path in ("out/x.md", "out.md", "git/config"):
        with pytest.raises(Invalid):
            check_path(root, path)
    with pytest.raises(Invalid):
        apply(root, Change("out/x.md", None, b"x"))
    assert check_path(root, "in//a.md") == "in/a.md"
    assert os.listdir(tmp_path / "outside") == []


def test_planners_may_touch_hidden_files(make_vault):
    root = make_vault({".obsidian/bookmarks.json": "{}"})
    assert apply(root, Change(".obsidian/bookmarks.json", b"{}", b"[]"), Change(".vault-meta.json", None, b"")).ok


@posix
def test_a_symlink_stays_one_when_rewritten_moved_or_deleted(make_vault):
    root = make_vault({"real.md": "a"})
    (root / "link.md").symlink_to("real.md")
    assert apply(root, Change("link.md", b"a", b"b"), Change("real.md", b"a", b"b")).ok
    assert apply(root, moves=[("link.md", "deep/link.md")]).ok
    assert os.readlink(root / "deep/link.md") == "../real.md"
    assert apply(root, Change("deep/link.md", b"b", None)).ok
    assert read_files(root) == {"real.md": b"b"}
    for _ in range(3):
        undo(root)
    assert (os.readlink(root / "link.md"), (root / "real.md").read_bytes()) == ("real.md", b"a")


@posix
def test_modes_survive_a_rewrite_a_folder_move_and_an_undone_delete(make_vault):
    root = make_vault({"a.md": "a", "private/b.md": "b"})
    (root / "a.md").chmod(0o664)
    (root / "private").chmod(0o700)
    apply(root, Change("a.md", b"a", b"A"), moves=[("private/b.md", "secret/b.md")], old_folders=["private"])
    apply(root, Change("a.md", b"A", None))
    undo(root)
    assert [(root / name).stat().st_mode & 0o777 for name in ("a.md", "secret")] == [0o664, 0o700]


def test_a_read_only_file_stops_the_plan(make_vault):
    root = make_vault({"a.md": "a", "b.md": "b"})
    (root / "b.md").chmod(0o444)
    outcome = apply(root, Change("a.md", b"a", b"A"), Change("b.md", b"b", b"B"))
    assert (outcome.exit_code, outcome.error) == (1, "Cannot write b.md: the file is read-only.")
    assert read_files(root) == {"a.md": b"a", "b.md": b"b"}


def test_keep_mtime_covers_only_link_rewrites(make_vault):
    root = make_vault({"a.md": "a", "b.md": "b"})
    for name in ("a.md", "b.md"):
        os.utime(root / name, (1e9, 1e9))
    apply(root, Change("a.md", b"a", b"A", links_only=True), Change("b.md", b"b", b"B"), keep_mtime=True)
    assert [(root / name).stat().st_mtime == 1e9 for name in ("a.md", "b.md")] == [True, False]


def test_a_file_that_is_only_moved_or_discarded_is_never_read(make_vault, monkeypatch):
    root = make_vault({"a.mp4": "a", "b.mp4": "b"})
    a, b = (root / "a.mp4").stat(), (root / "b.mp4").stat()
    read, seen = disk.read, []
    monkeypatch.setattr(disk, "read", lambda path: seen.append(path) or read(path))
    apply(root, moves=[("a.mp4", "film/a.mp4")], discards=[Discard("b.mp4", b.st_size, b.st_mtime_ns)])
    assert list(read_files(root)) == ["film/a.mp4"]
    undo(root)
    assert [(root / name).stat().st_ino for name in ("a.mp4", "b.mp4")] == [a.st_ino, b.st_ino]
    assert not [path for path in seen if path.endswith((".mp4", ".deleted"))]


def test_a_big_deleted_file_is_not_copied_into_the_journal(make_vault):
    data = bytes(2 << 20)
    root = make_vault({"big.bin": data})
    outcome = apply(root, Change("big.bin", data, None))
    assert next((root / ".vaulttui/history").iterdir()).stat().st_size < 1000
    assert [(copy.path, copy.read()) for copy in Store(root).salvage(outcome.operation_id)] == [("big.bin", data)]


@pytest.mark.skipif(sys.platform != "linux", reason="Other systems refuse such names.")
def test_the_longest_names_and_names_that_are_not_utf8(make_vault):
    long, odd = "가" * 84 + ".md", os.fsdecode(b"caf\xe9.md")
    root = make_vault({long: "a", odd: "b"})
    assert apply(root, Change(long, b"a", b"A"), Change(odd, b"b", b"\xff"), moves=[(long, "x" * 255)]).ok
    undo(root)
    assert read_files(root) == {long: b"a", odd: b"b"}


def test_where_case_is_ignored_a_case_only_rename_goes_by_another_name(make_vault, monkeypatch):
    root, steps = make_vault({"notes/kiln.md": "a"}), []
    monkeypatch.setattr(StateFolder, "ignores_case", True)
    plan = Plan(title="Case", moves=[("notes/kiln.md", "Notes/Kiln.md")], old_folders=["notes"])
    assert Store(root).apply(plan, lambda done, total: steps.append(sorted(os.listdir(root)))).ok
    assert [".vaulttui"] in steps
    assert holds(root, {"Notes/Kiln.md": b"a"})


def test_many_files_take_the_quick_sync(make_vault):
    root = make_vault({f"{number}.md": "a" for number in range(120)})
    assert apply(root, *(Change(f"{number}.md", b"a", b"b") for number in range(120))).ok
    assert set(read_files(root).values()) == {b"b"}


def apply_with_signal(root, name, handler):
    """The handler is given, since a test run in a shell's background inherits an ignored SIGINT."""
    number = getattr(signal, name)
    inherited = signal.signal(number, handler)
    try:
        return Store(root).apply(PLAN, lambda done, total: done == 5 and signal.raise_signal(number))
    finally:
        signal.signal(number, inherited)


@posix
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_a_signal_rolls_back(make_vault, name):
    root = make_vault(BEFORE)
    outcome = apply_with_signal(root, name, lambda *_: pytest.fail("The signal was not deferred."))
    assert (outcome.outcome, outcome.exit_code) == ("rolled-back", 130)
    assert holds(root, BEFORE)


@posix
def test_a_signal_that_is_ignored_as_under_nohup_stays_ignored(make_vault):
    root = make_vault(BEFORE)
    assert apply_with_signal(root, "SIGHUP", signal.SIG_IGN).ok
    assert holds(root, AFTER)


def test_a_second_writer_is_busy_and_does_not_take_a_running_operation_for_a_crash(make_vault, monkeypatch):
    root, seen = make_vault(BEFORE), []
    monkeypatch.setattr("vaulttui.storage.journal.state_folder.LOCK_WAIT_SECONDS", 0.05)

    def second():
        seen.extend((pending.state, pending.recoverable) for pending in Store(root).pending())
        with pytest.raises(Busy) as busy:
            apply(root, Change("other.md", None, b""))
        seen.append(busy.value.exit_code)

    def meanwhile(done, total):
        if done == 1:
            thread = threading.Thread(target=second)
            thread.start()
            thread.join()

    assert Store(root).apply(PLAN, meanwhile).ok
    assert seen == [("running", False), 3]
