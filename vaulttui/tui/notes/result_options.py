"""Ask how the results in Notes are shown: their order, their columns, and saved searches."""

import msgspec

from vaulttui import Arrangement, Offer, Option, Question, SaveSearch, VaultError
from vaulttui.common.translation import tr
from vaulttui.tui.base.vault_app import BaseVaultApp
from vaulttui.tui.dialogs.prompts import choose, review_offer
from vaulttui.tui.notes.find import FindPane
from vaulttui.tui.notes.results import column_label
from vaulttui.views.notes.search_results import columns_for, key_counts, save_search_request, saved_searches


async def _column_options(app: BaseVaultApp, find: FindPane) -> list[Option]:
    """List the columns on offer: the date, the size, and each property that the results have."""
    keys = await app.session.call(key_counts, app.session.workspace, find.found)
    own = [Option(column, column_label(column)) for column in ("modified", "size")]
    return own + [
        Option(f".{key}", key, tr("{count:,} note|{count:,} notes", count=count)) for key, count in keys.most_common()
    ]


async def choose_order(app: BaseVaultApp, find: FindPane) -> None:
    """Ask which column to sort by. Choosing the present one reverses the order."""
    now = find.arrangement
    options = [Option(column, column_label(column)) for column in ("", "name")] + await _column_options(app, find)
    options = [each._replace(note=tr("reverse it")) if each.value == now.sort else each for each in options]
    column = await choose(app, tr("Sort by"), options)
    if column is not None:
        find.arrangement = Arrangement(now.columns, column, reverse=column == now.sort and not now.reverse)
        find.rearrange()


async def choose_columns(app: BaseVaultApp, find: FindPane) -> None:
    """Ask which column to show or hide."""
    shown = columns_for(find.typed, Arrangement(find.arrangement.columns))
    options = {each.value: each for each in await _column_options(app, find)}
    options |= {each: Option(each, column_label(each), tr("hide it")) for each in shown}
    column = await choose(app, tr("Show or hide a column"), list(options.values()))
    if column is not None:
        columns = [each for each in shown if each != column] if column in shown else [*shown, column]
        find.arrangement = msgspec.structs.replace(find.arrangement, columns=tuple(columns))
        find.rearrange()


async def choose_search(app: BaseVaultApp, find: FindPane) -> None:
    """Offer to open a saved search, to save this one, or to forget one."""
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
            lambda name: save_search_request(workspace, name, query, arrangement),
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
