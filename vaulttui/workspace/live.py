"""A vault's model, audit and accepted findings: loading them, keeping them current, and knowing when they are not."""

import gc
import os
import threading
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import msgspec

from vaulttui.audit.finding import Finding
from vaulttui.audit.runner import Audit
from vaulttui.common.errors import NoVault, SettingsError, VaultError, cause_of
from vaulttui.common.translation import tr
from vaulttui.vault.config.accepted_findings import ACCEPTED_FILE, Accepted
from vaulttui.vault.locate.typed_folder import existing_folder
from vaulttui.vault.model import Model
from vaulttui.vault.scan.listing import Listing, scan
from vaulttui.vault.scan.loader import Progress
from vaulttui.vault.scan.watcher import EVERYTHING, Watcher, folder_identity

_STORE_PATHS = ("", ".vaulttui")


class Update(msgspec.Struct):
    """What one look at the disk changed."""

    paths: Collection[str] = ()
    removed: list[Finding] = []
    added: list[Finding] = []
    renames: dict[str, str] = {}
    accepted: bool = False  # The accepted findings differ.
    store: bool = False  # Proposals, journals or history may differ.
    reloaded: bool = False  # All was read anew after a failure, so any finding may differ.
    error: VaultError | None = None


class Health(msgspec.Struct, frozen=True):
    """How well what is held follows the disk."""

    failure: VaultError | None = None  # It does not: the folder is away, or a change could not be taken in.
    settings_error: VaultError | None = None  # It does, but by the last settings that could be read.
    polling_reason: str = ""  # It does, but some seconds late.

    @property
    def error(self) -> VaultError | None:
        return self.failure or self.settings_error


@contextmanager
def _without_collecting() -> Iterator[None]:
    """For work that makes millions of objects, and no garbage among them."""
    was_collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_collecting:
            gc.enable()


def _read_texts_ahead(model: Model) -> None:
    """So that the first rename or search need not."""
    if model.texts:
        digests = {path: entry.digest for path, entry in model.files.items() if entry.digest}
        threading.Thread(target=model.texts.read_ahead, args=[digests], name="texts", daemon=True).start()


class LiveVault:
    """Each part loads when it is first used. It may be called from any thread."""

    def __init__(
        self,
        root: str | Path,
        *,
        profile: str | None = None,
        use_cache: bool = True,
        save_cache: bool = True,
        progress: Progress | None = None,
    ) -> None:
        self.root = existing_folder(root, tr("The workspace"))
        self.lock = threading.RLock()  # Hold it for the vault to stand still over several calls.
        self.progress = progress
        self.health = Health()
        self._profile, self._use_cache, self._save_cache = profile, use_cache, save_cache
        self._folder = folder_identity(self.root)
        self._model: Model | None = None
        self._audit: Audit | None = None
        self._accepted: Accepted | None = None
        self._is_half_updated = False
        self._watcher: Watcher | None = None
        self._on_change: Callable[[Update], None] | None = None

    # Loading

    @property
    def is_loaded(self) -> bool:
        return self._model is not None

    @property
    def model(self) -> Model:
        with self.lock:
            if self._model is None:
                self.check_folder()
                self._model = self._new_model(self._scan())
            return self._model

    def _scan(self) -> Listing:
        return scan(self.root)

    def _new_model(self, listing: Listing) -> Model:
        model = Model(self.root, self._profile)
        with _without_collecting():
            model.load(use_cache=self._use_cache, progress=self.progress, listing=listing)
        return model

    @property
    def audit(self) -> Audit:
        with self.lock:
            if self._audit is None:
                with _without_collecting():
                    self._audit = Audit(self.model)
            return self._audit

    @property
    def accepted(self) -> Accepted:
        with self.lock:
            if self._accepted is None:
                self._accepted = Accepted.load(self.root)
            return self._accepted

    def files_with_finding(self, label: str) -> set[str]:
        """Those with an open finding of this rule or priority."""
        with self.lock:
            chosen = (finding for finding in self.audit if label in (finding.code, finding.priority))
            return {finding.path for finding in chosen if not self.accepted.covers(finding)}

    def save(self) -> None:
        """Record what has been parsed, so that the next run need not."""
        with self.lock:
            if self._model and self._save_cache and not self.health.failure:
                self._model.save()

    # Knowing whether it is current

    def check_folder(self) -> None:
        """Raises `NoVault` unless the folder is there. Without it, a vault would pass for one with nothing wrong."""
        if self._folder and folder_identity(self.root) == self._folder:
            return
        try:
            with os.scandir(self.root) as entries:
                is_empty = not any(entries)
        except (FileNotFoundError, NotADirectoryError):
            raise NoVault(tr("The vault's folder is gone: {folder}", folder=self.root)) from None
        except OSError as error:
            raise NoVault(tr("The vault's folder cannot be read: {cause}", cause=cause_of(error))) from error
        if is_empty:  # What a disk leaves behind when it is unmounted.
            raise NoVault(tr("The vault's folder is gone, and an empty one is at {folder}", folder=self.root))

    def current_health(self) -> Health:
        """As `health`, after another look if there is reason to doubt it."""
        with self.lock:
            if self.health.error or self._is_half_updated or folder_identity(self.root) != self._folder:
                self.refresh()
            return self.health

    def catch_up(self) -> None:
        """Look at the whole vault now, and raise if what is held is not current even then."""
        if error := self.refresh().error:
            raise error

    # Following the disk

    @contextmanager
    def expecting(self, moves: Iterable[tuple[str, str]]) -> Iterator[None]:
        """These moves are this program's own, and so no rename outside that left links behind."""
        model = self._model
        if model:
            model.own_moves = dict(moves)
        try:
            yield
        finally:
            if model:
                model.own_moves = {}

    def watch(self, on_change: Callable[[Update], None] | None = None) -> None:
        """Follow the disk until `close`. `on_change` runs with the lock held, on the thread that saw the change.

        It is also called whenever `health` changes.
        """
        with self.lock:
            if self._model:
                self._model.prepare_for_changes()
                _read_texts_ahead(self._model)
        self._on_change = on_change
        self._watcher = Watcher(self.root, lambda paths: bool(self.refresh(paths).paths))
        self._watcher.start()

    def close(self) -> None:
        if self._watcher:
            self._watcher.stop()
            self._watcher = None
        self.save()

    def refresh(self, paths: Iterable[str] = EVERYTHING) -> Update:
        """Look again at these paths of the vault; by default at all of it. A failure is the update's `error`."""
        with self.lock:
            update = self._try_to_follow(set(paths))
            if self._is_half_updated and not update.reloaded:
                update = self._try_to_follow(set(EVERYTHING))
            return update

    def _try_to_follow(self, paths: set[str]) -> Update:
        health_before = self.health
        update = Update(reloaded=self._is_half_updated)
        try:
            self.check_folder()
            self._is_half_updated = True  # Until the listener, too, has taken the change in.
            self._follow(paths, update)
            if self._on_change and (update != Update() or self.health != health_before):
                self._on_change(update)
            self._is_half_updated = False
        except Exception as error:
            return self._fail(error, was_reloading=update.reloaded)
        return update

    def _follow(self, paths: set[str], update: Update) -> None:
        folder = folder_identity(self.root)
        if self.health.error or update.reloaded or folder != self._folder:
            paths = set(EVERYTHING)
        update.store = any(path.partition("/")[0] in _STORE_PATHS for path in paths)
        if update.reloaded:
            self._reload(update)
        else:
            self._update(paths, update)
        if self._accepted is not None and paths & {"", ACCEPTED_FILE}:
            try:
                before, self._accepted = self._accepted, Accepted.load(self.root)
                update.accepted = self._accepted != before
            except SettingsError as error:
                update.error = error
        self.check_folder()  # It may have gone while it was read.
        self._folder = folder
        self.health = Health(settings_error=update.error, polling_reason=self._polling_reason())

    def _update(self, paths: set[str], update: Update) -> None:
        if not self._model:
            return
        delta = self._model.update(paths)
        update.error = delta.error
        if delta:
            update.paths, update.renames = delta.changed.keys(), delta.renames
        if self._audit:
            difference = self._audit.update(delta)
            update.removed, update.added = difference.removed, difference.added

    def _reload(self, update: Update) -> None:
        """The old model and audit stay, for showing, until new ones stand."""
        if not self._model:
            return
        model = self._new_model(self._scan())
        model.prepare_for_changes()
        if self._audit:
            self._audit = Audit(model)
        update.paths = {*self._model.files, *model.files}
        self._model = model

    def _fail(self, error: Exception, *, was_reloading: bool) -> Update:
        if isinstance(error, VaultError):
            failure = error
        else:
            cause = f"{type(error).__name__}: {error}"
            failure = VaultError(tr("A change could not be followed ({cause}).", cause=cause))
            failure.__cause__ = error
        self.health = Health(failure, polling_reason=self._polling_reason())
        if self._watcher:
            self._watcher.look_again_soon()
        if self._on_change:
            with suppress(Exception):  # It may be what failed. `health` still tells.
                self._on_change(Update(error=failure))
        return Update(reloaded=was_reloading, error=failure)

    def _polling_reason(self) -> str:
        return self._watcher.polling_reason if self._watcher else ""
