from hypothesis import given
from hypothesis import strategies as st

from vaulttui.audit.finding import Finding
from vaulttui.audit.rule import rule_types
from vaulttui.audit.rules.files.v8_empty_note import Blank
from vaulttui.requests.offers import Option
from vaulttui.vault.config.accepted_findings import Accepted
from vaulttui.views.dialogs.option_filter import OptionFinder
from vaulttui.views.findings.tree import GroupedFindings, TriageView

FINDINGS = [
    Finding(rule_types()[code].info, path, Blank(), key=cause, cause=cause)
    for code in ("E4", "V2", "E5")
    for path in "abc"
    for cause in ("", "x", "y")
]


def everything(grouped):
    opened = set()
    for _ in range(2):
        opened |= {row.key for row in grouped.rows(opened)}
    return [(row.key, row.count) for row in grouped.rows(opened)], +grouped.left, grouped.accepted_count


@given(st.lists(st.sets(st.sampled_from(range(len(FINDINGS))))), st.booleans(), st.sampled_from(["", "e4", "a p0"]))
def test_a_board_that_follows_changes_equals_a_fresh_one(states, by_file, words):
    accepted, view, present = Accepted(targets=frozenset({"y"})), TriageView(words, by_file), set()
    grouped = GroupedFindings([], accepted, view)
    for state in states:
        grouped.change([FINDINGS[at] for at in present - state], [FINDINGS[at] for at in state - present])
        present = state
        assert everything(grouped) == everything(GroupedFindings([FINDINGS[at] for at in state], accepted, view))


def test_the_finder_puts_a_whole_name_first_and_forgives_a_slip():
    finder = OptionFinder([Option(name, name) for name in ("Old kiln", "Kiln schedule", "Kiln", "Glaze")])
    assert [option.label for option in finder.find("KILN")] == ["Kiln", "Kiln schedule", "Old kiln"]
    assert finder.find("galze")[0].label == "Glaze"
