"""Describe an action that one key starts in the app: the questions that it asks, and the request that it makes."""

from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

import msgspec

from vaulttui.common.errors import Invalid, VaultError
from vaulttui.common.translation import tr
from vaulttui.requests.request import Request
from vaulttui.vault.config.accepted_findings import FindingId

# What an offer's key means. Each means the same wherever it is offered.
Verb = Literal[
    "tag", "property", "fix", "pick", "create", "remove", "move", "merge", "delete", "compare", "accept", "accept_more"
]


class Option(NamedTuple):
    """Describe one answer that can be picked from a list."""

    value: str
    label: str
    note: str = ""
    aliases: str = ""  # Other words that find it.


class Question(msgspec.Struct, frozen=True):
    """Ask for one answer. `options` and `initial` get the answers so far. With `is_free`, any text is an answer."""

    prompt: str
    options: Callable[..., list[Option]] | None = None
    is_free: bool = False
    initial: Callable[..., str] | None = None
    may_be_empty: bool = False


class Offer(msgspec.Struct, frozen=True):
    """Describe an action in a menu: its label, its questions, and how the answers become a request."""

    verb: Verb
    label: str
    request: Callable[..., Request]  # It gets the answers.
    questions: list[Question] = []
    note: str = ""
    covers: Sequence[FindingId] | None = None  # The findings that it settles, if not all those chosen.
    about: str = ""  # The file that it acts on, which its dialogs name.


def sure_offer(request: Callable[[], Request], covers: Sequence[FindingId]) -> Offer:
    """Make the menu entry that fixes every finding whose suggested fix is certain.

    `covers` lists those findings, and is empty if they were too many to count.
    """
    if covers:
        label = tr(
            "Mend the finding with a sure suggestion|Mend the {count:,} findings with a sure suggestion",
            count=len(covers),
        )
    else:
        label = tr("Mend those that have a sure suggestion")
    return Offer("fix", label, request, covers=covers)


def nothing_to_do() -> VaultError:
    """Make the error for a fix that turns out to have no work."""
    return Invalid(tr("There is nothing that this can fix here."))
