"""The power fails after each file call of an operation, and every state that this could leave is recovered."""

import json
import sys
from contextlib import suppress
from itertools import count

import pytest

from tests.storage.faults import Crash, failing
from tests.storage.power import Recording, Synced
from tests.storage.sample import AFTER, BEFORE, PLAN, holds, recover, undo_plan
from tests.vaults import read_files, write_files
from vaulttui.storage import disk
from vaulttui.storage.change_set import Change
from vaulttui.storage.journal.state_folder import StateFolder
from vaulttui.storage.plan import Plan
from vaulttui.storage.store import Store

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(sys.platform == "win32", reason="Windows has no call that syncs a folder."),
]

SHED = {"shed/Kiln.md": b"hot\n", "Log.md": b"[[shed/Kiln]]\n"}
YARD = {"yard/back/Kiln.md": b"hot\n", "Log.md": b"[[yard/back/Kiln]]\n"}


class Trial:
    """A vault and the user's state folder, on one disk."""

    def __init__(self, folder, monkeypatch, files):
        self.top = folder.resolve() / "disk"
        self.keeps_files = True
        self.root = write_files(self.top / "vault", files)
        monkeypatch.setenv("XDG_STATE_HOME", str(self.top / "state"))

    def record(self):
        self._inodes = {path: (self.root / path).stat().st_ino for path in read_files(self.root)}
        self.recording = Recording(self.top, self.top.with_name("pool"))
        return self.recording.running()

    def cut_everywhere(self, before, after, *, ends_as):
        """Gives the number of states. `ends_as` is what the user was told that the vault holds."""
        last = len(self.recording.calls)
        for state in set(self.recording.states(last)):
            self.recording.build(state)
            assert holds(self.root, ends_as), "a finished operation was lost"
            self._check_same_files(before, after)
            assert not Store(self.root).pending(), "a finished operation is pending"
            assert Store(self.root).history(), "a finished operation is not in the history"
        states = dict.fromkeys(state for cut in range(last + 1) for state in self.recording.states(cut))
        for state in states:
            self._recover(state, before, after)
        return len(states)

    def _recover(self, state, before, after):
        self.recording.build(state)
        for path, data in read_files(self.root).items():
            assert data in (before.get(path), after.get(path)), f"{path} is torn"
        if not (pending := Store(self.root).pending()):
            assert holds(self.root, before) or holds(self.root, after), "half done, with no journal"
            self._check_same_files(before, after)
            return
        assert pending[0].recoverable, pending[0].problem
        assert {file.verdict for file in pending[0].files} <= {"untouched", "written"}, "the user is blamed"
        for forward, wanted in ((False, before), (True, after)):
            if forward:
                self.recording.build(state)
            outcome = recover(self.root, pending[0].operation_id, forward=forward)
            assert outcome.ok, outcome.message
            assert holds(self.root, wanted), "half done after its recovery"
            assert not outcome.salvaged, "our own half-written bytes are taken for an edit"
            self._check_same_files(before, after)

    def _check_same_files(self, before, after):
        """The recording's pool has a hard link to each note, which must still be one."""
        if self.keeps_files:
            for path in before.keys() & after.keys() - {"left", "right"}:
                assert (self.root / path).stat().st_ino == self._inodes[path], f"half done: {path} is another file"


@pytest.fixture
def trial_of(tmp_path, monkeypatch, request):
    numbers = count()

    def make(files):
        trial = Trial(tmp_path / str(next(numbers)), monkeypatch, files)
        trial.keeps_files = "no links" not in request.node.name  # Such a disk leaves no displaced file to put back.
        return trial

    return make


@pytest.fixture
def counted(record_property):
    def count_states(states, at_least):
        record_property("states", states)
        assert states >= at_least

    return count_states


def first_move(trial, run):
    """Neither the vault nor this machine has been written to before."""
    with trial.record():
        assert run(trial.root, "move", "shed/", "yard/back", "--yes").exit_code == 0
    return trial


def test_a_move(trial_of, any_disk, run, counted):
    trial = first_move(trial_of(SHED), run)
    counted(trial.cut_everywhere(SHED, YARD, ends_as=YARD), at_least=50)


def test_a_bundle(trial_of, run, counted):
    before = {"log.md": b"one\n", "old.md": b"bye\n", "pots/jar.md": b"jar\n"}
    after = {"log.md": b"one\ntwo\n", "new/cup.md": b"cup\n", "pots/urn.md": b"jar\n"}
    steps = [
        {"op": "append", "path": "log.md", "content": "two\n"},
        {"op": "delete", "path": "old.md", "confirm": True},
        {"op": "write", "path": "new/cup.md", "content": "cup\n"},
        {"op": "move", "path": "pots/jar.md", "to": "pots/urn.md"},
    ]
    trial = in_use(trial_of(before))
    with trial.record():
        assert run(trial.root, "bundle", "-", stdin=json.dumps({"steps": steps})).exit_code == 0
    counted(trial.cut_everywhere(before, after, ends_as=after), at_least=50)


def in_use(trial):
    state = StateFolder(trial.root)
    state.claim_machine()
    state.make_layout()
    return trial


def test_an_undo_of_every_kind_of_change(trial_of, counted):
    trial = trial_of(BEFORE)
    store = Store(trial.root)
    assert store.apply(PLAN).ok
    with trial.record():
        assert store.apply(undo_plan(store)).ok
    counted(trial.cut_everywhere(AFTER, BEFORE, ends_as=BEFORE), at_least=100)


MOVE = Plan(
    title="Move",
    changes=[Change("Log.md", SHED["Log.md"], YARD["Log.md"])],
    moves=[("shed/Kiln.md", "yard/back/Kiln.md")],
    old_folders=["shed"],
)


def test_a_rollback(trial_of, any_disk, counted):
    def stop_at_the_end(done, total):
        if done == total:
            raise KeyboardInterrupt

    trial = in_use(trial_of(SHED))
    with trial.record():
        assert Store(trial.root).apply(MOVE, stop_at_the_end).outcome == "rolled-back"
    counted(trial.cut_everywhere(SHED, YARD, ends_as=SHED), at_least=20)


def killed_and_recovered(trial, at, forward):
    """What the killed process had not synced is still at risk while the recovery runs. False if none was needed."""
    with trial.record():
        with failing(at, Crash, persistently=True), suppress(Crash):
            Store(trial.root).apply(MOVE)
        pending = Store(trial.root).pending()
        return bool(pending) and recover(trial.root, pending[0].operation_id, forward=forward).ok


@pytest.mark.parametrize("forward", [False, True])
def test_a_recovery_after_a_kill_at_any_call(trial_of, forward, counted):
    with failing(10**6) as calls:
        Store(in_use(trial_of(SHED)).root).apply(MOVE)
    states = 0
    for at in range(len(calls)):
        trial = in_use(trial_of(SHED))
        if killed_and_recovered(trial, at, forward):
            states += trial.cut_everywhere(SHED, YARD, ends_as=YARD if forward else SHED)
    counted(states, at_least=200)


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux can sync a whole file system.")
def test_many_files_are_synced_by_one_call(trial_of, monkeypatch, counted):
    monkeypatch.setattr(disk, "_MANY_PATHS", 2)
    monkeypatch.setattr(disk, "_is_fuse", lambda path: False)
    monkeypatch.setattr(disk, "_sync_file_system", lambda file: None)
    trial = in_use(trial_of(SHED))
    with trial.record():
        assert Store(trial.root).apply(MOVE).ok
    assert Synced(None) in trial.recording.calls
    counted(trial.cut_everywhere(SHED, YARD, ends_as=YARD), at_least=20)


def test_each_sync_of_a_move_is_missed_if_it_is_taken_out(trial_of, run, monkeypatch):
    sync, made = disk.sync, []

    def all_but(missing):
        made.clear()
        return lambda paths: made.append(paths) or len(made) == missing or sync(paths)

    monkeypatch.setattr(disk, "sync", all_but(None))
    first_move(trial_of(SHED), run)
    assert len(made) >= 4
    for missing in range(1, len(made) + 1):
        monkeypatch.setattr(disk, "sync", all_but(missing))
        trial = first_move(trial_of(SHED), run)
        with pytest.raises(AssertionError, match=r"another machine|was lost|is pending|half done|torn|as a journal"):
            trial.cut_everywhere(SHED, YARD, ends_as=YARD)
