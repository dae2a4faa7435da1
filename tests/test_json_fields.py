"""A JSON field is a promise. One that is added here is added on purpose, and none is ever taken away."""

import ast
import json
from pathlib import Path

import pytest

import vaulttui
from tests.mcp.test_server import connected
from vaulttui.audit.finding import Detail
from vaulttui.audit.rule import rule_types
from vaulttui.audit.rules.links._missing_target import MissingFile
from vaulttui.demo import make_demo

OF_EVERY_FINDING = "id code error_type severity priority path line column detail auto_fix_eligible"
# For each rule, the fields of each kind of finding that it has.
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
    "V4": ["field reason allowed", "field value allowed"],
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


def kinds_of(base):
    for kind in base.__subclasses__():
        yield kind
        yield from kinds_of(kind)


@pytest.mark.parametrize("code", rule_types())
def test_each_rule_declares_the_fields_that_it_has_promised(code):
    module = rule_types()[code].__module__
    declared = {" ".join(kind.in_json) for kind in kinds_of(Detail) if kind.__module__ == module}
    if code == "E4":  # It shares its kind of finding with V13.
        declared = {" ".join(MissingFile.in_json)}
    assert declared == set(OF_EACH_RULE[code])


def test_a_report_has_those_fields_and_no_others(tmp_path, run):
    report = json.loads(run(make_demo(tmp_path / "demo"), "audit", "--json").stdout)
    assert list(report) == ["summary", "findings", "warnings"]
    assert " ".join(report["summary"]) == "profile notes clean dirty untracked accepted priorities commits"
    for finding in report["findings"]:
        assert " ".join(finding) in [f"{OF_EVERY_FINDING} {own}".strip() for own in OF_EACH_RULE[finding["code"]]]


def test_no_error_is_given_a_field_that_is_not_promised():
    """Each keyword argument of an error becomes a field of its reply."""
    files = Path(vaulttui.__file__).parent.rglob("*.py")
    nodes = [node for file in files for node in ast.walk(ast.parse(file.read_text("utf-8")))]
    classes = [node for node in nodes if isinstance(node, ast.ClassDef)]
    errors = {"VaultError"}
    for _ in range(3):
        errors |= {each.name for each in classes if errors & set(map(ast.unparse, each.bases))}

    def keywords(nodes, called):
        calls = (node for node in nodes if isinstance(node, ast.Call) and ast.unparse(node.func) in called)
        return {keyword.arg for call in calls for keyword in call.keywords}

    in_errors = [node for each in classes if each.name in errors for node in ast.walk(each)]
    given = keywords(nodes, {*errors, "type(error)"}) | keywords(in_errors, {"super().__init__"})
    assert given - {None, "hint"} == OF_ERRORS


@pytest.mark.parametrize(
    ("tool", "arguments", "own"),
    [
        ("move", {"old": "Gone", "new": "b"}, "candidates"),
        ("move", {"old": "Jar", "new": "b"}, "candidates"),
        ("move", {"old": "Kiln", "new": "Pot"}, "existing free"),
        ("move", {"old": "Kiln", "new": "a:b"}, ""),
        ("move", {}, ""),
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
