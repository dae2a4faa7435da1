import json

import pytest

from tests.repository import META, decision, pattern, session
from vaulttui.common.paths import slugify
from vaulttui.profiles.tolvi import documents as tolvi

DECISION = "decisions/2025-03-05-rye.md"
SOUND = {"tags": ["decision"], "date": "2025-03-05", "repo": "bakery", "status": "active"}


@pytest.mark.parametrize(
    ("title", "slug"),
    [
        ("Pâte à choux: ½ & more!", "pate-a-choux-1-2-more"),
        ("a" * 79 + " b", "a" * 79),
        ("Ｗｉｄｅ", "wide"),
        ("빵", ""),
    ],
)
def test_slugify(title, slug):
    assert slugify(title) == slug


@pytest.mark.parametrize(
    ("path", "slug", "fits", "suggested"),
    [
        (DECISION, "rye", True, "2025-03-05-rye.md"),
        ("decisions/Dark Rye.md", "Dark Rye", False, "2025-03-05-dark-rye.md"),
        ("decisions/2025-02-30-rye.md", "rye", False, "2025-03-05-rye.md"),
        ("decisions/2025-03-05.md", "2025-03-05", False, None),
        ("sessions/2025-03-06-late.md", None, False, "2025-03-06.md"),
        ("decisions/2025-03-05-use--gas.md", "use--gas", False, "2025-03-05-use-gas.md"),
        ("patterns/use--gas.md", "use--gas", False, "use-gas.md"),
        ("patterns/Fold.MD", "Fold", False, "fold.md"),
        ("patterns/old/fold.md", None, True, None),
    ],
)
def test_names(path, slug, fits, suggested):
    assert (tolvi.slug_of(path), tolvi.name_fits(path), tolvi.suggested_name(path, SOUND)) == (slug, fits, suggested)


@pytest.mark.parametrize(
    "change",
    [
        {"status": "done"},
        {"status": ["active", "draft"]},
        {"date": "2025-03-06"},
        {"date": "5/3/2025"},
        {"tags": []},
        {"tags": ["a", "a"]},
        {"tags": "decision"},
        {"supersedes": "[[rye]]"},
        {"ticket": ["a"]},
        {"languages": ["c"]},
        {"ticket": 7},
        {"ticket": True},
        {"ticket": None},
        {"user_impact": 1.5},
        {"repo": 2048},
        {"supersedes": 7},
        {"supersedes": ""},
        {"tags": ["a", None]},
        {"tags": ["a", ""]},
        {"date": "2025/3/5"},
        {"date": "2025-03-05T10:00"},
    ],
)
def test_violations(change):
    assert [field for field, *_ in tolvi.violations(DECISION, SOUND | change)] == list(change)


def test_what_is_sound():
    assert tolvi.violations(DECISION, SOUND | {"x-own": {}, "ticket": "7", "user_impact": "", "repo": "a--b"}) == []
    assert tolvi.serious_violations(DECISION, SOUND | {"ticket": 7, "tags": ["a", None], "date": "2025/3/5"}) == []
    assert tolvi.missing(DECISION, {"repo": "", "tags": ["a"]}) == ["date", "repo", "status"]
    assert tolvi.misplaced_type("patterns/a.md", SOUND) == "decision"
    assert tolvi.misplaced_type("patterns/a.md", {"tags": ["decision", "pattern"]}) is None
    assert [tolvi.is_foreign(target) for target in ("mill:flour", "flour", "Note: a title")] == [True, False, False]


@pytest.mark.parametrize(
    ("files", "fields"),
    [
        (decision("2025-01-01", "a", status="superseded"), ["superseded_by"]),
        (decision("2025-01-01", "a", status="superseded", extra="superseded_by:\n"), ["superseded_by"]),
        (pattern("a", "", "superseded") | session("2025-01-01", "", "superseded"), []),
        (decision("2025-01-01", "a", extra="ticket: 1234\n"), ["ticket"]),
        (decision("2025-01-01", "a", extra="ticket: '1234'\n"), []),
        (decision("2025-01-01", "a", extra="ticket: 2025-01-01\n"), []),
        (
            {"patterns/a.md": "---\ntags: [pattern]\nstatus: active\nlanguages: [c, c]\nframeworks: []\n---\n"},
            ["languages"],
        ),
        (
            decision("2025-01-01", "a", extra="superseded_by: b\n")
            | decision("2025-01-02", "b", extra="supersedes: a\n"),
            ["status"],
        ),
    ],
)
def test_invalid_properties_in_the_audit(findings, files, fields):
    assert [finding.detail.field for finding in findings(META | files, "V4")] == fields


def test_a_pattern_cannot_be_superseded_by_a_decision(findings):
    (finding,) = findings(META | pattern("a", "") | decision("2025-01-02", "b", extra="supersedes: a\n"), "V4")
    assert "no decision has" in finding.detail.reason and finding.detail.remedy is None


def test_a_doubled_hyphen_is_reported_but_loses_nothing(make_vault, run, brief):
    files = META | decision("2025-01-01", "use--gas", "", "superseded", "superseded_by: use--wood\n")
    files |= decision("2025-01-02", "use--wood", "[[use--gas]] [[no--head]]", extra="supersedes: use--gas\n")
    files |= {"decisions/2025-01-03-no--head.md": "# Bare\n"}
    assert [found.split()[0] for found in brief(files, "E3 E4 V4")] == ["E3"] * 3
    root = make_vault(files)
    recalled = json.loads(run(root, "recall", "--json").stdout)
    assert [topic["slug"] for topic in recalled["decisions"]] == ["no--head", "use--wood"]
    run(root, "move", "use--gas", "decisions/2025-01-01-use-gas.md", "--yes")
    text = (root / "decisions/2025-01-02-use--wood.md").read_text()
    assert "supersedes: use-gas\n" in text and "[[use-gas]]" in text


def test_the_audit_warns_of_a_meta_file_that_breaks_its_schema(make_vault, run):
    result = run(make_vault({".vault-meta.json": '{"workspace": "My Shop", "schema_version": 1}'}), "audit")
    assert result.exit_code == 0 and "`workspace`" in result.output and "`embedding_model`" in result.output
