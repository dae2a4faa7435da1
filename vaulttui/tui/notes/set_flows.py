"""From a key in Notes to its dialogs: changing the marked files, and sorting, columns and saved searches."""

import tempfile
from pathlib import Path

import msgspec

from vaulttui import Offer, Option, Question, Request, SaveSearch, VaultError
from vaulttui.common.translation import tr
from vaulttui.tui.external_editor import open_in_editor
from vaulttui.tui.keys import KEYS
from vaulttui.tui.notes.find import FindPane
from vaulttui.tui.notes.move_dialog import MoveDialog
from vaulttui.tui.notes.results import column_label
from vaulttui.tui.notes.trees import TreePane
from vaulttui.tui.prompts import choose, choose_offer, review_offer
from vaulttui.tui.review_item import Subject
from vaulttui.tui.shell import Shell
from vaulttui.views.edited_moves import as_list_to_edit, moves_by_list
from vaulttui.views.forms import note_offers, set_offers
from vaulttui.views.move_preview import move_by_pattern, patterns_for
from vaulttui.views.search_results import Arrangement, columns_for, key_counts, saved_searches, saving
from vaulttui.views.trees import merging_offer, renaming_offer


async def refactor_set(app: Shell, paths: tuple[str, ...], verb: str | None) -> None:
    """With no `verb`, every refactoring of a set is offered."""
    offers = await app.session.call(set_offers, app.session.workspace, paths)
    offers = [offer for offer in offers if verb in (None, offer.verb)]
    if not offers:
        app.refuse_typing(tr("That takes one note. {key} clears the marks.", key=app.key_for("back")))
        return
    offer = await _one_of(app, offers)
    if offer and offer.verb == "move":
        await _move(app, paths)
    elif offer:
        await review_offer(app, offer)


async def refactor_note(app: Shell, path: str | None, verb: str) -> None:
    offers = [offer for offer in await app.session.call(note_offers, app.session.workspace, path) if offer.verb == verb]
    if not offers:
        app.refuse_typing(tr("Put the cursor on a note first."))
    elif offer := await _one_of(app, offers):
        await review_offer(app, offer)


async def refactor_rows(app: Shell, tree: TreePane, verb: str) -> None:
    """A tree's rows can be renamed or merged. For the rest, their notes must be in view."""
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


async def _one_of(app: Shell, offers: list[Offer]) -> Offer | None:
    if len(offers) == 1:
        return offers[0]
    verbs = {offer.verb for offer in offers}
    _, label, _ = KEYS[verbs.pop() if len(verbs) == 1 else "tools"]
    return await choose_offer(app, tr(label), offers, offers[0].about)


async def _move(app: Shell, paths: tuple[str, ...]) -> None:
    patterns = await app.session.call(patterns_for, app.session.workspace, paths)
    answer = await app.push_screen_wait(MoveDialog(app.session, paths, patterns))
    if answer == "edit":
        request = _by_edited_list(app, paths)
    elif answer:
        request = move_by_pattern(paths, answer.new, answer.match)
    else:
        request = None
    if request:
        await app.review(Subject(request))


def _by_edited_list(app: Shell, paths: tuple[str, ...]) -> Request | None:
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


async def _column_options(app: Shell, find: FindPane) -> list[Option]:
    keys = await app.session.call(key_counts, app.session.workspace, find.found)
    own = [Option(column, column_label(column)) for column in ("modified", "size")]
    return own + [
        Option(f".{key}", key, tr("{count:,} note|{count:,} notes", count=count)) for key, count in keys.most_common()
    ]


async def choose_order(app: Shell, find: FindPane) -> None:
    now = find.arrangement
    options = [Option(column, column_label(column)) for column in ("", "name")] + await _column_options(app, find)
    options = [each._replace(note=tr("reverse it")) if each.value == now.sort else each for each in options]
    column = await choose(app, tr("Sort by"), options)
    if column is not None:
        find.arrangement = Arrangement(now.columns, column, reverse=column == now.sort and not now.reverse)
        find.rearrange()


async def choose_columns(app: Shell, find: FindPane) -> None:
    shown = columns_for(find.typed, Arrangement(find.arrangement.columns))
    options = {each.value: each for each in await _column_options(app, find)}
    options |= {each: Option(each, column_label(each), tr("hide it")) for each in shown}
    column = await choose(app, tr("Show or hide a column"), list(options.values()))
    if column is not None:
        columns = [each for each in shown if each != column] if column in shown else [*shown, column]
        find.arrangement = msgspec.structs.replace(find.arrangement, columns=tuple(columns))
        find.rearrange()


async def choose_search(app: Shell, find: FindPane) -> None:
    workspace, query, arrangement = app.session.workspace, find.typed, find.arrangement
    try:
        saved = {search.name: search for search in await app.session.call(saved_searches, workspace)}
    except VaultError as error:
        app.show_notice(error, "error")
        return
    names = [Option(search.name, search.name, search.query) for search in saved.values()]
    offers = {}
    if query.strip():
        question = Question(tr("A name for this search"), is_free=True)
        offers["save"] = Offer(
            "pick",
            tr("Save this search…"),
            lambda name: saving(workspace, name, query, arrangement),
            [question],
            about=query,
        )
    if saved:
        question = Question(tr("Forget which?"), names.copy)
        offers["forget"] = Offer(
            "pick", tr("Forget a search…"), lambda name: SaveSearch(saved[name], forget=True), [question]
        )
    if not offers:
        app.show_notice(
            tr("No search is saved yet. Type one, and press {key} to save it.", key=app.key_for("searches"))
        )
        return
    options = [each._replace(value=f"open {each.value}") for each in names]
    options += [Option(action, offer.label) for action, offer in offers.items()]
    chosen = await choose(app, tr("Searches"), options)
    if chosen in offers:
        await review_offer(app, offers[chosen], returns=True)
    elif chosen:
        search = saved[chosen.removeprefix("open ")]
        find.arrangement = Arrangement(search.columns, search.sort, search.reverse)
        find.search_for(search.query)
