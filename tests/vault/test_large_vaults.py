"""What keeps a large vault's memory down: a cache in parts, shared values, and JSON printed piecemeal."""

import json

import pytest

from vaulttui import Workspace
from vaulttui.cli import output
from vaulttui.vault.model import Freshness, Model
from vaulttui.vault.scan import cache, loader
from vaulttui.workspace.reader import live_vault

PADDING = "Clay. " * 60
NOTES = {
    f"{number}.md": f"---\nkinds: [pot, 1, true, 1.0]\n---\n{PADDING}\n# Part\n[[Kiln#Door]] #tag{number} ^id"
    for number in range(9)
}


def loaded(root, **options):
    model = Model(root)
    model.load(**options)
    model.save()
    return model


@pytest.fixture
def root(make_vault, monkeypatch):
    monkeypatch.setattr(cache, "_PART", 2)
    return make_vault(NOTES)


@pytest.mark.parametrize("use_cache", [False, True])
def test_shared_values_leave_the_documents_as_they_were(root, monkeypatch, use_cache):
    apart = loaded(root)
    for module in (cache, loader):
        monkeypatch.setattr(module, "WORTH_INTERNING", 0)
    shared = loaded(root, use_cache=use_cache)
    assert repr(shared.entries_now()) == repr(apart.entries_now())
    links = [shared.document(path).references[0] for path in NOTES]
    assert len({(id(link.target), id(link.start)) for link in links}) == 1


def test_a_cache_that_is_cut_short_anywhere_is_not_used(root):
    loaded(root)
    assert loaded(root).freshness == Freshness(clean=9)
    file = cache.cache_folder(root) / "notes"
    whole = file.read_bytes()
    for length in range(len(whole)):
        file.write_bytes(whole[:length])
        assert cache.load_cache(root) == (0, {})


def test_a_result_in_parts_comes_back_whole(root, monkeypatch):
    monkeypatch.setattr("vaulttui.audit.cached_result.is_settled", lambda stamp, seen: True)
    first = Workspace(root).report(reuse_result=True)
    again = Workspace(root)
    assert again.report(reuse_result=True).json()["findings"] == first.json()["findings"]
    assert len(first.findings) >= 9
    assert not live_vault(again).is_loaded


@pytest.mark.parametrize("count", range(6))
def test_long_json_is_the_same_text_as_short(monkeypatch, capsys, count):
    monkeypatch.setattr(output, "_ITEMS_AT_A_TIME", 2)
    items = [{"path": f"가\x7f{number}"} for number in range(count)]
    output.print_long_json({"summary": {"notes": 1}, "findings": iter(items), "warnings": []})
    piecemeal = capsys.readouterr().out
    output.print_json({"summary": {"notes": 1}, "findings": items, "warnings": []})
    assert piecemeal == capsys.readouterr().out
    assert json.loads(piecemeal)["findings"] == items
