"""Hold back Ctrl-C and other stop signals while files are being swapped."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager


def _stop_signals() -> list[int]:
    """List the stop signals that this thread can handle."""
    if threading.current_thread() is not threading.main_thread():
        return []
    return [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]


@contextmanager
def deferred_signals() -> Iterator[list[int]]:
    """Collect stop signals in a list instead of stopping at once, so that work ends between two steps."""
    received: list[int] = []
    previous = {
        number: signal.signal(number, lambda number, _: received.append(number))
        for number in _stop_signals()
        if signal.getsignal(number) not in (signal.SIG_IGN, None)
    }
    try:
        yield received
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)
