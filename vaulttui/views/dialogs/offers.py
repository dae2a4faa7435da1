"""List the refactorings on offer in the app, and turn the answers to their questions into requests."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import msgspec

from vaulttui.common.errors import Invalid, VaultError
from vaulttui.common.translation import tr
from vaulttui.requests.fields import FormContext, NewName, new_name_question
from vaulttui.requests.offers import Offer, Option
from vaulttui.requests.options import file_options
from vaulttui.requests.refactoring import Refactoring, refactoring_types
from vaulttui.requests.request import Request, describe_files
from vaulttui.views.plans.edit_counts import edit_counts
from vaulttui.workspace.reader import live_vault
from vaulttui.workspace.workspace import Workspace


class Forecast(NamedTuple):
    """Say whether a request can be done, and in a line what it would do or why not."""

    is_possible: bool
    text: str


def request_from_answers(offer: Offer, answers: Sequence[str]) -> Request:
    """Build an offer's request from the answers. Refuse an empty answer, unless its question allows one."""
    for question, answer in zip(offer.questions, answers, strict=True):
        if not answer.strip() and not question.may_be_empty:
            raise Invalid(tr("An answer is needed."))
    return offer.request(*answers)


def forecast(workspace: Workspace, request: Callable[[], Request]) -> Forecast:
    """Plan the request that `request()` builds, and sum it up in a line. An error becomes that line."""
    try:
        plan = workspace.forecast(request())
    except VaultError as error:
        return Forecast(False, str(error))
    if any(edit.group != "links" for edit in plan.edits):
        summary = ", ".join(edit_counts(plan))
    elif plan.keeps_links and plan.needs_every_edit:
        summary = tr("{count:,} link follows|{count:,} links follow", count=len(plan.edits))
    else:
        summary = tr("{count:,} edit|{count:,} edits", count=len(plan.edits))
    if changed := {edit.path for edit in plan.edits}:
        summary += tr(", in {count:,} file|, in {count:,} files", count=len(changed))
    return Forecast(True, " · ".join([summary, *plan.warnings[:1]]))


def note_offers(workspace: Workspace, path: str | None) -> list[Offer]:
    """List the refactorings that start from this file."""
    if path is None or not live_vault(workspace).model.has(path):
        return []
    form = FormContext(live_vault(workspace).model, path)
    return _with_title(path, (offer for kind in _in_menu_order() if kind.has_subject() for offer in kind.forms(form)))


def set_offers(workspace: Workspace, paths: tuple[str, ...]) -> list[Offer]:
    """List the refactorings that can act on these files together."""
    form = FormContext(live_vault(workspace).model, None, marked=paths)
    return _with_title(
        describe_files(*paths), (offer for kind in _in_menu_order() if kind.takes_where() for offer in kind.forms(form))
    )


def vault_offers(workspace: Workspace, *, with_subjects: bool = False) -> list[Offer]:
    """List the refactorings of the whole vault. `with_subjects` adds those of one file, which then ask for it."""
    form = FormContext(live_vault(workspace).model, None)
    offers: list[Offer] = []
    for kind in _in_menu_order():
        if not kind.has_subject():
            offers += _with_title(tr("In the whole vault"), kind.forms(form))
        elif with_subjects:
            offers += kind.forms(form)
    return offers


def _with_title(subject: str, offers: Iterable[Offer]) -> list[Offer]:
    """Give each offer `subject` as its dialogs' title, unless it has its own."""
    return [msgspec.structs.replace(offer, about=offer.about or subject) for offer in offers]


def _in_menu_order() -> list[type[Refactoring]]:
    """List the refactorings' classes in the order of the Tools menu."""
    return sorted(refactoring_types(), key=lambda kind: kind.menu_rank)


def move_offer(workspace: Workspace) -> Offer:
    """Return the offer to rename or move, which first asks for the file."""
    return next(offer for offer in vault_offers(workspace, with_subjects=True) if offer.verb == "move")


def all_files(workspace: Workspace) -> list[Option]:
    """List every file as an option to pick."""
    return file_options(live_vault(workspace).model)


def new_name_offer(request: Request) -> Offer | None:
    """Offer to correct the new name in a request under review. Return None if it has no such field."""
    if not isinstance(request, Refactoring):
        return None
    name = next((field.name for field in request.declared_fields() if isinstance(field.input, NewName)), None)
    if name is None:
        return None

    def renamed(new_name: str) -> Request:
        """Copy the request with this as its new name."""
        return msgspec.structs.replace(request, **{name: new_name})

    return Offer("move", "", renamed, [new_name_question(lambda: getattr(request, name))], about=request.title())


def option_offers(request: Request) -> list[Offer]:
    """Offer to change each option of a request under review."""
    if not isinstance(request, Refactoring):
        return []
    return _with_title(request.title(), request.option_offers())
