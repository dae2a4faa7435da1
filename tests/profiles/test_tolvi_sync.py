import json
import re
import shlex
import subprocess
import sys
from datetime import date, datetime
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.repository import BAKERY, META, decision, git, init_repository, pattern
from tests.vaults import read_files, write_files
from vaulttui.profiles.tolvi import documents as tolvi
from vaulttui.profiles.tolvi.sync import Sync, SyncBatch, SyncRefused
from vaulttui.profiles.tolvi.text import block_titles
from vaulttui.requests.codec import decode_request, encode_request
from vaulttui.syntax.yaml.frontmatter import read_properties
from vaulttui.workspace.workspace import Workspace

TODAY = date.today().isoformat()
NOON = datetime(2025, 6, 1, 12, 5)
STARTER = "decisions/2025-03-05-keep-a-starter.md"


@pytest.fixture
def bakery(make_vault):
    return make_vault(BAKERY)


def planned(root, request):
    return {change.path: change.after.decode() for change in Workspace(root).plan(request).changes}


def changed(root):
    return {path: data.decode() for path, data in read_files(root).items() if data.decode() != BAKERY.get(path)}


def test_skeletons(bakery):
    assert planned(bakery, Sync("decision", "Mill our\nown {rye}", time=NOON)) == {
        "decisions/2025-06-01-mill-our-own-rye.md": "---\ntags: [decision]\ndate: 2025-06-01\nrepo: bakery\n"
        "status: active\n---\n\n# Mill our own {rye}\n\n**Date:** 2025-06-01\n**Repo:** bakery\n\n"
        "## Why\n\n## How\n\n## Outcome\n"
    }
    assert planned(bakery, Sync("session", "반죽", status="draft", time=NOON)) == {
        "sessions/2025-06-01.md": "---\ntags: [session]\ndate: 2025-06-01\nstatus: draft\n---\n\n"
        "## [12:05] Session — 반죽\n\n**Tickets:** none\n\n### What happened\n\n### Files touched\n\n### Left open\n"
    }


@pytest.mark.parametrize(
    ("before", "added"),
    [
        ("\ufeff---\r\ntags: [ session ] # x\r\n---\r\nOld ", "\r\n\r\n## [12:05] Session — New\r\n\r\nText\r\n"),
        ("Old\n", "\n## [12:05] Session — New\n\nText\n"),
        ("Old\n\n", "## [12:05] Session — New\n\nText\n"),
    ],
)
def test_a_second_session_is_appended(make_vault, before, added):
    root = make_vault(META | {"sessions/2025-06-01.md": before})
    assert planned(root, Sync("session", "New", "Text\n", time=NOON)) == {"sessions/2025-06-01.md": before + added}


def test_a_body_may_bring_its_own_heading(bakery):
    (text,) = planned(bakery, Sync("session", "Unused", "## [07:00] Session — Mine\n")).values()
    assert block_titles(text.encode()) == ["Mine"]


def test_whatever_is_written_is_valid(bakery):
    @given(st.sampled_from(list(tolvi.FOLDERS)), st.text(), st.text(), st.text())
    def check(doc_type, title, body, extra):
        ((path, text),) = planned(bakery, Sync(doc_type, title + " a", body, properties={"x-a": [extra]})).items()
        properties = read_properties(text.encode())
        assert tolvi.name_fits(path) and text.endswith(body) and properties["x-a"] == [extra]
        assert tolvi.missing(path, properties) == tolvi.violations(path, properties) == []

    check()


def test_a_stored_request_keeps_its_time(bakery):
    for request in (Sync("session", "A", "b"), SyncBatch({"session": {"title": "A", "body": "b"}})):
        assert decode_request(json.loads(json.dumps(encode_request(request)))) == request
        assert "time" in encode_request(request)


def test_supersession_is_one_operation(bakery, run):
    result = run(
        bakery, "sync", "decision", "Buy", "levain", "--body", "-", "--supersedes", "keep-a-starter", stdin="x"
    )
    assert result.stdout == f"Superseded {STARTER}\nWrote decisions/{TODAY}-buy-levain.md\n"
    assert changed(bakery) == {
        STARTER: BAKERY[STARTER].replace("status: active\n", "status: superseded\nsuperseded_by: buy-levain\n"),
        f"decisions/{TODAY}-buy-levain.md": f"---\ntags: [decision]\ndate: {TODAY}\nrepo: bakery\nstatus: active\n"
        "supersedes: keep-a-starter\n---\n\nx",
    }
    assert len(Workspace(bakery).history.list()) == 1
    again = run(bakery, "sync", "decision", "Third", "--no-edit", "--supersedes", "keep-a-starter")
    assert again.exit_code == 3 and "already superseded by buy-levain" in again.stderr


def test_an_example_is_added_to_a_pattern(bakery, run):
    result = run(bakery, "sync", "pattern", "Cold proof", "--append", "--body", "Rye too.\n", "--print-path")
    assert result.output == f"{bakery / 'patterns/cold-proof.md'}\n"
    assert changed(bakery) == {"patterns/cold-proof.md": BAKERY["patterns/cold-proof.md"] + "\nRye too.\n"}


@pytest.mark.parametrize(
    ("words", "exit_code", "said"),
    [
        ("pattern Cold proof", 3, "--append"),
        ("decision Keep a starter", 3, STARTER),
        ("decision Cold proof", 3, "patterns/cold-proof.md"),
        ("pattern Warm --append", 2, "no pattern"),
        ("decision 가마", 2, "--slug"),
        ("decision", 2, "needs a title"),
        ("decision A --slug ../x", 2, "not a slug"),
        ("decision A --slug use--gas", 2, "not a slug"),
        ("pattern A --slug use--gas", 2, "not a slug"),
        ("decision A --status superseded", 2, "needs `superseded_by`"),
        ("decision A --supersedes keep-starter", 2, "did you mean keep-a-starter"),
        ("decision A --supersedes a", 2, "no decision"),
        ("session A --supersedes deck-oven", 2, "supersedes"),
        ("decision A --status done", 2, "in-progress"),
        ("note A", 2, "decision, session, pattern"),
        ("session A --batch -", 2, "--batch"),
    ],
)
def test_refusals(bakery, run, words, exit_code, said):
    result = run(bakery, "sync", *words.split(), "--body", "x")
    assert (result.exit_code, changed(bakery)) == (exit_code, {}) and said in result.stderr


def test_a_batch(bakery):
    work = {
        "session": {"title": "Rye", "body": "Tried it."},
        "decisions": [
            {"title": "Add rye", "body": "", "tags": ["grain", ""], "ticket": "#7"},
            {"title": "More rye", "body": "", "supersedes": "add-rye"},
        ],
        "patterns": [{"title": "Cold proof", "body": "Rye too.\n"}, {"title": "Scald", "body": "Hot.\n"}],
    }
    files = planned(bakery, SyncBatch(work, NOON))
    assert files["sessions/2025-06-01.md"].endswith(
        "Session — Rye\n\nTried it.\n\nSee also: [[add-rye]], [[more-rye]], [[cold-proof]], [[scald]]\n"
    )
    first = read_properties(files["decisions/2025-06-01-add-rye.md"].encode())
    assert (first["tags"], first["ticket"], first["superseded_by"]) == (["decision", "grain"], "#7", "more-rye")
    assert files["patterns/cold-proof.md"] == BAKERY["patterns/cold-proof.md"] + "\nRye too.\n" and len(files) == 5


def test_a_batch_may_supersede_its_own_superseded_decision(bakery):
    decisions = [{"title": "A", "body": "", "status": "superseded"}, {"title": "B", "body": "", "supersedes": "a"}]
    assert (
        "superseded_by: b\n" in planned(bakery, SyncBatch({"decisions": decisions}, NOON))["decisions/2025-06-01-a.md"]
    )


def test_a_ticket_is_text(bakery):
    with pytest.raises(SyncRefused, match="`ticket` must be text"):
        planned(bakery, Sync("decision", "A", "", properties={"ticket": 1234}))
    (text,) = planned(bakery, Sync("decision", "A", "", properties={"ticket": "1234"})).values()
    assert read_properties(text.encode())["ticket"] == "1234"


def test_a_doubled_hyphen_that_is_there_already_still_works(make_vault):
    meta = {name: text.replace("bakery", "my--bakery") for name, text in META.items()}
    root = make_vault(meta | decision("2025-01-01", "use--gas") | pattern("low--heat", ""))
    files = planned(root, Sync("decision", "Wood", "", supersedes="use--gas", time=NOON))
    assert "superseded_by: wood\n" in files["decisions/2025-01-01-use--gas.md"]
    assert "repo: my--bakery\n" in files["decisions/2025-06-01-wood.md"]
    assert list(planned(root, Sync("pattern", "", "More.", "low--heat", append=True))) == ["patterns/low--heat.md"]


def test_every_fault_of_a_batch_is_named(bakery):
    decisions = [
        {"title": "Fine", "body": "", "x-deep": json.loads("[" * 99 + "]" * 99)},
        {"title": "Fine", "body": 5, "status": "done", "mood": 1},
        {"title": "가마", "supersedes": "nothing"},
        "text",
    ]
    with pytest.raises(SyncRefused) as refusal:
        planned(bakery, SyncBatch({"sesion": {}, "decisions": decisions, "patterns": {}}))
    assert {fault.field for fault in refusal.value.faults} == {
        *("sesion", "patterns", "decisions[0].x-deep", "decisions[3]"),
        *(f"decisions[1].{field}" for field in ("slug", "body", "status", "mood")),
        *(f"decisions[2].{field}" for field in ("slug", "body", "supersedes")),
    }


@pytest.mark.parametrize(
    "text",
    ["{", "[]", "{}", "[" * 100_000, '{"session": {"title": "\\ud800", "body": ""}}'],
    ids=lambda text: text[:12],
)
def test_a_batch_that_is_no_request(bakery, run, text):
    assert (run(bakery, "sync", "--batch", "-", stdin=text).exit_code, changed(bakery)) == (2, {})


def test_preview_and_propose_write_no_note(bakery, run):
    assert "+## [" in run(bakery, "sync", "session", "A", "--no-edit", "--preview").stdout
    proposal = run(bakery, "sync", "session", "A", "--no-edit", "--propose").stdout.strip()
    assert changed(bakery) == {} and Workspace(bakery).proposals.get(proposal).state == "waiting"


def test_sessions_recorded_at_the_same_time_all_land(bakery):
    command = [sys.executable, "-m", "vaulttui", "sync", "session", "--body", "x", "--vault", bakery]
    writers = [subprocess.Popen([*command, title]) for title in "ABCD"]
    assert [writer.wait() for writer in writers] == [0] * 4
    assert sorted(block_titles((bakery / f"sessions/{TODAY}.md").read_bytes())) == list("ABCD")


@pytest.fixture
def editor(monkeypatch):
    """editor("text + 'x'") is an editor, with arguments, that saves the value of that expression."""

    def use(expression, then=""):
        script = f"import sys, pathlib; file = pathlib.Path(sys.argv[1]); text = file.read_text('utf-8'); file.write_text({expression}, 'utf-8'); {then}"  # noqa: E501
        monkeypatch.setenv("VISUAL", shlex.join([sys.executable, "-c", script]))

    return use


def test_the_editor_may_change_body_and_properties(bakery, run, editor):
    editor("text.replace('[decision]', '[decision, oven]') + 'Hot.'")
    assert "draft" not in run(bakery, "sync", "decision", "Stone").stderr
    (text,) = changed(bakery).values()
    assert "tags: [decision, oven]\n" in text and "---\n\n# Stone\n" in text and text.endswith("## Outcome\nHot.")
    for title in "AB":
        run(bakery, "sync", "session", title)
    assert block_titles((bakery / f"sessions/{TODAY}.md").read_bytes()) == ["A", "B"]


@pytest.mark.parametrize(
    ("change", "then"),
    [("text.replace('active', 'done')", ""), ("text.replace('active', '[')", ""), ("text", "sys.exit(1)")],
)
def test_a_draft_that_cannot_be_saved_is_kept(bakery, run, editor, change, then):
    editor(change + " + 'Precious.'", then)
    result = run(bakery, "sync", "pattern", "Fold")
    assert result.exit_code and changed(bakery) == {}
    assert Path(re.search("kept in (.*)", result.stderr)[1]).read_text().endswith("Precious.")


def test_with_no_editor_and_no_terminal_it_asks_for_a_body(bakery, run, monkeypatch):
    for name in ("VISUAL", "EDITOR"):
        monkeypatch.delenv(name, raising=False)
    result = run(bakery, "sync", "pattern", "Fold")
    assert result.exit_code == 2 and "--body" in result.stderr


@pytest.mark.parametrize(
    ("origin", "flags", "name"),
    [
        (None, [], "my-bakery"),
        ("git@example.invalid:Shop/Bread_Tools.git", [], "bread-tools"),
        ("https://example.invalid/shop/oven/", [], "oven"),
        ("https://example.invalid/shop/oven", ["--workspace", "mill"], "mill"),
    ],
)
def test_init(tmp_path, run, monkeypatch, origin, flags, name):
    project = write_files(tmp_path / "My Bakery", {})
    monkeypatch.chdir(project)
    if origin:
        git(init_repository(project), "remote", "add", "origin", origin)
    assert run(None, "init", *flags).exit_code == 0
    meta = {"workspace": name, "embedding_model": "nomic-embed-text", "schema_version": 1}
    assert read_files(project / "vault") == {".vault-meta.json": json.dumps(meta, indent=2).encode() + b"\n"}
    assert all((project / "vault" / folder).is_dir() for folder in tolvi.FOLDERS.values())
    assert run(None, "init").exit_code == 3
    assert run(None, "sync", "decision", "First", "--no-edit").exit_code == 0


def test_init_with_no_usable_name_makes_nothing(tmp_path, run, monkeypatch):
    monkeypatch.chdir(write_files(tmp_path / "빵집", {}))
    result = run(None, "init")
    assert result.exit_code == 2 and "--workspace" in result.stderr and not list(Path.cwd().iterdir())
