import json
import subprocess
import sys
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.schemas import SCHEMA_VAULT
from tests.vaults import read_files
from vaulttui.profiles.schema.write import WriteNote, violations
from vaulttui.requests.codec import decode_request, encode_request
from vaulttui.syntax.yaml.frontmatter import read_properties
from vaulttui.workspace.workspace import Workspace

REQUEST = {
    "artifact_body": "\r\nSee [[rye]], [[Spelt|it]], [[spelt#a]], [[oat]], [[knead]] and `[[code]]`.\r\n\r\n",
    "target_type": "note",
    "target_domain": "baking",
    "slug": "oat",
    "tags": ["grain"],
    "log_op": "ingest",
    "log_details": "oats",
    "index_entry": False,
}
INDEXED = {"index_entry": True, "index_section": "Notes", "index_entry_text": "[[oat]]"}
PAIR = {
    "target_type": "source",
    "frontmatter_extra": {"source_type": "talk", "url": "", "author": "", "accessed": "2025-01-01", "path": ""},
    "companion_source_path": "Raw/oat.md",
    "companion_body": "About it.",
}


@pytest.fixture
def root(make_vault):
    return make_vault(SCHEMA_VAULT)


@pytest.fixture
def write(root, run):
    """Gives the exit code, the report, and the text of each file that changed."""

    def call(*flags, **fields):
        before = read_files(root)
        result = run(root, "write", "-", "--json", *flags, stdin=json.dumps(REQUEST | fields))
        changed = {path: data.decode() for path, data in read_files(root).items() if before.get(path) != data}
        return result.exit_code, json.loads(result.stdout), changed

    return call


def test_a_note_lands_with_its_log_line_and_bullet_and_is_undone_as_one(root, write, run):
    before, today = read_files(root), date.today()
    extra = {"summary": "a: b", "last_verified": "", "confidence": "low", "aliases": ["x, y"]}
    code, report, changed = write(
        **INDEXED, frontmatter_extra=extra, tags=["b", "", "a", "b"], known_skill_refs=["Knead"]
    )
    assert changed == {
        "Notes/oat.md": f"---\ntype: note\ndomain: baking\nstatus: active\ncreated: {today}\nconfidence: low\n"
        'last_verified: ""\naliases: ["x, y"]\nsummary: "a: b"\ntags: [b, a]\n---\n\n'
        f"{REQUEST['artifact_body'].strip()}\n",
        "log.md": f"{SCHEMA_VAULT['log.md']}{today} ingest oats\n",
        "index.md": SCHEMA_VAULT["index.md"].replace("- [[rye]]", "- [[oat]]\n- [[rye]]"),
    }
    assert (code, report["status"], report["wrote"], report["errors"]) == (0, "success", "Notes/oat.md", [])
    assert (report["unresolved"], report["skill_refs"]) == (["Spelt"], ["knead"])
    assert report["warnings"] == ["Repeated tags were dropped: b."]
    assert run(root, "undo", report["operationId"], "--yes").exit_code == 0
    assert read_files(root) == before


def test_flags_and_the_text_report(root, run):
    words = "--type recipe --domain bees --slug cake --folder Recipes/ --tag honey --log-op fix --log-details x"
    more = "--set serves=4 --set course=main --set status=tested --set oven= --body-file -"
    result = run(root, "write", *words.split(), *more.split(), stdin="\ufeffBake.")
    labels = [line.split(":")[0] for line in result.stdout.splitlines()]
    assert (labels[:3], labels[-1]) == (["INTEGRITY REPORT", "Wrote", "Wrote (companion)"], "Status")
    assert read_files(root)["Recipes/cake.md"].endswith(b'oven: ""\nserves: 4\ntags: [honey]\n---\n\nBake.\n')


def test_a_source_pair(write):
    code, report, changed = write(**PAIR)
    assert (code, report["wrote"], report["companion"], report["warnings"]) == (0, "Raw/oat.md", "Notes/oat.md", [])
    assert changed["Notes/oat.md"] == (
        f"---\ntype: source\ndomain: baking\nstatus: active\ncreated: {date.today()}\naccessed: {date.today()}\n"
        'author: ""\npath: Raw/oat.md\nsource_type: talk\nurl: ""\ntags: [source, grain]\n---\n\nAbout it.\n'
    )
    code, report, changed = write(**PAIR, overwrite_policy="overwrite", allow_partial=True)
    assert (code, changed) == (3, {})
    assert "never changed" in report["error"]


@pytest.mark.parametrize(
    ("fields", "found"),
    [
        ({"slug": "oat\n", "tags": ["Oat", "a_b"]}, ["slug pattern", "tags pattern", "tags pattern"]),
        (
            {"tags": [], "log_op": "eat", "log_details": "a\nb"},
            ["tags required", "log_op enum", "log_details one_line"],
        ),
        (
            {"tags": 3, "slugg": "a", "target_domain": "Bees"},
            ["tags shape", "slugg unknown_field", "target_domain enum"],
        ),
        ({"target_type": "poem", "index_entry": None}, ["target_type enum", "index_entry required"]),
        ({"index_entry": True}, ["index_entry_text required", "index_section required"]),
        ({"artifact_body": "---\na: 1\n---\nx"}, ["artifact_body no_frontmatter"]),
        ({"overwrite_policy": "merge", "artifact_body": " \n"}, ["artifact_body required", "overwrite_policy enum"]),
        (
            {"target_type": "recipe"},
            ["course required", "serves required", "status required", "target_folder required"],
        ),
        (
            {
                "frontmatter_extra": {
                    "created": "2025/01/02",
                    "last_verified": "2025-02-30",
                    "url": "",
                    "type": "source",
                }
            },
            ["created date", "last_verified date", "url unknown_field", "type own_field"],
        ),
        ({"frontmatter_extra": {"confidence": "", "status": ["active"]}}, ["confidence enum", "status enum"]),
        (PAIR | {"companion_body": ""}, ["companion_body required"]),
        (PAIR | {"target_folder": "Notes"}, ["target_folder folder"]),
        ({"target_folder": "Raw"}, ["target_folder raw"]),
        ({"target_folder": ".", "slug": "log", "overwrite_policy": "overwrite"}, ["slug reserved"]),
        *(({"target_folder": name}, ["target_folder folder"]) for name in ("New", "Raw/../_meta", "..", "/", "a\0")),
        (INDEXED | {"index_section": "Index"}, ["index_section index_place"]),
    ],
)
def test_every_violation_is_named_and_nothing_is_written(write, fields, found):
    code, report, changed = write(**fields)
    assert [f"{error['field']} {error['rule']}" for error in report["errors"]] == found
    assert (code, report["status"], changed) == (2, "failed", {})


def test_an_existing_note_in_any_letter_case(root, write):
    (root / "Notes/Oat.md").write_bytes(b"\xef\xbb\xbfold\r\nend")
    assert write()[::2] == (3, {})
    _, report, changed = write(overwrite_policy="append", artifact_body="a\nb")
    assert changed["Notes/Oat.md"] == "\ufeffold\r\nend\r\n\r\n---\r\n\r\na\r\nb\r\n"
    assert "appended" in report["warnings"][0]
    _, report, changed = write(overwrite_policy="overwrite", artifact_body="new")
    assert changed["Notes/Oat.md"].endswith("tags: [grain]\n---\n\nnew\n")
    assert "overwritten" in report["warnings"][0]


def test_allow_partial_skips_a_taken_companion_and_a_missing_heading(write):
    fields = PAIR | INDEXED | {"slug": "rye", "index_section": "Nowhere", "companion_source_path": "Raw/rye.md"}
    assert write(**fields)[::2] == (2, {})
    code, report, changed = write(**fields, allow_partial=True)
    assert (code, report["status"], report["companion"], report["indexed"]) == (6, "partial", None, None)
    assert sorted(changed) == ["Raw/rye.md", "log.md"]
    assert [warning.partition(":")[0] for warning in report["warnings"]] == ["Skipped", "Skipped", "index.md"]
    assert report["warnings"][-1].endswith("links to rye, and will lead to Raw/rye.md.")


def test_settings_give_default_folders(root, write):
    (root / ".vaulttui.toml").write_text('[write.folders]\nnote = "Recipes/"\n')
    assert write()[1]["wrote"] == "Recipes/oat.md"


@pytest.mark.parametrize("name", ["CLAUDE.md", "_meta/frontmatter-schema.md"])
def test_a_vault_without_its_rules_is_refused(root, write, name):
    (root / name).unlink()
    code, report, changed = write()
    assert (code, changed) == (3, {})
    assert f"has no {name}." in report["error"]


@pytest.mark.parametrize("text", ["", "[]", "{", b'{"slug": "\xff"}'])
def test_a_request_that_is_not_a_json_object(root, run, text):
    result = run(root, "write", "-", stdin=text)
    assert (result.exit_code, result.stdout.splitlines()[-1]) == (2, "Status: failed")


def test_the_request_may_name_the_vault(root, run, tmp_path):
    request = json.dumps(REQUEST | {"vault_path": str(root)})
    assert run(tmp_path, "write", "-", stdin=request).exit_code == 3
    assert run(None, "write", "-", stdin=request).exit_code == 0
    assert (root / "Notes/oat.md").exists()


def test_a_preview_and_a_proposal_write_no_note(root, write, run):
    code, preview, changed = write("--preview")
    assert (code, preview["status"], changed) == (0, "preview", {})
    assert "+++ b/Notes/oat.md" in preview["diff"]
    assert write("--approve", preview["approvedPlanSha256"], log_details="other")[::2] == (3, {})
    code, proposal, changed = write("--propose")
    assert (code, changed) == (0, {})
    assert Workspace(root).proposals.approve(proposal["id"]).ok
    assert (root / "Notes/oat.md").exists()


def test_a_stored_request_keeps_its_day(root):
    assert encode_request(WriteNote())["today"] == str(date.today())
    request = decode_request(encode_request(WriteNote(**REQUEST, today="2020-02-02")))
    assert violations(request, root) == []
    assert all(b"2020-02-02" in change.after for change in Workspace(root).plan(request).changes)


@given(st.text() | st.lists(st.text(max_size=5) | st.booleans() | st.none(), max_size=3))
def test_a_value_reads_back_as_given(root, value):
    [note, _] = Workspace(root).plan(WriteNote(**REQUEST, frontmatter_extra={"summary": value})).changes
    assert read_properties(note.after)["summary"] == value


def test_schema_prints_what_was_understood(root, run):
    assert "  course  required  starter | main | pudding\n" in run(root, "schema").stdout
    reply = json.loads(run(root, "schema", "--json").stdout)
    assert reply["domains"] == ["baking", "bees"]
    assert [field["name"] for field in reply["fields"]["recipe"]][-3:] == ["serves", "course", "oven"]


def test_each_field_is_a_flag_of_its_own_name(root, run):
    flags = (
        "--artifact-body Oats. --target-type note --target-domain baking --target-folder Notes --slug oat --tags a,b"
        ' --frontmatter-extra {"confidence":"low"} --log-op fix --log-details oats --index-entry --index-section Notes'
        " --index-entry-text [[oat]] --known-skill-refs knead"
    )
    assert run(None, "write", *flags.split(), "--vault-path", root).exit_code == 0
    files = read_files(root)
    assert files["Notes/oat.md"].endswith(b"confidence: low\ntags: [a, b]\n---\n\nOats.\n")
    assert b"- [[oat]]\n" in files["index.md"]


def test_notes_written_at_the_same_time_all_land(root, tmp_path):
    (tmp_path / "request.json").write_text(json.dumps(REQUEST))
    command = [sys.executable, "-m", "vaulttui", "write", tmp_path / "request.json", "--vault", root]
    writers = [subprocess.Popen([*command, "--slug", name, "--log-details", name]) for name in "abcd"]
    assert [writer.wait() for writer in writers] == [0] * 4
    assert sorted(line[-1] for line in (root / "log.md").read_text().splitlines()[3:]) == list("abcd")
