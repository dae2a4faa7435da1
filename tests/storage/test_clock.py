"""The order and the pruning of the history and of proposals, under a clock that is wrong."""

import hashlib
import json
import os
import shutil
import time

import pytest

from tests.storage.sample import undo_plan
from tests.vaults import read_files
from vaulttui.storage.change_set import Change
from vaulttui.storage.history import closed_journals
from vaulttui.storage.plan import Plan
from vaulttui.storage.store import Store

HOUR, DAY, YEAR = 1 / 24, 1, 365


@pytest.fixture
def set_clock(monkeypatch):
    """set_clock(days) puts the clock that far from the true time. It goes on running."""
    true_time = time.time_ns
    monkeypatch.setattr("vaulttui.storage.history.retention.SETTLING_SECONDS", -86400)
    return lambda days: monkeypatch.setattr(time, "time_ns", lambda: true_time() + int(days * 86400 * 10**9))


@pytest.fixture
def store(make_vault):
    return Store(make_vault({"a.md": "0"}))


@pytest.fixture
def write(store, set_clock):
    """write(days, "title") adds that line to a note, with the clock that far from the true time."""

    def written(days, title, store=store, path="a.md"):
        set_clock(days)
        before = read_files(store.root).get(path)
        outcome = store.apply(Plan(title=title, changes=[Change(path, before, (before or b"") + title.encode())]))
        assert outcome.ok
        return outcome.operation_id

    return written


def undo(store, operation=None):
    return store.apply(undo_plan(store, operation)).operation_id


def titles(store):
    return [operation.title for operation in reversed(store.history())]


def as_released(root):
    """Take from the history what the first release did not store."""
    for mark in root.glob(".vaulttui/newest-*"):
        mark.unlink()
    for file in root.glob(".vaulttui/history/*"):
        status = file.stat()
        _, header, rest = file.read_bytes().split(b"\n", 2)
        fields = {name: value for name, value in json.loads(header).items() if name != "orderNs"}
        data = json.dumps(fields).encode() + b"\n" + rest
        file.write_bytes(b"vaulttui-journal 1 %s\n%s" % (hashlib.sha256(data).hexdigest().encode(), data))
        os.utime(file, ns=(status.st_atime_ns, status.st_mtime_ns))


def sync_history(source, goal):
    shutil.copytree(source.root / ".vaulttui/history", goal.root / ".vaulttui/history", dirs_exist_ok=True)


@pytest.mark.parametrize("clocks", [(0, -HOUR, -2 * HOUR), (0, 20 * YEAR, 0), (0, -40 * YEAR, 0), (YEAR, 0, -YEAR)])
def test_undo_walks_back_in_the_order_of_writing(store, write, clocks):
    for days, title in zip(clocks, "123", strict=True):
        write(days, title)
    assert titles(store) == ["1", "2", "3"]
    for left in (b"012", b"01", b"0"):
        undo(store)
        assert read_files(store.root) == {"a.md": left}
    assert titles(store)[3:] == ["Undo: 3", "Undo: 2", "Undo: 1"]


def test_a_clock_that_stands_still_keeps_the_order(store, monkeypatch):
    monkeypatch.setattr(time, "time_ns", lambda: 1_800_000_000 * 10**9)
    for title in "123456":
        store.apply(Plan(title=title, new_folders=[title]))
    assert titles(store) == list("123456")


def test_a_write_follows_a_released_history_that_is_ahead_of_the_clock(store, write):
    write(0, "1")
    write(YEAR, "2")
    as_released(store.root)
    write(0, "3")
    assert titles(store) == ["1", "2", "3"]


def test_a_released_undo_comes_after_what_it_undoes(store, write, set_clock):
    write(0, "1")
    operation = write(0, "2")
    for days in (-HOUR, -2 * HOUR, -3 * HOUR):
        set_clock(days)
        operation = undo(store, operation)
    as_released(store.root)
    assert titles(store) == ["1", "2", "Undo: 2", "Redo: 2", "Undo: 2"]
    undo(store)
    assert (read_files(store.root), titles(store)[-1]) == ({"a.md": b"0"}, "Undo: 1")


@pytest.mark.parametrize("first_clock", [0, 20 * YEAR])
def test_two_machines_interleave_as_they_wrote(store, write, tmp_path, first_clock):
    write(first_clock, "1")
    write(0, "2")
    other = Store(shutil.copytree(store.root, tmp_path / "other"))
    for hours, machine in enumerate([store, store, store, other, store], 3):
        write(hours * HOUR, str(hours), machine)
    sync_history(other, store)
    assert titles(store) == list("1234567")


def test_a_write_follows_what_came_from_a_machine_whose_clock_is_ahead(store, write, tmp_path):
    write(0, "1")
    other = Store(shutil.copytree(store.root, tmp_path / "other"))
    write(HOUR, "2", other)
    sync_history(other, store)
    write(0, "3")
    assert titles(store) == ["1", "2", "3"]


def test_a_write_reads_one_header_however_long_the_history_is(store, write, monkeypatch):
    store.apply(Plan(title="Delete", changes=[Change("a.md", b"0", None)]))
    for days in range(0, 120, 5):
        write(days, "x")
    read, seen = closed_journals.read_header, []
    monkeypatch.setattr(closed_journals, "read_header", lambda file: seen.append(file) or read(file))
    write(115, "x")
    assert len(seen) == 1
    assert len(list(store.root.glob(".vaulttui/newest-*"))) == 1


@pytest.mark.parametrize("wrong", [100 * DAY, 20 * YEAR, -100 * DAY, -40 * YEAR])
@pytest.mark.parametrize("released", [False, True])
def test_writes_under_a_wrong_clock_prune_nothing_and_are_not_pruned(store, write, wrong, released):
    for days, title in [(-80, "1"), (-2, "2"), (0, "3")]:
        write(days, title)
    if released:
        as_released(store.root)
    for days, title in [(wrong, "4"), (wrong, "5"), (0, "6"), (2, "7"), (4, "8")]:
        write(days, title)
    assert titles(store) == list("12345678")
    assert store.expired() == []


@pytest.mark.parametrize("wrong", [20 * YEAR, -40 * YEAR])
def test_a_misdated_operation_goes_with_the_one_after_it(store, write, wrong):
    for days, title in [(0, "1"), (wrong, "2"), (10, "3"), (93, "4"), (95, "5")]:
        write(days, title)
    assert titles(store) == list("2345")
    write(101, "6")
    assert titles(store) == list("456")


def test_a_long_pause_counts_once_it_has_lasted_a_day(store, write):
    write(0, "1")
    write(YEAR, "2")
    assert titles(store) == ["1", "2"]
    assert [operation.title for operation in store.expired()] == ["1"]
    write(YEAR + 2, "3")
    assert titles(store) == ["2", "3"]


def test_zero_days_removes_what_is_dated_in_the_future_too(store, write, set_clock):
    write(0, "1")
    write(YEAR, "2")
    set_clock(0)
    store.prune(store.expired(0), 0)
    assert titles(store) == []


def test_displaced_files_that_are_dated_in_the_future_do_not_stay_for_ever(store):
    first = store.apply(Plan(title="1", changes=[Change("a.md", b"0", b"1")])).operation_id
    folder = store.root / ".vaulttui/files" / first
    os.utime(folder, (time.time() + 10**8,) * 2)
    store.apply(Plan(title="2", new_folders=["made"]))
    assert not folder.exists()


@pytest.fixture
def propose(store, set_clock):
    def proposed(days, title):
        set_clock(days)
        return store.proposals.add({}, Plan(title=title, new_folders=["made"]), "test").id

    return proposed


def test_proposals_keep_their_order_and_follow_released_ones(store, propose):
    file = store.root / f".vaulttui/proposals/{propose(YEAR, '1')}.jsonl"
    summary, rest = file.read_text().split("\n", 1)
    file.write_text(json.dumps({k: v for k, v in json.loads(summary).items() if k != "orderNs"}) + "\n" + rest)
    second, _, _ = propose(0, "2"), propose(-HOUR, "3"), propose(-40 * YEAR, "4")
    store.proposals.mark_stale(second, "Changed")
    assert [proposal.title for proposal in store.proposals.waiting()] == list("1234")


@pytest.mark.parametrize("wrong", [20 * YEAR, -40 * YEAR])
def test_a_misdated_proposal_is_pruned_with_the_one_after_it(store, propose, set_clock, wrong):
    for days, title in [(0, "1"), (wrong, "2"), (10, "3")]:
        store.proposals.reject(propose(days, title))
    for days, left in [(11, "321"), (95, "32"), (101, "")]:
        set_clock(days)
        store.prune([])
        assert [proposal.title for proposal in store.proposals.all()] == list(left)
