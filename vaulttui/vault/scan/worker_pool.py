"""Fit the standard process pool to a program that runs in scripts, in the app and as an MCP server.

As it comes, a pool runs the user's script again in each new process, imports from the working folder, outlives a parent
that is killed, and waits for ever for a worker that died in mid-reply. There is no public way to change these, so
every use of `multiprocessing`'s private names is in this file, and `tests/vault/test_workers.py` holds each.
"""

import gc
import multiprocessing.connection
import multiprocessing.spawn
import multiprocessing.util
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor, wait
from contextlib import ExitStack, contextmanager, redirect_stderr, suppress
from typing import Any, TypeVar, cast

Result = TypeVar("Result")

_PACKAGE_PARENT = os.path.abspath(os.path.join(__file__, *[os.pardir] * 4))
_CHECK_EVERY = 0.2  # Seconds.
_PIPE_BYTES = 1 << 20

_starting = threading.Lock()


class WorkerPool:
    """Hold a `ProcessPoolExecutor` whose workers start at once, and each run `prepare` first.

    Raise if the system denies processes or semaphores.
    """

    def __init__(self, count: int, prepare: Callable[[], object], *, forks: bool) -> None:
        if sys.platform != "win32" and signal.getsignal(signal.SIGCHLD) == signal.SIG_IGN:
            raise OSError("The pool would never learn that a worker has ended.")
        context = multiprocessing.get_context("fork" if forks else "spawn")
        with ExitStack() as settings:
            if not forks:
                settings.enter_context(_clean_interpreters())
            self._executor = cast(Any, ProcessPoolExecutor(count, context, _set_up_worker, (_import_path(), prepare)))
            self._replies = self._executor._result_queue._writer
            self._is_closed = False
            try:
                _widen(self._replies.fileno())
                with _ctrl_c_blocked():
                    self._executor._launch_processes()  # All now: a later one would miss these settings.
            except BaseException:
                self.close()
                raise

    def submit(self, work: Callable[[Any], Result], task: object) -> Future[Result]:
        """Queue `work(task)` for a worker process, and give the future to pass to `result_of`."""
        future: Future[Result] = self._executor.submit(work, task)
        return future

    def result_of(self, future: Future[Result]) -> Result | None:
        """Wait for a task's result. If there will be none, close the pool and give None."""
        while not future.done() and not self._is_closed and self._is_whole():
            wait([future], _CHECK_EVERY)
        if future.done() and not future.exception():
            return future.result()
        self.close()
        return None

    def _is_whole(self) -> bool:
        """Tell whether every worker process and the pool's managing thread are still alive."""
        sentinels = [worker.sentinel for worker in self._executor._processes.values()]
        has_lost_a_worker = bool(multiprocessing.connection.wait(sentinels, 0))
        return not has_lost_a_worker and self._executor._executor_manager_thread.is_alive()

    def close(self) -> None:
        """Kill the workers, which hold nothing of value, and wait for them and for the pool's threads to end."""
        if self._is_closed:
            return
        self._is_closed = True
        workers = list(self._executor._processes.values())
        for worker in workers:
            worker.kill()
        for worker in workers:
            worker.join()
        self._replies.close()  # Frees a thread that waits for the rest of a reply.
        if sys.version_info < (3, 11, 5):
            self._executor._call_queue._reader.close()  # Frees a thread that is sending a task.
        with suppress(RuntimeError):  # The system denied the pool its thread.
            self._executor.shutdown()


def _set_up_worker(import_path: list[str], prepare: Callable[[], object]) -> None:
    """Cut a new worker off from the terminal and the working folder, and make it end with its parent."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    nowhere = os.open(os.devnull, os.O_RDWR)
    for standard_stream in (0, 1, 2):
        os.dup2(nowhere, standard_stream)
    sys.path[:] = import_path
    threading.Thread(target=_end_with_parent, name="parent watch", daemon=True).start()
    prepare()
    gc.freeze()


def _end_with_parent() -> None:
    """Wait in a worker until its parent process has ended, and then exit at once."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _import_path() -> list[str]:
    """Give this process's import path less the working folder, which may be a vault with anyone's files in it."""
    here = os.path.realpath(os.curdir)
    folders = [os.path.abspath(folder) for folder in sys.path]
    safe = [folder for folder in folders if folder == _PACKAGE_PARENT or os.path.realpath(folder) != here]
    return [*safe, _PACKAGE_PARENT]


@contextmanager
def _clean_interpreters() -> Iterator[None]:
    """Make the Pythons that `multiprocessing` starts meanwhile load neither `__main__` nor the working folder."""
    if getattr(sys, "frozen", False) or not os.path.basename(sys.executable or "").lower().startswith("python"):
        raise OSError("Python is embedded in another program.")
    if not os.path.exists(sys.executable):
        raise OSError("Python has been removed.")
    spawn: Any = multiprocessing.spawn
    util: Any = multiprocessing.util
    flags = ["-I", "-S", "-W", "ignore", "-X", f"utf8={sys.flags.utf8_mode}"]
    preparation = {"sys_path": _import_path()}
    # Textual's `sys.stderr` has no descriptor to hand to the process that cleans up semaphores.
    with _starting, redirect_stderr(sys.__stderr__):
        usual_flags, usual_preparation = util._args_from_interpreter_flags, spawn.get_preparation_data
        try:
            util._args_from_interpreter_flags = lambda: [*usual_flags(), *flags]
            spawn.get_preparation_data = lambda name: preparation
            yield
        finally:
            util._args_from_interpreter_flags, spawn.get_preparation_data = usual_flags, usual_preparation


@contextmanager
def _ctrl_c_blocked() -> Iterator[None]:
    """Put off Ctrl-C. A process that starts meanwhile inherits that, and so prints no traceback while it loads."""
    if sys.platform == "win32":
        yield
    else:
        before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        try:
            yield
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _widen(pipe: int) -> None:
    """Enlarge a pipe's buffer on Linux, so that a worker can send a whole reply while this process is busy."""
    if sys.platform == "linux":
        import fcntl

        with suppress(OSError):
            fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, _PIPE_BYTES)
