"""One `apply` plans again and decides what is drift, whoever calls it."""

import pytest

import vaulttui
from tests.vaults import read_files
from vaulttui import BundleCall, Invalid, Move, NoVault, PlanDrift, Refactoring, RenameTag, Workspace

NOTES = {"Kiln.md": "#clay\n", "Pot.md": "[[Kiln]]\n"}
WAYS = {
    "a plan": lambda vault, plan, proposal: vault.apply(plan),
    "a seal": lambda vault, plan, proposal: vault.apply(plan.request, seal=plan.seal),
    "a proposal": lambda vault, plan, proposal: vault.proposals.approve(proposal.id),
    "a reviewed proposal": lambda vault, plan, proposal: vault.proposals.approve(proposal.id, reviewed=plan),
}
MEANWHILE = {
    "a new link": lambda root: (root / "Jar.md").write_text("[[Kiln]]"),
    "an edited referrer": lambda root: (root / "Pot.md").write_text("more [[Kiln]]"),
    "the note is gone": lambda root: (root / "Kiln.md").unlink(),
    "the name is taken": lambda root: (root / "Forge.md").write_text("mine"),
}


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("meanwhile", MEANWHILE)
def test_a_change_since_the_approval_is_drift(make_vault, way, meanwhile):
    vault = Workspace(make_vault(NOTES))
    plan, proposal = vault.plan(Move("Kiln", "Forge")), vault.propose(Move("Kiln", "Forge"), "a test")
    MEANWHILE[meanwhile](vault.root)
    before = read_files(vault.root)
    with pytest.raises(PlanDrift):
        WAYS[way](vault, plan, proposal)
    assert read_files(vault.root) == before


@pytest.mark.parametrize("way", WAYS)
def test_a_change_elsewhere_is_no_drift(make_vault, way):
    vault = Workspace(make_vault(NOTES))
    plan, proposal = vault.plan(Move("Kiln", "Forge")), vault.propose(Move("Kiln", "Forge"), "a test")
    (vault.root / "Jar.md").write_text("a jar")
    assert WAYS[way](vault, plan, proposal).verified
    assert read_files(vault.root) == {"Forge.md": b"#clay\n", "Pot.md": b"[[Forge]]\n", "Jar.md": b"a jar"}


def test_a_wrong_request_with_a_seal_is_refused_as_wrong(make_vault):
    with pytest.raises(Invalid):
        Workspace(make_vault(NOTES)).apply(RenameTag("clay", "no spaces"), seal="0" * 64)


def test_a_vault_that_is_gone_is_no_drift(make_vault):
    vault = Workspace(make_vault(NOTES))
    plan = vault.plan(Move("Kiln", "Forge"))
    vault.root.rename(vault.root.with_name("elsewhere"))
    with pytest.raises(NoVault):
        vault.apply(plan)


def test_a_request_that_loses_a_race_is_planned_on_the_winners_bytes(make_vault):
    vault = Workspace(make_vault({"Log.md": "one\n"}))
    rivals = [b"one\nrival\n"]

    def write_first(plan):
        if rivals:
            (vault.root / "Log.md").write_bytes(rivals.pop())

    request = BundleCall.parse({"steps": [{"op": "append", "path": "Log.md", "content": "mine\n"}]}, vault.root).request
    assert vault.apply(request, on_planned=write_first).ok
    assert read_files(vault.root) == {"Log.md": b"one\nrival\nmine\n"}


def test_a_finished_operations_plan_cannot_be_applied(make_vault):
    vault = Workspace(make_vault(NOTES))
    done = vault.apply(Move("Kiln", "Forge"))
    with pytest.raises(Invalid):
        vault.apply(vault.history.plan(done.operation_id))


def test_an_update_tells_our_files_from_those_that_another_wrote_meanwhile(make_vault):
    with Workspace(make_vault(NOTES)) as vault:
        vault.findings()
        first, second = [], []
        vault.subscribe(first.append)
        unsubscribe = vault.subscribe(second.append)
        vault.apply(Move("Kiln", "Forge"), on_planned=lambda plan: (vault.root / "Jar.md").write_text("theirs"))
        (update,) = (each for each in first if each.paths)
        assert (set(update.paths), update.outside_paths) == ({"Kiln.md", "Forge.md", "Pot.md", "Jar.md"}, {"Jar.md"})
        assert update in second

        unsubscribe()
        (vault.root / "Pot.md").write_text("theirs too")
        vault.refresh()
        assert any("Pot.md" in each.outside_paths for each in first)
        assert not any("Pot.md" in each.outside_paths for each in second)


def test_a_subscriber_that_fails_does_not_silence_the_others(make_vault):
    with Workspace(make_vault(NOTES)) as vault:
        vault.findings()
        seen = []
        vault.subscribe(lambda update: 1 / 0)
        vault.subscribe(seen.append)
        (vault.root / "Jar.md").write_text("new")
        vault.refresh()
        assert any("Jar.md" in update.paths for update in seen)


def test_a_notes_properties_are_the_callers_own(make_vault):
    vault = Workspace(make_vault({"a.md": "---\ntags: [x]\n---\n[[b]] `[[c]]`", "b.md": "[[a]]"}))
    note = vault.note("A")
    assert (note.path, [link.path for link in note.links], note.backlinks) == ("a.md", ["b.md"], ["b.md"])
    note.properties["tags"].append("y")
    assert vault.note("a").properties == {"tags": ["x"]}


def test_every_name_and_every_refactoring_is_exported():
    exported = [getattr(vaulttui, name) for name in vaulttui.__all__]
    assert Refactoring in exported
    assert [kind for kind in vaulttui.refactoring_types() if getattr(vaulttui, kind.__name__) is not kind] == []
