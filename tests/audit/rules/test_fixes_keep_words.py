"""A fix for a broken link keeps the words that were read, unless they were misspelled."""

import pytest

from vaulttui import Workspace
from vaulttui.audit.fixes.relocate import Relocate
from vaulttui.requests.batch import together
from vaulttui.requests.word_choice import keeps_words, with_keep_words

NOTES = {
    "Kiln.md": "## Heat\n## Slow cooling\n^a1\n",
    "Kiln schedule.md": "x\n",
    "Glaze tests.md": "---\naliases: [tiles]\n---\n",
    "Café.md": "x\n",
    "meditation.md": "x\n",
    "pills.md": "Take the medication.\n",
    "a/Wedging table.md": "x\n",
    "b/Wedging table.md": "x\n",
    "jug.png": "x",
}


@pytest.fixture
def mended(make_vault):
    """mended(text, verb, *answers) gives the note's text after that fix of all its broken links."""

    def mend(text, verb, *answers, adjust=lambda request: request):
        workspace = Workspace(make_vault(NOTES | {"n.md": text}))
        broken = [finding for finding in workspace.findings() if finding.code in ("E4", "V2")]
        offer = next(offer for offer in workspace.fixes(broken) if offer.verb == verb)
        assert workspace.apply(workspace.plan(adjust(offer.request(*answers)))).ok
        return (workspace.root / "n.md").read_text("utf-8")

    return mend


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("[[Kiln shedule]]", "[[Kiln schedule]]"),
        ("[[Kiln shedule|when]]", "[[Kiln schedule|when]]"),
        ("[[Cafe]]", "[[Café]]"),
        ("[[glaze test]]", "[[Glaze tests|glaze test]]"),
        ("[[tiles]] ![[tiles]]", "[[Glaze tests|tiles]] ![[Glaze tests]]"),
        ("[[old/Kiln]]", "[[Kiln]]"),
        ("[[tiles]] [[kiln-schedule]]", "[[Glaze tests|tiles]] [[Kiln schedule|kiln-schedule]]"),
        ("[[Kiln#Slow coolng]]", "[[Kiln#Slow cooling]]"),
    ],
)
def test_a_suggestion(mended, before, after):
    assert mended(before, "fix") == after


@pytest.mark.parametrize(
    ("before", "answer", "after"),
    [
        ("[[oven]] [[shed/oven#Heat]]", "Kiln.md", "[[Kiln|oven]] [[Kiln#Heat|oven > Heat]]"),
        ("[[oven]] [[Klin]] [o](oven.md)", "Kiln.md", "[[Kiln|oven]] [[Kiln]] [o](Kiln.md)"),
        ("[[medication]]", "meditation.md", "[[meditation|medication]]"),
        ("[[Wedgng table]]", "a/Wedging table.md", "[[a/Wedging table|Wedging table]]"),
        ("[[bench]]", "a/Wedging table.md", "[[a/Wedging table|bench]]"),
        ("[[jug.jpg]]", "jug.png", "[[jug.png]]"),
        ("[[Kiln#Warming]] ![[Kiln#Warming]]", "Kiln.md\0Heat", "[[Kiln#Heat|Kiln > Warming]] ![[Kiln#Heat]]"),
        ("[[Kiln#Haet]] [[Kiln#Fire]]", "Kiln.md\0Heat", "[[Kiln#Heat]] [[Kiln#Heat|Kiln > Fire]]"),
        ("[[#Warming]]", "Kiln.md\0Heat", "[[Kiln#Heat|Warming]]"),
        ("[[Kiln#^gone]]", "Kiln.md\0^a1", "[[Kiln#^a1]]"),
        ("[[Kiln#^gone]]", "Kiln.md\0Heat", "[[Kiln#Heat]]"),
    ],
)
def test_a_picked_file_or_heading(mended, before, answer, after):
    assert mended(before, "pick", answer) == after


def test_a_reviewer_can_reverse_the_choice(mended):
    def reversed_choice(request):
        return with_keep_words(request, not keeps_words(request))

    assert mended("[[oven]]", "pick", "Kiln.md", adjust=reversed_choice) == "[[Kiln]]"
    assert mended("[[Klin]]", "pick", "Kiln.md", adjust=reversed_choice) == "[[Kiln|Klin]]"


def test_fixes_that_rename_files_follow_the_setting(make_vault):
    root = make_vault({".vaulttui.toml": "keep_words = true", "a b.md": "", "c d.md": "", "n.md": "[[a b]] [[c d]]"})
    workspace = Workspace(root)
    renames = together([Relocate("a b.md", name="a-b.md"), Relocate("c d.md", name="c-d.md")])
    assert workspace.apply(workspace.plan(renames)).ok
    assert (root / "n.md").read_text() == "[[a-b|a b]] [[c-d|c d]]"


def test_in_an_obsidian_vault_a_fix_drops_the_query_that_broke_the_link(make_vault):
    root = make_vault({".obsidian/app.json": "{}", "jug.png": "x", "n.md": "![j](jug.png?raw=true)"})
    workspace = Workspace(root)
    broken = [finding for finding in workspace.findings() if finding.code == "E4"]
    assert workspace.apply(workspace.plan(workspace.fixes(broken)[0].request())).ok
    assert (root / "n.md").read_text() == "![j](jug.png)"
