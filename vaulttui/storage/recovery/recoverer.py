"""Rolls an interrupted operation back, finishes it, or dismisses its journal."""

import os
from contextlib import suppress
from typing import NamedTuple

from vaulttui.common.errors import Conflict, Invalid
from vaulttui.common.translation import phrase, tr
from vaulttui.storage import disk
from vaulttui.storage.change_set import Change
from vaulttui.storage.disk import PART
from vaulttui.storage.journal.closing import close_journal, mark_unsafe
from vaulttui.storage.journal.format import Body, Header, Journal, encode_journal
from vaulttui.storage.journal.inspection import Survey
from vaulttui.storage.journal.loose_files import ORIGINAL, Slots
from vaulttui.storage.journal.originals import Originals
from vaulttui.storage.journal.renames import Transfer
from vaulttui.storage.journal.restore import Restoration, ending_of, finish_restoration, left_status, restore
from vaulttui.storage.journal.state_folder import FILES, HISTORY, JOURNALS, State
from vaulttui.storage.outcome import Outcome
from vaulttui.storage.paths import FOREIGN_JOURNALS, Places, in_state_folder
from vaulttui.storage.plan import Plan, Recovery
from vaulttui.storage.recovery.pending import Pending, find_pending
from vaulttui.storage.warnings import EditedSince, list_some, uncompared_warning


class _Wording(NamedTuple):
    wholly: str
    partly: str
    stuck: str


_FINISHED = _Wording(
    phrase("{id} is finished: {title}."),
    phrase(
        "{count:,} file of {id} finished. Its journal is kept for the rest."
        "|{count:,} files of {id} finished. Its journal is kept for the rest."
    ),
    phrase("{id} is finished, except for {names}. Its journal is kept: see `vaulttui recover`."),
)
_ROLLED_BACK = _Wording(
    phrase("{id} is rolled back: {title}."),
    phrase(
        "{count:,} file of {id} rolled back. Its journal is kept for the rest."
        "|{count:,} files of {id} rolled back. Its journal is kept for the rest."
    ),
    phrase("{id} is rolled back, except for {names}. Its journal is kept: see `vaulttui recover`."),
)


class Recoverer:
    """Decides from the disk as it is now. `plan` shows the decision, and `run` carries it out."""

    def __init__(self, state: State, asked: Recovery) -> None:
        self.state, self.asked, self.id = state, asked, asked.operation_id
        self.pending = find_pending(state, self.id)
        self.job = Restoration(asked.forward)
        self._only: set[str] = set()
        self.has_rest = False  # Whether `only` leaves out something that needs doing.
        if asked.dismiss:
            if asked.forward or asked.only or asked.expect:
                raise Invalid(
                    tr("Dismissing a journal touches no file."), tr("Leave out --forward, --only and --expect.")
                )
            return
        self.journal = self._usable(self.pending)
        self.survey = Survey(state, self.journal)
        self._check_request()
        named = set(asked.only)
        for file in self.journal.body.files:  # Either name of a moved file stands for both.
            if file.old in named or file.new in named:
                self._only.update(filter(None, (file.old, file.new)))
        self._decide_images()
        self._decide_carries()

    def _usable(self, pending: Pending) -> Journal:
        if pending.journal is None:
            dismiss = f"vaulttui recover {self.id} --dismiss"
            if pending.state == "newer":
                raise Conflict(pending.problem, tr("Upgrade vaulttui, or close it with `{command}`.", command=dismiss))
            raise Conflict(pending.problem, tr("Look at the files, then close it with `{command}`.", command=dismiss))
        if not pending.recoverable and not self.asked.adopt:
            raise Conflict(pending.problem, tr("Recover it there, or add --adopt if that machine is gone."))
        if pending.foreign and self.asked.forward:
            raise Invalid(
                tr("{id} cannot be finished: its journal lacks the new bytes.", id=self.id), tr("Roll it back instead.")
            )
        return pending.journal

    def _check_request(self) -> None:
        if unknown := sorted({*self.asked.only, *self.asked.expect} - set(self.journal.paths)):
            raise Invalid(
                tr("{id} did not touch {names}.", id=self.id, names=list_some(unknown)),
                tr("`vaulttui recover` lists its files."),
            )
        for path, expected in self.asked.expect.items():
            if (present := self.survey.digest(path)) != expected:
                if present:
                    found = tr("{path} is not as expected: it is at {sha256}.", path=path, sha256=present)
                else:
                    found = tr("{path} is not as expected: it is absent.", path=path)
                raise Conflict(
                    found,
                    tr("Nothing was written. Look at it again with `vaulttui recover`."),
                )

    def _is_chosen(self, *paths: str) -> bool:
        """Call it only for what needs doing."""
        chosen = not self.asked.only or not self._only.isdisjoint(paths)
        if not chosen:
            self.has_rest = True
        return chosen

    def _may_take(self, path: str, belongs_there: bool) -> bool:
        """An edited file is taken only from someone who has shown that they saw it."""
        job = self.job
        if self.journal.header.foreign:
            job.attributions[path] = "unverified"
        elif self.survey.is_edited(path):
            job.attributions[path] = "observed"
            if path not in self.asked.expect:
                job.left[path] = left_status(path in self.survey.statuses, belongs_there)
        return path not in job.left

    def _decide_images(self) -> None:
        for path, image in self.journal.images.items():
            present, wanted = self.survey.contents[path], image.data(self.asked.forward)
            if present != wanted and self._is_chosen(path) and self._may_take(path, wanted is not None):
                self.job.puts[path] = present is not None

    def _decide_carries(self) -> None:
        job, survey = self.job, self.survey
        for carry in self.journal.carries:
            place, goal = survey.places.get(carry), carry.goal(job.forward)
            if place == goal or not self._is_chosen(carry.old, carry.new):
                continue
            if place is None:  # There is no image of it to restore.
                if carry.old not in self.asked.expect and carry.new not in self.asked.expect:
                    shown = carry.new if in_state_folder(carry.old) else carry.old
                    job.left[shown], job.attributions[shown] = "left-deleted", "observed"
                continue
            in_the_way = goal in survey.statuses and goal not in survey.holders and goal not in self.journal.images
            if goal in job.left or (in_the_way and not self._may_take(goal, belongs_there=True)):
                continue
            if in_state_folder(place) or self._may_take(place, belongs_there=False):
                job.carries.append(carry)
                if in_the_way:
                    job.strangers.append(goal)

    def _title(self) -> str:
        if self.asked.dismiss:
            return tr("Dismiss: {title}", title=self.pending.title)
        if self.asked.forward:
            return tr("Finish: {title}", title=self.pending.title)
        return tr("Roll back: {title}", title=self.pending.title)

    def plan(self) -> Plan:
        plan = Plan(title=self._title(), recovery=self.asked)
        if self.asked.dismiss:
            plan.warn(tr("The files stay as they are, even if they are half changed. The history keeps copies."))
            return plan
        job, survey = self.job, self.survey
        for path in job.puts:
            plan.changes.append(Change(path, survey.contents[path], self.journal.images[path].data(job.forward)))
        plan.moves = [(survey.places[carry], carry.goal(job.forward)) for carry in job.carries]
        for path in sorted(job.left):
            plan.typed_warnings.append(EditedSince(path, survey.digest(path)))
        taken = [path for path, there in job.puts.items() if there and path in job.attributions] + job.strangers
        for path in sorted(taken):
            plan.warn(tr("What {path} holds now is kept as salvage.", path=path))
        for carry in job.carries:
            if carry in survey.uncompared and in_state_folder(carry.goal(job.forward)):
                plan.warn(uncompared_warning(carry.goal(not job.forward)))
        return plan

    def run(self) -> Outcome:
        """The caller holds the lock."""
        outcome = Outcome(
            operation_id=self.id,
            outcome="dismissed",
            message=tr("The journal of {id} is closed. The files were left as they are.", id=self.id),
            journal_path=self.pending.journal_path,
        )
        self.state.make_folder(f"{FILES}/{self.id}")
        folders = (f"{FILES}/{self.id}", FILES, JOURNALS)  # A kill may have come before the journal's name was synced.
        disk.sync([self.state.base + folder for folder in folders])
        journal = self.pending.journal or self._empty_journal()
        slots = Slots(self.state, journal)
        originals = Originals(Transfer(slots, {}), self.asked.forward)
        if self.asked.dismiss:
            with suppress(OSError):  # Dismissing is the way out of a journal, on a full disk too.
                self._reinstate_as_they_are(slots)
                originals.mend()
            self._close(slots, outcome, "dismissed")
            outcome.ok = not outcome.journal_unsafe
            return outcome
        originals.mend()
        for twin in self.survey.twins:
            os.unlink(self.state.base + twin)
        for path in self.job.puts.keys() & self.survey.asides.keys():
            disk.rename(self.survey.asides[path], self.state.base + path)
            self.job.puts[path] = True
        forward = self.asked.forward
        transfer = Transfer(slots, self.survey.places)
        outcome.paths = paths = restore(transfer, self.job, list(self.asked.only) or self.journal.paths)
        outcome.touched = self.journal.paths
        outcome.ok = all(path.clean for path in paths)
        if forward and outcome.ok:
            outcome.outcome = "applied"
        else:
            outcome.outcome = "rolled-back"
        if finish_restoration(transfer, outcome, self.job, complete=outcome.ok and not self.has_rest):
            self._close(slots, outcome, outcome.outcome)
        if outcome.outcome != "applied":
            outcome.outcome = ending_of(paths)
        outcome.recorded = outcome.journal_path is None
        outcome.message = self._message(outcome)
        if not outcome.ok:
            outcome.error = outcome.message
        return outcome

    def _message(self, outcome: Outcome) -> str:
        wording = _FINISHED if self.asked.forward else _ROLLED_BACK
        if not outcome.ok:
            left = [result for result in outcome.paths or () if not result.clean]
            stuck = [f"{result.path} ({result.error or tr('changed since')})" for result in left]
            return tr(wording.stuck, id=self.id, names=list_some(stuck))
        if self.has_rest:
            return tr(wording.partly, id=self.id, count=len(self.asked.only))
        return tr(wording.wholly, id=self.id, title=self.pending.title)

    def _reinstate_as_they_are(self, slots: Slots) -> None:
        """Give each note its original back, whichever side's bytes it has. No note's bytes change."""
        if self.pending.recoverable:
            transfer = Transfer(slots, {})
            transfer.sync_folders()
            for forward in (True, False):
                Originals(transfer, forward).reinstate()

    def _empty_journal(self) -> Journal:
        """Make what stands for a journal that cannot be read."""
        header = Header(operation_id=self.id, title=self.pending.title, started_at="", started_ns=0, foreign=True)
        return Journal(header, Body([]))

    def _close(self, slots: Slots, outcome: Outcome, ending: str) -> None:
        base = self.state.base
        if not self.pending.foreign:
            close_journal(slots, outcome, ending)
            return
        folder = f"{base}{FILES}/{self.id}"
        try:
            data = encode_journal(slots.journal)
            disk.publish(f"{base}{HISTORY}/{self.id}.{ending}", data, f"{folder}/history{PART}", 0o600)
            # The original is kept too, since it may hold salvage of its own.
            os.replace(base + Places(self.state.root).of_name(self.pending.journal_path), f"{folder}/{ORIGINAL}")
            disk.sync([folder, base + FOREIGN_JOURNALS])
            outcome.journal_path = None
        except OSError as error:
            mark_unsafe(outcome, error)
