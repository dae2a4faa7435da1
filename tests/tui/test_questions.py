"""The dialogs that ask before a change."""

import pytest

from tests.driver import using
from tests.vaults import read_files
from vaulttui import Move, Workspace
from vaulttui.audit.fixes.missing_properties import FillIn
from vaulttui.common.errors import Invalid
from vaulttui.demo import make_demo
from vaulttui.views.dialogs.offers import note_offers, request_from_answers, vault_offers

pytestmark = pytest.mark.slow

LACKS_AUTHOR = {
    ".vaulttui.toml": '[audit]\nrequired = ["author", "created"]\ndisable = ["E5"]\n',
    "Kiln.md": "---\ncone: 6\n---\nHot.\n",
}


async def test_an_empty_answer_is_asked_for_again(make_vault):
    root = make_vault(LACKS_AUTHOR)
    async with using(root) as user:
        await user.press("j f enter")
        assert "An answer is needed" in user.text
        await user.press("space enter")
        assert "An answer is needed" in user.text
        await user.type("Ann")
        await user.press("enter y")
    assert "author: Ann\n" in (root / "Kiln.md").read_text()


async def test_an_empty_value_does_not_blank_a_property(make_vault):
    root = make_vault(LACKS_AUTHOR)
    before = read_files(root)
    async with using(root) as user:
        await user.press("4 t")
        await user.type("set a prop")
        await user.press("enter enter enter")
        assert "An answer is needed" in user.text
        await user.press("escape n ctrl+s y")
    assert read_files(root) == before


async def test_a_reason_for_rejecting_may_be_empty(make_vault):
    workspace = Workspace(make_vault(LACKS_AUTHOR))
    proposal = workspace.propose(Move("Kiln", "Forge"), "a script")
    async with using(workspace.root) as user:
        await user.press("2 r enter")
    assert workspace.proposals.get(proposal.id).state == "rejected"


@pytest.mark.parametrize("key", ["author", "created"])
@pytest.mark.parametrize("value", ["", " "])
def test_a_blank_value_is_never_filled_in_with_a_date(make_vault, key, value):
    with pytest.raises(Invalid, match=key):
        Workspace(make_vault(LACKS_AUTHOR)).plan(FillIn(("Kiln.md",), {key: value}))


@pytest.fixture
def asking_offers(tmp_path):
    """Each offer of the demo that has questions, with the file that it starts from."""
    workspace = Workspace(make_demo(tmp_path / "demo"))
    offers = [("", offer) for offer in vault_offers(workspace, with_subjects=True)]
    for finding in workspace.findings():
        started_here = workspace.fixes([finding]) + note_offers(workspace, finding.path)
        offers += [(finding.path, offer) for offer in started_here]
    return [(path, offer) for path, offer in offers if offer.questions]


def test_no_offer_takes_an_empty_answer(asking_offers):
    for _, offer in asking_offers:
        for empty, question in enumerate(offer.questions):
            if question.may_be_empty:  # As the text that takes another's place.
                continue
            answers = ["x"] * len(offer.questions)
            answers[empty] = " "
            with pytest.raises(Invalid, match="An answer is needed"):
                request_from_answers(offer, answers)


def test_every_offer_that_asks_about_a_file_names_it(asking_offers):
    assert [(path, offer.label) for path, offer in asking_offers if path not in offer.about] == []


@pytest.mark.parametrize(
    ("keys", "named"),
    [
        ("j p", "Log.md and 1 other file · Raku"),
        ("j A", "Log.md and 1 other file · Raku"),
        ("4 t", "─ Log.md ─"),
        ("4 d", "─ Log.md ─"),
        ("4 j m", "Tests.md"),  # Its path is longer than the dialog's border.
        ("2 r", "Reject: Rename Log to Diary, by a script"),
        ("2 m", "─ Rename Log to Diary ─"),
        ("2 O", "─ Rename Log to Diary ─"),
        ("s j c 2 r", "Create Raku"),
    ],
)
async def test_a_dialog_names_what_it_acts_on(make_vault, keys, named):
    root = make_vault({"Log.md": "[[Raku]]", f"{'z' * 90}/Tests.md": "[[Raku]] [[Log]]"})
    Workspace(root).propose(Move("Log", "Diary"), "a script")
    async with using(root) as user:
        await user.press(keys)
        dialog = user.app.screen.query_one(".dialog").region
        assert named in "".join(line[dialog.x : dialog.right] for line in user.lines[dialog.y : dialog.bottom])
