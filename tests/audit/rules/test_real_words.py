"""Spelling alone mends a slip, and never turns one real word into another."""

import unicodedata

import pytest

from tests.audit.rules.test_suggestions import advice, of_rule
from tests.vaults import write_files
from vaulttui.workspace.reader import live_vault
from vaulttui.workspace.workspace import Workspace

LOOK_ALIKES = [
    *(("medication", "meditation"), ("casual", "causal"), ("dessert", "desert"), ("trial", "trail")),
    *(("compliment", "complement"), ("contact", "contract"), ("planet", "plane"), ("painter", "painting")),
    *(("Communism", "community"), ("self-worth", "self-love"), ("daily medication", "daily meditation")),
    *(("Nachteil", "Nachtteil"), ("компания", "кампания"), ("poisson", "poison")),
]
SLIPS = [
    *(("meditaton", "meditation"), ("meditatoin", "meditation"), ("medditation", "meditation")),
    *(("seperation", "separation"), ("mediration", "meditation"), ("Kiln shedule", "Kiln schedule")),
    *(("Tide tabel", "Tide table"), ("расписане", "расписание")),
]


def suggested(make_vault, files, code="E4"):
    return [place for place, _, _ in advice(Workspace(make_vault(files)), code)]


@pytest.mark.parametrize(("written", "other"), LOOK_ALIKES)
def test_a_word_of_the_prose_is_not_taken_for_another(make_vault, written, other):
    files = {f"{other}.md": "", "Log.md": f"[[{written}]]", "Essay.md": f"On _{written.upper()}_, briefly."}
    assert suggested(make_vault, files) == []


@pytest.mark.parametrize(
    ("written", "other"),
    [
        *(("Communism", "community"), ("universe", "university"), ("organic", "organism"), ("intern", "internal")),
        ("History of communism", "History of community"),
    ],
)
def test_another_ending_makes_another_word_with_no_prose_to_say_so(make_vault, written, other):
    assert suggested(make_vault, {f"{other}.md": "", "Log.md": f"[[{written}]]"}) == []


@pytest.mark.parametrize(("written", "other"), [("medication", "meditation"), ("trial", "trail"), ("diary", "dairy")])
def test_notes_that_agree_on_a_word_are_believed(make_vault, written, other):
    assert suggested(make_vault, {f"{other}.md": "", "Log.md": f"[[{written}]]", "b.md": f"[[{written}]]"}) == []


@pytest.mark.parametrize("notes", [1, 12])
@pytest.mark.parametrize(("written", "meant"), SLIPS)
def test_a_slip_is_mended_however_many_links_repeat_it(make_vault, written, meant, notes):
    text = f'---\nup: "[[{written}]]"\n---\n[[{written}]], [{written}](<{written}.md>) and `[[{written}]]`.'
    files = {f"{number}.md": text for number in range(1, notes)} | {f"{meant}.md": "", "Log.md": text}
    assert suggested(make_vault, files) == [f"{meant}.md"]


def test_a_repeated_slip_in_a_short_word_is_mended_if_the_prose_spells_it_right(make_vault):
    files = {"Glaze.md": "", "Log.md": "[[Glzae]]", "b.md": "[[Glzae]]", "c.md": "Stir the glaze."}
    assert suggested(make_vault, files) == ["Glaze.md"]


def test_one_slip_in_the_prose_does_not_outweigh_many_right_spellings(make_vault):
    files = {f"{number}.md": "A schedule." for number in range(20)}
    assert suggested(make_vault, files | {"Schedule.md": "", "Log.md": "[[shedule]], a shedule"}) == ["Schedule.md"]


@pytest.mark.parametrize(
    "files",
    [
        {"Cafés list.md": ""},
        {"a.md": unicodedata.normalize("NFD", "\ufeffCafés\r\n")},
        {"a.md": "“cafés”—"},
        {"a.md": "[[Log|cafés]]"},
    ],
)
def test_a_name_or_the_text_of_a_link_is_prose_too(make_vault, files):
    assert suggested(make_vault, {"Cages.md": "", "Log.md": "[[cafés]]"} | files) == []


@pytest.mark.parametrize(
    ("written", "meant", "is_misspelling"),
    [
        *(("glaze test", "glaze tests", False), ("glasses", "glass", False), ("pottery", "potteries", False)),
        *(
            ("slow test", "slow testing", False),
            ("glzae test", "glaze test", True),
            ("Resume", "Résumé", True),
            ("test glaze", "glaze test", False),
        ),
    ],
)
def test_a_plural_is_the_same_word_and_no_misspelling(make_vault, written, meant, is_misspelling):
    workspace = Workspace(make_vault({f"{meant}.md": "A test of pottery and glasses.", "Log.md": f"[[{written}]]"}))
    (suggestion,) = live_vault(workspace).audit.rules["E4"].suggestions(*of_rule(workspace, "E4"))
    assert (suggestion.path, suggestion.is_misspelling) == (f"{meant}.md", is_misspelling)


def test_other_evidence_still_counts_for_a_real_word(make_vault):
    files = {"meditation.md": "## Posture\n", "Log.md": "[[medication#Posture]] is no medication."}
    assert advice(Workspace(make_vault(files))) == [("meditation.md", "anchor", False)]


@pytest.mark.parametrize(
    ("code", "files"),
    [
        ("E4", {"Meditation.md": "", "Log.md": "[[Medication]]"}),
        ("V2", {"Health.md": "## Meditation\n", "Log.md": "[[Health#Medication]]"}),
        ("V13", {"Meditation/a.md": "", "Log.md": '```dataview\nLIST FROM "Medication"\n```\n'}),
    ],
)
def test_suggestions_follow_the_prose_as_it_changes(make_vault, code, files):
    root = make_vault(files | {"Essay.md": ""})
    workspace = Workspace(root)
    for text, count in (("", 1), ("Take the medication.", 0), ("Take a walk.", 1)):
        write_files(root, {"Essay.md": text})
        workspace.refresh(["Essay.md"])
        assert len(advice(workspace, code)) == count


@pytest.mark.parametrize(
    ("link", "is_unwritten"),
    [("[[medication]]", True), ("[[Raku]]", True), ("[[meditaton]]", False), ("[[meditation!]]", False)],
)
def test_a_real_word_is_a_note_not_written_yet(make_vault, link, is_unwritten):
    workspace = Workspace(make_vault({"meditation.md": "No medication.", "Log.md": link}))
    assert live_vault(workspace).audit.rules["E4"].is_unwritten(*of_rule(workspace, "E4")) == is_unwritten
