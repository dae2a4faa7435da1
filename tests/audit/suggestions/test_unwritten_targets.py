"""Which missing targets are merely not written yet."""

import random
from itertools import product

import pytest
from rapidfuzz.distance import OSA

from tests.audit.rules.test_suggestions import commit
from tests.repository import git, init_repository
from tests.vaults import write_files
from vaulttui import Workspace
from vaulttui.audit.suggestions.history import RenameHistory
from vaulttui.audit.suggestions.unwritten import find_unwritten_targets
from vaulttui.audit.suggestions.words import distinct_words_of, is_one_edit_apart, kinship, possible_forms, words_of
from vaulttui.workspace.reader import live_vault

NOTES = {
    "Kiln.md": "---\nAliases: [Oven, old/Furnace]\ntitle: The big one\n---\n# Anagama\n",
    "Bisque firing schedule.md": "",
    "Meditation.md": "No medication, and no café.",
    "Caffe.md": "",
    "Week 12.md": "",
    "Studio plan.canvas": "{}",
    "Templates/Daily.md": "",
    "Глазурь.md": "",
}


def unwritten(root):
    """Give the report's answer, having checked that Triage's is the same."""
    live = live_vault(Workspace(root))
    found = find_unwritten_targets(live.model, RenameHistory(live.model))
    missing = {finding.key for finding in live.audit if finding.unwritten_target}
    assert found == set(filter(live.audit.context.suggester.is_unwritten, missing))
    return found


@pytest.mark.parametrize(
    "link",
    ["[[Raku]]", "[[Raku|the method]]", "[[medication]]", "[[cafe]]", "[[Week 13]]", "[[Kiln repairs]]", "[[Daily!]]"],
)
def test_a_name_that_is_like_no_other_is_not_written_yet(make_vault, link):
    assert len(unwritten(make_vault(NOTES | {"Log.md": link}))) == 1


@pytest.mark.parametrize(
    "link",
    [
        *("[[Klin]]", "[[Kilns]]", "[[meditaton]]", "[[Bisque firnig schedule]]", "[[Глазруь]]", "[[Anagma]]"),
        *("[[oven]]", "[[Furnace]]", "[[The big one]]", "[[Anagama]]", "[[Studio plan]]", "[[Raku|Kiln]]"),
        *("[[BisqueFiring-Schedule]]", "[[Firing schedule]]", "[[Schedule, bisque firing]]", "[[Templates/Kiln]]"),
        *("![[Raku]]", "[[Raku]] [[Raku#Firing]]", "[a](Raku.md)", "[[raku.png]]", "[[Nowhere/Raku]]"),
    ],
)
def test_a_typo_another_name_or_a_link_that_needs_its_note_is_broken(make_vault, link):
    assert not unwritten(make_vault(NOTES | {"Log.md": link}))


def test_a_typo_between_two_names_is_broken(make_vault):
    assert not unwritten(make_vault({"Glazer.md": "", "Glazed.md": "", "Log.md": "[[Glazeq]]"}))


def test_a_note_that_git_knew_was_written_whether_or_not_its_rename_is_committed(make_vault):
    root = make_vault({"vault/Ash.md": "Grey.", "vault/Salt.md": "", "vault/Log.md": "[[Ash]] [[Salt]] [[Raku]]"})
    commit(init_repository(root))
    (root / "vault/Ash.md").rename(root / "vault/Cinders.md")
    (root / "vault/Salt.md").unlink()
    assert unwritten(root / "vault") == {"raku"}
    git(root, "add", "--all")
    assert unwritten(root / "vault") == {"raku"}
    commit(root)
    assert unwritten(root / "vault") == {"raku"}


def test_the_live_answer_follows_the_vault(make_vault):
    root = make_vault({"Log.md": "[[Raku]]"})
    live = live_vault(Workspace(root))
    suggester = live.audit.context.suggester
    assert suggester.is_unwritten("raku")
    write_files(root, {"Firing.md": "# Raku\n"})
    suggester.follow(live.model.update(["Firing.md"]))
    assert not suggester.is_unwritten("raku")


def test_one_edit_is_what_rapidfuzz_calls_one():
    words = ["".join(letters) for length in range(5) for letters in product("abc", repeat=length)]
    for one, other in product(words, repeat=2):
        assert is_one_edit_apart(one, other) == (OSA.distance(one, other) == 1), (one, other)


def test_names_split_all_at_once_have_the_words_that_each_has_alone():
    chance = random.Random(1)
    for _ in range(200):
        names = ["".join(chance.choices("aaBBz  -_.+#1\n\r\0é窯", k=chance.randint(0, 5))) for _ in range(3)]
        assert distinct_words_of(names) == set(map(words_of, names))


def test_no_form_of_a_word_is_passed_over():
    chance = random.Random(1)
    words = {"".join(chance.choices("abc", k=chance.randint(1, 7))) for _ in range(400)}
    for word in words:
        assert {other for other in words if kinship(word, other)} <= possible_forms({word}, words)
