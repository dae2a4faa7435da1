"""Combine several requests into one."""

from collections.abc import Iterable
from itertools import groupby
from typing import TYPE_CHECKING, Any

from vaulttui.common.errors import VaultError
from vaulttui.common.translation import tr
from vaulttui.requests.codec import decode_request, encode_request
from vaulttui.requests.request import Request

if TYPE_CHECKING:  # The app imports this module before its first frame, which must not wait for `edit`.
    from vaulttui.edit.draft import Draft


class Batch(Request, tag="batch", frozen=True):
    """Stage several requests, each on the result of those before it. One that fails is named, and the rest go on."""

    steps: tuple[dict[str, Any], ...]
    name: str = ""

    def title(self) -> str:
        """Word the plan's title: the batch's name or, if it has none, a count such as "3 fixes"."""
        return self.name or tr("{count:,} fix|{count:,} fixes", count=len(self.steps))

    def requests(self) -> list[Request]:
        """Decode the batch's steps, which are stored as JSON values, into requests."""
        return [decode_request(step) for step in self.steps]

    def stage(self, draft: "Draft") -> None:
        """Stage the steps in the order of their `batch_phase`. Neighbours with the same `group` go in one pass."""
        ordered = sorted(self.requests(), key=lambda request: request.batch_phase)
        for group, requests in groupby(ordered, key=lambda request: request.group()):
            if group is None:
                _stage_each(draft, requests)
            else:
                _stage_at_once(draft, list(requests))


def _stage_each(draft: "Draft", requests: Iterable[Request]) -> None:
    """Stage the requests one by one, and leave out each that fails."""
    for request in requests:
        with draft.attempt(request.title()):
            request.stage(draft)


def _stage_at_once(draft: "Draft", requests: list[Request]) -> None:
    """Stage requests of one group in a single pass, and leave out each that fails."""
    if len(requests) == 1:
        _stage_each(draft, requests)
        return
    go_back = draft.checkpoint()
    try:
        requests[0].stage_all(draft, requests)
    except VaultError:  # Halving finds the steps that fail, and the others still go together.
        go_back()
        middle = len(requests) // 2
        _stage_at_once(draft, requests[:middle])
        _stage_at_once(draft, requests[middle:])


def together(requests: list[Request], name: str = "") -> Request:
    """Combine requests into one, which is reviewed, applied and undone as a whole. `name` is its title."""
    if len(requests) == 1:
        return requests[0]
    steps: list[Request] = []
    for request in requests:
        if isinstance(request, Batch):
            steps += request.requests()
        else:
            steps.append(request)
    return Batch(tuple(map(encode_request, steps)), name)
