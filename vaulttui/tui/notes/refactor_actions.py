"""Start a refactoring from a key in Notes: on one note, on the marked files, or on the rows of a tree."""

import tempfile
from pathlib import Path

from vaulttui import Offer, Request, VaultError
from vaulttui.common.translation import tr
from vaulttui.tui.base.vault_app import BaseVaultApp
from vaulttui.tui.dialogs.prompts import choose_offer, review_offer
from vaulttui.tui.external_editor import open_in_editor
from vaulttui.tui.keyboard.keys import KEYS
from vaulttui.tui.notes.move_dialog import MoveDialog
from vaulttui.tui.notes.trees import TreePane
from vaulttui.tui.state.review_item import ReviewItem
from vaulttui.views.dialogs.edited_moves import as_list_to_edit, moves_by_list
from vaulttui.views.dialogs.move_preview import move_by_pattern, patterns_for
from vaulttui.views.dialogs.offers import note_offers, set_offers
from vaulttui.views.notes.trees import merging_offer, renaming_offer


async def refactor_set(app: BaseVaultApp, paths: tuple[str, ...], verb: str | None) -> None:
    """Start the refactoring for a key id such as "move" on several files. With None, offer all that take a set."""
    offers = await app.session.call(set_offers, app.session.workspace, paths)
    offers = [offer for offer in offers if verb in (None, offer.verb)]
    if not offers:
        app.refuse_typing(tr("That takes one note. {key} clears the marks.", key=app.key_for("back")))
        return
    offer = await _choose_one(app, offers)
    if offer and offer.verb == "move":
        await _move(app, paths)
    elif offer:
        await review_offer(app, offer)


async def refactor_note(app: BaseVaultApp, path: str | None, verb: str) -> None:
    """Start the refactoring for a key id, such as "move" or "delete", on one note."""
    offers = [offer for offer in await app.session.call(note_offers, app.session.workspace, path) if offer.verb == verb]
    if not offers:
        app.refuse_typing(tr("Put the cursor on a note first."))
    elif offer := await _choose_one(app, offers):
        await review_offer(app, offer)


async def refactor_rows(app: BaseVaultApp, tree: TreePane, verb: str) -> None:
    """Rename or merge the chosen folders, tags or properties. Refuse any other key, since it acts on files."""
    workspace, chosen = app.session.workspace, tree.chosen()
    if not chosen or verb not in ("move", "merge"):
        app.refuse_typing(tr("That acts on files. {key} lists this row's.", key=app.key_for("open")))
        return
    try:
        if verb == "move":
            offer = await app.session.call(renaming_offer, workspace, chosen)
        else:
            offer = await app.session.call(merging_offer, workspace, tree.tree_name, chosen)
    except VaultError as error:
        app.refuse_typing(str(error))
        return
    await review_offer(app, offer)


async def _choose_one(app: BaseVaultApp, offers: list[Offer]) -> Offer | None:
    """Ask which refactoring to run, unless there is only one. Return None if the user backs out."""
    first, *others = offers
    if not others:
        return first
    is_one_verb = all(offer.verb == first.verb for offer in others)
    action = KEYS[first.verb if is_one_verb else "tools"]
    return await choose_offer(app, tr(action.label), offers, first.about)


async def _move(app: BaseVaultApp, paths: tuple[str, ...]) -> None:
    """Ask where the files should go, and open the move in Review."""
    patterns = await app.session.call(patterns_for, app.session.workspace, paths)
    answer = await app.push_screen_wait(MoveDialog(app.session, paths, patterns))
    if answer == "edit":
        request = _request_from_edited_list(app, paths)
    elif answer:
        request = move_by_pattern(paths, answer.new, answer.match)
    else:
        request = None
    if request:
        await app.review(ReviewItem(request))


def _request_from_edited_list(app: BaseVaultApp, paths: tuple[str, ...]) -> Request | None:
    """Let the user edit the paths in their editor, and return the moves. On an error, the list's file is kept."""
    file = None
    try:
        listed = as_list_to_edit(paths)
        with tempfile.NamedTemporaryFile(prefix="vaulttui-moves-", suffix=".txt", delete=False) as stream:
            stream.write(listed)
        file = Path(stream.name)
        open_in_editor(app, file, 1)
        edited = file.read_bytes()
        request = moves_by_list(paths, edited, {})
    except (VaultError, OSError) as error:
        kept = tr("Your list is kept in {path}", path=file) if file else ""
        app.show_notice(f"{error} {kept}", "error")
        return None
    file.unlink()
    if edited == listed:
        app.show_notice(tr("No line was changed."))
        return None
    return request
