"""A JSON field is a promise. One that is added here is added on purpose, and none is ever taken away."""

import json

import pytest

from tests.audit.rules.test_examples import OF_EVERY_FINDING
from tests.mcp.test_server import connected
from tests.messages_api import answer, serving
from tests.repository import BAKERY
from tests.vaults import write_files
from vaulttui.audit.rule import rule_type
from vaulttui.common.errors import ErrorFields
from vaulttui.demo import make_demo

# For each released rule, the fields of each kind of finding that it has. A new rule's examples pin its own.
OF_EACH_RULE = {
    "E1": [""],
    "E2": ["missing inferable inferred_tags"],
    "E3": ["suggested_name"],
    "E4": ["target"],
    "E5": ["candidates"],
    "E6": ["days"],
    "E7": ["days"],
    "E8": ["references_in access_count", "references_in"],
    "E9": ["a b a_files b_files kind"],
    "E10": ["type expected_folder"],
    "E11": ["folders expected_folder"],
    "E12": ["days"],
    "V1": ["reason"],
    "V2": ["target subpath note file"],
    "V3": ["target fitting winner"],
    "V4": ["field reason allowed", "field reason allowed other other_field other_value", "field value allowed"],
    "V5": [""],
    "V6": ["original", ""],
    "V7": ["part name suggested_name", "other"],
    "V8": [""],
    "V9": ["original"],
    "V10": ["reason"],
    "V11": ["field expected found"],
    "V12": ["kind field variants"],
    "V13": ["target language"],
    "V14": ["reason"],
}
OF_ERRORS = {
    "candidates",
    "cause",
    "clashes",
    "column",
    "errors",
    "existing",
    "failedStep",
    "free",
    "operationId",
    "paths",
    "stop_reason",
}


@pytest.mark.parametrize("code", OF_EACH_RULE)
def test_a_released_rules_examples_show_every_kind_of_finding_that_it_promised(code):
    """`test_examples.py` holds each example's fields to what an audit of it prints."""
    assert {example.json_fields for example in rule_type(code).examples} == set(OF_EACH_RULE[code])


def test_a_report_has_those_fields_and_no_others(tmp_path, run):
    report = json.loads(run(make_demo(tmp_path / "demo"), "audit", "--json").stdout)
    assert list(report) == ["summary", "findings", "warnings"]
    assert " ".join(report["summary"]) == "profile notes clean dirty untracked accepted priorities commits"
    for finding in report["findings"]:
        examples = rule_type(finding["code"]).examples
        assert " ".join(finding) in [f"{OF_EVERY_FINDING} {example.json_fields}".strip() for example in examples]


def test_no_error_can_be_given_a_field_that_is_not_promised():
    """The type checker refuses any other keyword argument of an error. The tests below see each in a reply."""
    assert ErrorFields.__optional_keys__ == OF_ERRORS


def own_fields(result):
    """The fields of a command's refusal, beside those that every refusal has."""
    ok, kind, error, *own = json.loads(result.stdout)
    assert (ok, kind, error) == ("ok", "kind", "error")
    return " ".join(own)


def test_the_fields_of_an_undo_that_clashes(make_vault, run):
    root = make_vault({"Kiln.md": "hot\n"})
    assert run(root, "replace", "hot", "warm", "--yes").exit_code == 0
    write_files(root, {"Kiln.md": "cold\n"})
    assert own_fields(run(root, "undo", "--yes", "--json")) == "paths clashes"


def test_the_fields_of_a_change_that_waits_for_a_recovery(tmp_path, run):
    assert own_fields(run(make_demo(tmp_path / "demo"), "move", "Celadon", "Green", "--yes", "--json")) == "operationId"


def test_the_fields_of_a_question_that_gets_no_text(make_vault, run, monkeypatch):
    with serving(monkeypatch) as api:
        api.chunks = answer()
        assert own_fields(run(make_vault(BAKERY), "ask", "?", "--json")) == "cause stop_reason"


async def test_the_fields_of_a_batch_with_faults(make_vault):
    async with connected(make_vault(BAKERY)) as call:
        assert " ".join(await call("sync", type="decision", title="Rye", supersedes="gone")) == "ok kind error errors"


@pytest.mark.parametrize(
    ("tool", "arguments", "own"),
    [
        ("move", {"old": "Gone", "new": "b"}, "candidates"),
        ("move", {"old": "Jar", "new": "b"}, "candidates"),
        ("move", {"old": "Kiln", "new": "Pot"}, "existing free"),
        ("move", {"old": "Kiln", "new": "a:b"}, ""),
        ("move", {}, ""),
        ("find", {"query": "tga:x"}, "column"),
        ("audit", {"path": "gone"}, ""),
        ("proposal_status", {"id": "pr-00000000"}, ""),
        ("write_bundle", {"steps": [{"op": "write", "path": "Pot.md", "content": "", "ifNew": True}]}, "failedStep"),
    ],
)
async def test_a_refusal_has_only_its_own_fields(make_vault, tool, arguments, own):
    async with connected(make_vault(dict.fromkeys(("Kiln.md", "Pot.md", "a/Jar.md", "b/Jar.md"), ""))) as call:
        assert " ".join(await call(tool, **arguments)) == f"ok kind error {own}".strip()


async def test_the_records_that_are_sent_whole_have_only_their_promised_fields(make_vault):
    async with connected(make_vault({"Kiln.md": "hot"})) as call:
        await call("move", old="Kiln", new="Forge")
        (proposal,) = (await call("proposal_status"))["proposals"]
        (hit,) = (await call("search", query="hot"))["results"]
    assert (
        " ".join(proposal) == "version proposalId title by proposedAt state approvedPlanSha256 files reason result id"
    )
    assert " ".join(hit) == "path line snippet marks score status all_words"
