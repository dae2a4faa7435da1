import json

import pytest

from tests.mcp.test_server import connected
from vaulttui import Move, Workspace
from vaulttui.mcp.paging import MAX_REPLY_CHARACTERS, Pager

pytestmark = pytest.mark.slow

COUNT = 600
VAULT = {f"folder {at}/Loaf.md": f"Bake {at} with [[Rye]], not `[[Rye]]`.\n" for at in range(COUNT)} | {"Rye.md": "x"}
APPENDS = [{"op": "append", "path": f"folder {at}/Loaf.md", "content": "x"} for at in range(COUNT)]


def is_short(reply):
    return len(json.dumps(reply, ensure_ascii=False)) <= MAX_REPLY_CHARACTERS


async def restored(call, reply):
    """The whole reply, got as its notice says. Each part is short."""
    assert is_short(reply)
    notice = reply.pop("truncated")
    waiting = list(notice["fields"])
    while waiting:
        cut = waiting.pop(0)
        *steps, last = (int(step) if step.isdigit() else step for step in cut["field"].split("/"))
        holder = reply
        for step in steps:
            holder = holder[step]
        offset = cut["next_offset"]
        while offset is not None:
            more = await call("read_more", reply_id=notice["reply_id"], field=cut["field"], offset=offset)
            assert is_short(more)
            holder[last] += more["part"]
            waiting += more.get("truncated", {"fields": []})["fields"]
            offset = more["next_offset"]
        assert len(holder[last]) == cut["total"]
    return reply


@pytest.mark.parametrize(
    ("tool", "arguments", "words"),
    [
        ("move", {"old": "Rye", "new": "Roggen"}, "move Rye Roggen"),
        ("delete", {"paths": ["Rye"]}, "delete Rye"),
        ("write_bundle", {"steps": APPENDS}, "bundle -"),
        ("write_bundle", {"steps": [{"op": "delete", "path": "Rye.md", "confirm": True}]}, "bundle -"),
        ("move", {"old": "Loaf", "new": "Bun"}, "move Loaf Bun"),  # An error, with every candidate.
    ],
)
async def test_the_pages_of_a_preview_add_up_to_the_commands(make_vault, run, tool, arguments, words):
    root = make_vault(VAULT)
    whole = json.loads(run(root, *words.split(), "--preview", "--json", stdin=json.dumps(arguments)).stdout)
    async with connected(root) as call:
        assert await restored(call, await call(tool, **arguments, preview=True)) == whole


async def test_a_proposal_its_result_and_a_direct_write_are_paged(make_vault, run):
    root = make_vault(VAULT | {f"{'long ' * 20}{at}.md": "[[Rye]]" for at in range(200)})
    async with connected(root) as call:
        proposal = await restored(call, await call("move", old="Rye", new="Roggen"))
        assert len(proposal["changes"]) == COUNT + 200
        proposal = await call("write_bundle", steps=APPENDS)
        run(root, "approve", proposal["id"])
        status = await restored(call, await call("proposal_status", id=proposal["id"]))
        assert len(status["result"]["steps"]) == COUNT
    async with connected(root, allow_writes=True) as call:
        assert len((await restored(call, await call("write_bundle", steps=APPENDS)))["steps"]) == COUNT


async def test_the_waiting_proposals_are_paged(make_vault):
    workspace = Workspace(make_vault({"Rye.md": ""}))
    ids = [workspace.propose(Move("Rye", f"{'Rye ' * 50}{at}"), "a script").id for at in range(50)]
    async with connected(workspace.root) as call:
        assert [each["id"] for each in (await restored(call, await call("proposal_status")))["proposals"]] == ids


async def test_a_page_that_was_asked_for_keeps_its_size_and_what_is_in_it_is_capped(make_vault):
    async with connected(make_vault(VAULT | {"Index.md": "[[Rye]]\n" * 9000})) as call:
        assert len((await call("read_note", path="Index"))["content"]) == 72_000
        assert len((await call("audit", limit=500))["findings"]) == 500
        links = await restored(call, await call("backlinks", path="Rye", limit=2))
        assert (len(links["backlinks"][0]["lines"]), links["next_offset"]) == (9000, 2)


async def test_a_search_says_when_there_is_more(make_vault):
    async with connected(make_vault({f"{at}.md": "bake" for at in range(4)})) as call:
        first = await call("search", query="bake", limit=2)
        second = await call("search", query="bake", limit=2, offset=first["next_offset"])
    assert sorted(hit["path"] for hit in first["results"] + second["results"]) == [f"{at}.md" for at in range(4)]
    assert second["next_offset"] is None


async def test_any_field_is_covered():
    def whole():
        return {"new": {"rows": [{"cells": list(range(3000)), "text": '"' * 30_000}] * 3}, "ok": True}

    async def call(tool, **arguments):
        return json.loads(json.dumps(pager.capped(pager.more(**arguments), "part")))

    pager = Pager()
    assert await restored(call, json.loads(json.dumps(pager.capped(whole())))) == whole()
    assert pager.capped({"short": [1, 2]}) == {"short": [1, 2]}


async def test_asking_for_what_is_not_there_is_an_error(make_vault):
    async with connected(make_vault(VAULT)) as call:
        reply_id = (await call("move", old="Rye", new="Roggen", preview=True))["truncated"]["reply_id"]
        assert (await call("read_more", reply_id="re-0", field="diff"))["kind"] == "not_found"
        for field in ("", "dif", "preview", "edits/x", "edits/9999"):
            assert (await call("read_more", reply_id=reply_id, field=field))["kind"] == "invalid"
        assert (await call("read_more", reply_id=reply_id, field="edits", offset=9999))["next_offset"] is None


async def test_a_page_of_one_propertys_values_is_not_cut(make_vault):
    root = make_vault({f"{at}.md": f"---\nglaze: {'ash ' * 20}{at}\n---\n" for at in range(COUNT)})
    async with connected(root) as call:
        reply = await call("properties", key="glaze", limit=500)
    assert (len(reply["values"]), reply["next_offset"]) == (500, 500)
