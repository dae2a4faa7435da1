"""A failure, and a crash, at every file operation of applying, rolling back and recovering."""

import shutil
from contextlib import suppress
from itertools import count

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.storage.faults import Crash, failing
from tests.storage.sample import AFTER, BEFORE, PLAN, holds, recover, undo_plan
from tests.systems import IGNORES_CASE
from tests.vaults import read_files, write_files
from vaulttui.common.errors import VaultError
from vaulttui.common.paths import ancestors
from vaulttui.storage.change_set import Change
from vaulttui.storage.journal.state_folder import StateFolder
from vaulttui.storage.plan import Plan
from vaulttui.storage.store import Store

pytestmark = pytest.mark.slow

FAULTS = {"once": {}, "persistently": {"persistently": True}, "crash": {"persistently": True, "error": Crash}}
every_fault = pytest.mark.parametrize("fault", FAULTS.values(), ids=FAULTS)


@pytest.fixture
def fresh(tmp_path):
    StateFolder(tmp_path).claim_machine()

    def make(files=BEFORE):
        shutil.rmtree(tmp_path / "vault", ignore_errors=True)
        return write_files(tmp_path / "vault", files)

    return make


def stop_at_the_end(error):
    def progress(done, total):
        if done == total:
            raise error

    return progress


def check_ends_whole(root, forward, unless_pending):
    assert all(data in {*BEFORE.values(), *AFTER.values()} for data in read_files(root).values())
    allowed = unless_pending
    if pending := Store(root).pending():
        assert {file.verdict for file in pending[0].files} <= {"untouched", "written"}
        outcome = recover(root, pending[0].operation_id, forward=forward)
        assert (outcome.exit_code, outcome.salvaged) == (0, [])
        allowed = [AFTER if forward else BEFORE]
    assert any(holds(root, files) for files in allowed)
    assert Store(root).apply(Plan(title="Next", changes=[Change("next.md", None, b"")])).ok


@every_fault
@pytest.mark.parametrize("forward", [False, True])
def test_apply(fresh, any_disk, fault, forward):
    for at in count():
        root, outcome = fresh(), None
        with failing(at, **fault) as tried, suppress(Crash):
            outcome = Store(root).apply(PLAN)
        if outcome and outcome.ok:
            assert holds(root, AFTER)
            assert outcome.journal_unsafe or not Store(root).pending()
        elif outcome:
            assert "No space left" in outcome.message
            assert outcome.exit_code == 6 or read_files(root) == BEFORE
            assert fault or (outcome.exit_code == 1 and not Store(root).pending())
        check_ends_whole(root, forward, [BEFORE, AFTER] if outcome is None else [AFTER if outcome.ok else BEFORE])
        if len(tried) <= at:
            break
    assert at > 35


@every_fault
def test_rollback(fresh, any_disk, fault):
    with failing(10**6) as applying, suppress(Crash):
        Store(fresh()).apply(PLAN, lambda done, total: done == total and applying.append("rollback"))
    start = applying.index("rollback")
    for at in count(start):
        root = fresh()
        with failing(at, **fault) as tried, suppress(Crash):
            outcome = Store(root).apply(PLAN, stop_at_the_end(KeyboardInterrupt))
            assert not outcome.ok
            assert bool(outcome.journal_path) or holds(root, BEFORE)
        check_ends_whole(root, False, [BEFORE])
        if len(tried) <= at:
            break
    assert at > start + 15


@every_fault
@pytest.mark.parametrize("forward", [False, True])
@pytest.mark.parametrize("slots", ["kept", "lost"])
def test_recovery(fresh, any_disk, fault, forward, slots):
    for at in count():
        root = fresh()
        with failing(4, Crash, persistently=True, only=["atomic_rename"]), suppress(Crash):
            Store(root).apply(PLAN)
        if slots == "lost":  # The journal alone must be enough.
            shutil.rmtree(root / ".vaulttui/files")
        (pending,) = Store(root).pending()
        with failing(at, **fault) as tried, suppress(Crash, VaultError):
            recover(root, pending.operation_id, forward=forward)
        check_ends_whole(root, forward, [AFTER if forward else BEFORE])
        if len(tried) <= at:
            break
    assert at > 8


def test_a_rollback_needs_no_free_space(fresh):
    root = fresh()
    Store(root).apply(Plan(title="First", new_folders=["shelf"]))
    full = failing(0, persistently=True, only=["write"])

    def fill_the_disk(done, total):
        if done == total:
            full.__enter__()
            raise OSError(28, "No space left on device")

    outcome = Store(root).apply(PLAN, fill_the_disk)
    full.__exit__(None, None, None)
    assert (outcome.outcome, outcome.exit_code) == ("rolled-back", 1)
    assert holds(root, BEFORE)
    assert not Store(root).pending()


def test_an_error_in_the_progress_callback_rolls_back_and_is_raised(fresh):
    root = fresh()
    with pytest.raises(ZeroDivisionError):
        Store(root).apply(PLAN, stop_at_the_end(ZeroDivisionError))
    assert holds(root, BEFORE)


def test_the_next_write_clears_what_a_crash_left_before_its_journal(fresh):
    root = fresh()
    with failing(2, Crash, persistently=True, only=["write"]), suppress(Crash):
        Store(root).apply(PLAN)
    (litter,) = (root / ".vaulttui/files").iterdir()
    assert Store(root).apply(PLAN).ok
    assert not litter.exists()


NAMES = ["a", "b", "c", "A", "a/b", "a/c", "b/a", "d/e/f", "d/e", "d"]


def fits(paths):
    if IGNORES_CASE:
        paths = [path.lower() for path in paths]
    return len(set(paths)) == len(paths) and not any(other.startswith(f"{path}/") for path in paths for other in paths)


@st.composite
def plans(draw):
    """Any vault of a few files to any other: chains, rings, and files that become folders."""
    trees = st.lists(st.sampled_from(NAMES), unique=True, max_size=5).filter(fits)
    before = {path: f"was {path}\n".encode() for path in draw(trees)}
    after, plan, sources = {}, Plan(title="Any"), set(before)
    for path in draw(trees):
        source = draw(st.sampled_from([*sorted(sources), None]))
        sources.discard(source)
        after[path] = before[source] if source and draw(st.booleans()) else f"is {path}\n".encode()
        plan.changes.append(Change(source or path, before.get(source), after[path]))
        plan.moves += [(source, path)] if source not in (None, path) else []
    plan.changes += [Change(path, before[path], None) for path in sorted(sources)]
    plan.old_folders = sorted({folder for path in before for folder in ancestors(path)})
    return before, plan, after


@given(plans(), st.sampled_from(["fail", "back", "forward"]), st.data())
def test_any_plan_stopped_anywhere(fresh, any_disk, case, then, data):
    before, plan, after = case
    root = fresh(before)
    with failing(10**6) as operations:
        assert Store(root).apply(plan).ok
    assert holds(root, after)
    if not plan.is_empty:
        assert Store(root).apply(undo_plan(Store(root))).ok
        assert holds(root, before)
        root = fresh(before)
        at = len(operations) - 1 - data.draw(st.integers(0, len(operations) // 2))
        with failing(at, **FAULTS["once" if then == "fail" else "crash"]), suppress(Crash):
            outcome = Store(root).apply(plan)
            assert holds(root, after if outcome.ok else before)
        for pending in Store(root).pending():
            assert recover(root, pending.operation_id, forward=then == "forward").ok
            assert holds(root, after if then == "forward" else before)
        assert holds(root, before) or holds(root, after)
