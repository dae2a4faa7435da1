"""What runs in a process of `readers.py`. If the parent ends, so do its pipes, and with them this."""

import gc
import marshal
import sys

from vaulttui.vault.scan.loader import load_parser, packed_batch
from vaulttui.vault.scan.pipes import receive, send


def serve() -> None:
    load_parser()
    gc.freeze()
    if request := receive(sys.stdin.buffer):
        root, batches = marshal.loads(request)
        for batch in batches:
            send(sys.stdout.buffer, packed_batch(root, batch))
