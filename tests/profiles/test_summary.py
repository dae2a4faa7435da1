import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.repository import BAKERY, META, decision, session
from tests.systems import needs_symlinks
from tests.vaults import write_files
from vaulttui.profiles.tolvi.recall import CUT_NOTICE, recall
from vaulttui.profiles.tolvi.settings import RecallSettings, settings_file


def configure(text):
    write_files(settings_file().parent, {"config.yaml": text})


def test_the_summary(make_vault, run):
    assert run(make_vault(BAKERY), "recall", "--include-patterns").stdout.splitlines()[1:-1] == [
        "RECALL SUMMARY",
        "─" * 42,
        "Last session:     2025-03-09 — Ordered the oven",
        "Prior session:    2025-03-05 — First loaves",
        "Decisions:        2 relevant",
        "  deck-oven — A deck oven  (status: in-progress)",
        "  keep-a-starter — Keep a starter",
        "Filtered out:     1 hidden by status filter",
        "Patterns:         1",
        "  cold-proof — Cold proof",
    ]


def test_the_hook_reply(make_vault, run):
    reply = json.loads(run(make_vault(BAKERY), "recall", "--format", "hook-json").stdout)["hookSpecificOutput"]
    text = reply.pop("additionalContext")
    assert reply == {"hookEventName": "SessionStart"}
    parts = [line for line in text.splitlines() if line.startswith("===")]
    assert parts == ["=== SUMMARY ===", "=== ACTIVE DECISIONS ===", "=== RECENT SESSIONS ==="]
    assert "\n  Crust.\n" in text and "Session — Measured" in text and "buy-yeast" not in text


def test_files_from_windows_give_the_same(tmp_path):
    windows = {
        path: "\ufeff" + text.replace("\n", "\r\n").replace("deprecated", "Deprecated") for path, text in BAKERY.items()
    }
    clean = recall(write_files(tmp_path, BAKERY), RecallSettings())
    assert recall(write_files(tmp_path, windows), RecallSettings()) == clean


def context_of(found, max_bytes):
    found.max_bytes = max_bytes
    return found.as_context()


def test_the_cap_holds_at_every_size(make_vault):
    found = recall(
        make_vault(META | session("2025-01-01", "## [09:00] Session — 빵 🥖\n" + "반죽🥐" * 30)), RecallSettings()
    )
    whole = context_of(found, 0)
    for cap in range(1, len(whole.encode())):
        text = context_of(found, cap)
        assert cap - 4 < len(text.encode()) <= cap
        assert whole.startswith(text.removesuffix(CUT_NOTICE))
        assert text.endswith(CUT_NOTICE) == (cap >= len(CUT_NOTICE))
    assert context_of(found, len(whole.encode())) == whole


@pytest.mark.parametrize(
    ("body", "title", "summary"),
    [
        ("```sh\n# a comment\n```\n# Real #\n\nFirst.\nSecond.\n", "Real", "First."),
        ("Underlined\n===\n\n## why\n\n<!-- fill in -->\n\n### Cost\n- Cheap.\n", "Underlined", "- Cheap."),
        ("# C#\n\nIntro.\n\n## TL;DR\n\n## Why\n`x` is slow.\n", "C#", "`x` is slow."),
        ("## Why\n\n## How\n" + "가" * 121, "", "가" * 117 + "..."),
        ("가" * 120, "", "가" * 120),
    ],
)
def test_title_and_summary(make_vault, body, title, summary):
    (found,) = recall(make_vault(META | decision("2025-01-01", "a", body)), RecallSettings()).decisions
    assert (found.title, found.summary) == (title, summary)


@needs_symlinks
def test_what_is_no_document_is_passed_over(make_vault, run, tmp_path):
    odd = {
        "sessions/README.md": "About.",
        "decisions/README.md": "About.",
        "decisions/2025-04-01-x.md": "---\n[\n---\n",
    }
    root = make_vault(BAKERY | odd | session("2025-04-01", "## [09:00] Session — Unsure\n", "draft"))
    (tmp_path / "secret").write_text("## [09:00] Session — Secret\n")
    (root / "sessions/2025-05-01.md").symlink_to(tmp_path / "secret")
    found = json.loads(run(root, "recall", "--json").stdout)
    assert [day["date"] for day in found["sessions"]] == ["2025-03-09", "2025-03-05"]
    assert (len(found["decisions"]), found["hidden"]) == (2, 2)
    assert "leads outside" in found["warnings"][0] and "2025-04-01-x.md has invalid" in found["warnings"][1]


def test_a_flag_beats_the_settings(make_vault, run):
    root = make_vault(BAKERY)
    configure("model:\ntheir_key: 1\nrecall:\n  decision_count: 1\n  session_count: '1'\n  include_patterns: true\n")
    found = json.loads(run(root, "recall", "--json", "--session-count", "2").stdout)
    assert [len(found[part]) for part in ("sessions", "decisions", "patterns")] == [2, 1, 1]


@pytest.mark.parametrize("text", ["anthropic_api_key: 'sk-secret\n", "recall: {max_bytes: -1}", "- sk-secret"])
def test_bad_settings_are_named_and_not_quoted(make_vault, run, text):
    configure(text)
    result = run(make_vault(BAKERY), "recall")
    assert result.exit_code == 4 and "config.yaml" in result.stderr and "sk-secret" not in result.output


def test_finding_the_vault(tmp_path, run, monkeypatch):
    def found(*flags):
        result = run(None, "recall", "--json", *flags)
        return Path(json.loads(result.stdout)["vault"]).parent.name if result.exit_code == 0 else result.exit_code

    for name in ("above", "above/home/near", "variable", "flag", "default"):
        write_files(tmp_path / name / "vault", META)
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path / "above/home"))
    monkeypatch.setenv("OBSIDIAN_VAULT_PATH", str(tmp_path / "flag/vault"))
    monkeypatch.chdir(tmp_path / "above/home")
    assert found() == 3
    configure(f"default_vault: {tmp_path / 'default/vault'}")
    assert (found(), found("--no-default-vault")) == ("default", 3)
    monkeypatch.chdir(write_files(tmp_path / "above/home/near/src/deep", {}))
    assert found() == "near"
    monkeypatch.setenv("TOLVI_VAULT", str(tmp_path / "variable/vault"))
    assert (found(), found("--vault", tmp_path / "flag")) == ("variable", "flag")


def test_the_hook_is_silent_outside_a_vault(tmp_path, run, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = run(None, "recall", "--format", "hook-json")
    assert (result.exit_code, result.output) == (0, "")


@pytest.mark.parametrize("version", ["2", '"1"', "true", "null"])
def test_another_version_is_refused(make_vault, run, version):
    result = run(make_vault({".vault-meta.json": f'{{"workspace": "a", "schema_version": {version}}}'}), "recall")
    assert result.exit_code == 3 and "schema_version" in result.stderr


def test_recall_imports_nothing_heavy(make_vault):
    command = [sys.executable, "-X", "importtime", "-m", "vaulttui", "recall", "--vault", make_vault(BAKERY)]
    lines = subprocess.run(command, capture_output=True, text=True, check=True).stderr.splitlines()
    imported = {line.rpartition("|")[2].strip() for line in lines}
    assert "vaulttui.profiles.tolvi.recall" in imported
    assert not imported & {
        "vaulttui.workspace.workspace",
        "vaulttui.vault.model",
        "sqlite3",
        "ruamel.yaml",
        "anthropic",
    }
