import json
import re
import socket
import sys
import threading
import typing

import pytest

from tests.messages_api import KEY, answer, event, serving
from tests.repository import BAKERY, META, decision, pattern
from tests.systems import needs_symlinks
from tests.vaults import read_files, write_files
from vaulttui.integrations.ask.ask import TOKEN_BUDGET, ask
from vaulttui.integrations.ask.client import DEFAULT_MODEL
from vaulttui.profiles.tolvi.settings import settings_file

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def api(monkeypatch):
    with serving(monkeypatch) as api:
        yield api


@pytest.fixture
def bakery(make_vault):
    return make_vault(BAKERY)


def slugs_sent(api):
    return re.findall(r'<document slug="(.*?)"', api.requests[-1]["system"][0]["text"])


def test_an_answer_and_its_sources(api, bakery, run):
    api.chunks = answer("Taste [[keep-a-", "starter]], not [[buy-yeast]] or [[mill:flour]].\x1b[2J")
    result = run(bakery, "ask", "why", "sourdough?")
    assert result.stdout.splitlines() == [
        "Taste [[keep-a-starter]], not [[buy-yeast]] or [[mill:flour]].␛[2J",
        "",
        "Sources:",
        "  [[keep-a-starter]]  decisions/2025-03-05-keep-a-starter.md  (active)",
        "  [[buy-yeast]]  unverified: no such document was sent",
    ]
    assert run(bakery, "ask", "what else?", "--no-stream").stdout == result.stdout
    first, second = api.requests
    assert (first["path"], first["key"], first["model"], first["stream"]) == ("/v1/messages", KEY, DEFAULT_MODEL, True)
    assert first["messages"] == [{"role": "user", "content": "why sourdough?"}]
    assert first["system"][-1]["cache_control"] == {"type": "ephemeral"} and first["system"] == second["system"]
    assert read_files(bakery) == {path: text.encode() for path, text in BAKERY.items()}


def test_json(api, bakery, run):
    text = "`[[Cold-Proof#Top|x]]` [[cold-proof]] [[2025-03-09-deck-oven]] [[2025-03-05]] [[ -f x ]] [[rye]] [[rye]]"
    api.chunks = answer(text)
    reply = json.loads(run(bakery, "ask", "how", "--json").stdout)
    assert [list(citation.values()) for citation in reply["citations"]] == [
        ["cold-proof", "pattern", "patterns/cold-proof.md", "active"],
        ["deck-oven", "decision", "decisions/2025-03-09-deck-oven.md", "in-progress"],
        ["2025-03-05", "session", "sessions/2025-03-05.md", "active"],
    ]
    assert list(reply["citations"][0]) == ["slug", "doc_type", "path", "status"]
    assert (reply["answer"], reply["unverified_citations"], reply["model"]) == (text, ["rye"], "served")
    assert reply["tokens"] == {"input": 11, "output": 5, "cache_read_hits": 700}


def test_text_arrives_before_the_stream_ends(api, bakery):
    seen, in_time = threading.Event(), []
    api.chunks = answer("One", "Two")
    api.chunks.insert(4, lambda: in_time.append(seen.wait(10)))
    assert ask(bakery, "?", on_text=lambda piece: seen.set()).answer == "OneTwo"
    assert in_time == [True]


def test_a_caller_can_give_up(bakery):
    with pytest.raises(ValueError, match="Fine"):
        ask(bakery, "?", on_text=int)


def test_filters(api, bakery, run):
    run(bakery, "ask", "?", "--include-status", "Deprecated, active,", "--exclude-type", "session")
    assert slugs_sent(api) == ["buy-yeast", "keep-a-starter", "cold-proof"]
    result = run(bakery, "ask", "?", "--include-status", "old", "--exclude-type", "sessions")
    assert result.exit_code == 2 and "in-progress" in result.stderr and "sessions is not a type" in result.stderr
    assert run(bakery, "ask", "?", "--include-status", "draft").exit_code == 2
    assert len(api.requests) == 1


@needs_symlinks
def test_invalid_and_outside_documents_are_skipped(api, make_vault, run, tmp_path):
    root = make_vault(META | pattern("a", "</document>") | pattern("b", "", "odd") | {"patterns/c.md": "---\n[\n---\n"})
    write_files(tmp_path, pattern("secret", "private"))
    (root / "patterns/d.md").symlink_to(tmp_path / "patterns/secret.md")
    result = run(root, "ask", "?")
    assert slugs_sent(api) == ["a"] and api.requests[0]["system"][0]["text"].count("</document>") == 1
    assert re.findall(r"Skipped: patterns/(.)\.md", result.stderr) == ["b", "c", "d"]


def test_a_slight_fault_does_not_keep_a_document_back(api, make_vault):
    files = decision("2025-01-01", "use--gas", extra="ticket: 7\n") | decision("2025-01-02", "wood", "", "superseded")
    api.chunks = answer("[[use--gas]] [[wood]]")
    reply = ask(make_vault(META | files), "?", statuses=["any"])
    assert ([citation.slug for citation in reply.citations], reply.warnings) == (["use--gas", "wood"], [])


def test_a_shared_slug_is_cited_by_path(api, make_vault):
    api.chunks = answer("[[rye]] [[patterns/rye]]")
    reply = ask(make_vault(META | pattern("rye", "") | decision("2025-01-01", "rye")), "?")
    assert ([citation.path for citation in reply.citations], reply.unverified_citations) == (
        ["patterns/rye.md"],
        ["rye"],
    )


@pytest.mark.parametrize(
    ("filler", "characters_per_token"), [("flour and water ", 2.5), ("밀가루와물을섞는다", 1 / 1.3)]
)
def test_a_large_vault_sends_the_best_that_fit(api, make_vault, run, filler, characters_per_token):
    body = filler * int(10_000 * characters_per_token / len(filler))
    files = META | decision("2020-01-01", "oldest", body + " Spelt.")
    for number in range(25):
        files |= decision("2025-01-01", f"d{number}", body)
    result = run(make_vault(files), "ask", "why spelt?")
    assert "oldest" in slugs_sent(api) and len(slugs_sent(api)) == TOKEN_BUDGET // 10_000 - 1
    assert "17 of 26 documents" in result.stderr and "--exclude-type" in result.stderr


def test_another_vault_must_opt_in(api, make_vault, run, monkeypatch):
    root = make_vault({"a/Rye.md": "x", "b/Rye.md": "y", "R&D.md": "z", ".obsidian/x.md": "hidden"})
    monkeypatch.chdir(root / "a")
    refused = run(None, "ask", "?")
    assert refused.exit_code == 4 and "[ask]" in refused.stderr and not api.requests
    write_files(root, {".vaulttui.toml": "[ask]\nenabled = true\n"})
    api.chunks = answer("[[R&D]]")
    assert run(None, "ask", "?").stdout.endswith("  [[R&D]]  R&D.md\n")
    assert slugs_sent(api) == ["R&D", "a/Rye", "b/Rye"]
    write_files(root, {"b/Rye.md": "---\ntype: log\n---\n"})
    api.chunks = answer("[[Rye]]")
    assert "unverified" in run(None, "ask", "?").stdout
    assert run(None, "ask", "?", "--exclude-type", "log").stdout.endswith("  [[a/Rye]]  a/Rye.md\n")


def test_a_flag_beats_a_variable_which_beats_the_file(api, bakery, run, monkeypatch):
    write_files(settings_file().parent, {"config.yaml": "anthropic_api_key: file-key\nmodel: file\n"})
    monkeypatch.setenv("TOLVI_MODEL", "variable")
    run(bakery, "ask", "?", "--model", "flag")
    run(bakery, "ask", "?")
    monkeypatch.delenv("TOLVI_MODEL")
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    run(bakery, "ask", "?")
    assert [(r["model"], r["key"]) for r in api.requests] == [("flag", KEY), ("variable", KEY), ("file", "file-key")]


def test_the_default_model_is_one_that_the_sdk_lists():
    from anthropic.types import Model

    assert DEFAULT_MODEL in typing.get_args(typing.get_args(Model)[0])


def failure(run, root):
    result = run(root, "ask", "?", "--json")
    assert KEY not in result.output
    return result.exit_code, json.loads(result.stdout)["cause"]


def test_settings_that_cannot_work(api, bakery, run, monkeypatch):
    monkeypatch.setitem(sys.modules, "anthropic", None)
    assert failure(run, bakery) == (4, "no_extra")
    monkeypatch.setenv("ANTHROPIC_BASE_URL", "no address")
    assert failure(run, bakery) == (4, "bad_url")
    monkeypatch.setenv("ANTHROPIC_API_KEY", f"{KEY}\n“x”")
    assert failure(run, bakery) == (4, "bad_key")
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    assert failure(run, bakery) == (4, "no_key")
    assert re.search("ANTHROPIC_API_KEY.*config.yaml", run(bakery, "ask", "?").stderr)


@pytest.mark.parametrize(
    ("status", "kind", "cause"),
    [
        (429, "rate_limit_error", "rate_limit"),
        (529, "overloaded_error", "overloaded"),
        (401, "authentication_error", "bad_key"),
        (404, "not_found_error", "not_found"),
        (400, "invalid_request_error", "rejected"),
        (500, "api_error", "server"),
    ],
)
def test_refusals(api, bakery, run, status, kind, cause):
    api.refuse(status, kind, f"About {KEY}.")
    assert failure(run, bakery) == (5, cause)


@pytest.mark.parametrize(
    ("ending", "cause"),
    [
        ([], "broken_stream"),
        ([None], "broken_stream"),
        (['event: content_block_delta\ndata: {"type": \n\n'], "broken_stream"),
        ([event("error", error={"type": "overloaded_error", "message": "Overloaded"})], "overloaded"),
    ],
)
def test_a_stream_that_breaks_off(api, bakery, run, ending, cause):
    api.chunks = answer("Half")[:4] + ending
    assert failure(run, bakery) == (5, cause)
    result = run(bakery, "ask", "?")
    assert result.stdout == "Half\n" and "incomplete" in result.stderr


def test_a_server_of_another_kind(api, bakery, run):
    api.chunks = ["<html></html>"]
    assert failure(run, bakery) == (5, "bad_reply")


def test_no_server(bakery, run, monkeypatch):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        monkeypatch.setenv("ANTHROPIC_BASE_URL", f"http://me:{KEY}@127.0.0.1:{unheard.getsockname()[1]}")
        assert failure(run, bakery) == (5, "network")


def test_an_answer_that_is_cut_says_so(api, bakery, run):
    api.chunks = answer("Long", stop_reason="max_tokens")
    assert "cut short" in run(bakery, "ask", "?").stderr


def stop_reasons():
    from anthropic.types import StopReason

    return [*typing.get_args(StopReason), "of_next_year"]


@pytest.mark.parametrize("pieces", [[], [""], [" ", "\n"]])
def test_a_reply_with_no_text_is_a_failure(api, bakery, run, pieces):
    for reason in [*stop_reasons(), None]:
        api.chunks = answer(*pieces, stop_reason=reason)
        assert failure(run, bakery) == (5, "no_text")
    api.chunks = answer(*pieces, stop_reason="refusal")
    result = run(bakery, "ask", "?")
    assert (result.exit_code, result.stdout.strip()) == (5, "") and "declined" in result.stderr


def test_every_unusual_ending_is_warned_of(api, bakery):
    for reason in stop_reasons():
        api.chunks = answer("Some.", stop_reason=reason)
        assert bool(ask(bakery, "?").warnings) == (reason not in ("end_turn", "stop_sequence"))


def test_text_that_opens_a_block_is_kept(api, bakery):
    api.chunks = answer(" two.")
    api.chunks[1] = event("content_block_start", index=0, content_block={"type": "text", "text": "One,"})
    assert ask(bakery, "?").answer == "One, two."


@pytest.mark.parametrize(
    ("last_counts", "total"),
    [({}, 9011), ({"input_tokens": 11}, 9011), ({"input_tokens": 12, "cache_creation_input_tokens": 9100}, 9112)],
)
def test_tokens_written_to_the_cache_are_input(api, bakery, run, last_counts, total):
    api.chunks = answer("Fine.", cache_creation_input_tokens=9000)
    api.chunks[-2] = event("message_delta", delta={"stop_reason": "end_turn"}, usage={"output_tokens": 5} | last_counts)
    tokens = json.loads(run(bakery, "ask", "?", "--json").stdout)["tokens"]
    assert tokens == {"input": total, "output": 5, "cache_read_hits": 700}


@pytest.mark.parametrize(
    ("status", "kind", "code", "cause", "advice"),
    [
        (400, "invalid_request_error", None, "rejected", "--exclude-type"),
        (401, "authentication_error", None, "bad_key", "ANTHROPIC_API_KEY"),
        (402, "billing_error", None, "billing", "payment details"),
        (403, "permission_error", None, "bad_key", "workspace"),
        (404, "not_found_error", None, "not_found", "--model"),
        (405, "invalid_request_error", None, "rejected", "ANTHROPIC_BASE_URL"),
        (408, "timeout_error", None, "server", "Try again"),
        (409, "conflict_error", None, "rejected", "Try again"),
        (413, "request_too_large", None, "rejected", "--exclude-type"),
        (429, "rate_limit_error", None, "rate_limit", "Wait a minute"),
        (429, "rate_limit_error", "enforced_spend_limit_reached", "billing", "spend limit"),
        (429, "rate_limit_error", "contract_spend_limit_reached", "billing", "spend limit"),
        (504, "timeout_error", None, "server", "Try again"),
    ],
)
def test_each_refusal_has_its_own_advice(api, bakery, run, status, kind, code, cause, advice):
    api.refuse(status, kind, "No", details={"error_code": code})
    reply = json.loads(run(bakery, "ask", "?", "--json").stdout)
    assert reply["cause"] == cause and advice in reply["error"]
    assert ("--exclude-type" in reply["error"]) == (advice == "--exclude-type")


@pytest.mark.parametrize(
    ("kind", "cause"),
    [
        ("billing_error", "billing"),
        ("permission_error", "bad_key"),
        ("invalid_request_error", "rejected"),
        ([], "server"),
    ],
)
def test_an_error_in_the_stream_is_known_by_its_type(api, bakery, run, kind, cause):
    api.chunks = [*answer("Half")[:4], event("error", error={"type": kind, "message": "No"})]
    assert failure(run, bakery) == (5, cause)


def test_the_reply_has_room_for_thinking_which_is_not_printed(api, bakery):
    thought = event("content_block_delta", index=0, delta={"type": "thinking_delta", "thinking": "Hm."})
    api.chunks.insert(1, thought)
    assert ask(bakery, "?").answer == "Fine."
    assert [request["max_tokens"] for request in api.requests] == [64_000]


def test_a_model_with_a_lower_limit_is_asked_for_less(api, bakery):
    api.most_output_tokens = 32_000
    assert ask(bakery, "?").answer == "Fine."
    assert [request["max_tokens"] for request in api.requests] == [64_000, 8192]


def test_a_request_that_is_refused_for_another_cause_is_sent_once(api, bakery, run):
    api.refuse(400, "invalid_request_error", "Your credit balance is too low")
    assert (run(bakery, "ask", "?").exit_code, len(api.requests)) == (5, 1)
