import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.schemas import SCHEMA
from vaulttui.common.errors import Invalid, NoVault
from vaulttui.profiles.schema.model import Field
from vaulttui.profiles.schema.reader import load_schema, parse_schema

NOTE = {"type": "note", "domain": "bees", "status": "active", "created": "2025-01-02", "tags": ["a"]}


def with_section(title, body):
    changed, count = re.subn(rf"(?s)(## {title}\n).*?(?=\n##)", lambda match: f"{match[1]}\n{body}\n", SCHEMA, count=1)
    assert count
    return changed


def without_section(title):
    return with_section(title, "").replace(f"## {title}\n", "")


def field(text, note_type, name):
    return next(field for field in parse_schema(text).fields_for(note_type) if field.name == name)


def test_what_is_understood():
    schema = parse_schema(SCHEMA)
    assert (schema.types, schema.domains) == (["note", "source", "recipe"], ["baking", "bees"])
    assert schema.fields_for("recipe") == [
        Field("type", True, schema.types),
        Field("domain", True, schema.domains),
        Field("status", True, ["untried", "tested"]),
        Field("created", True),
        Field("modified"),
        Field("aliases"),
        Field("tags", True),
        Field("serves", True),
        Field("course", True, ["starter", "main", "pudding"]),
        Field("oven", may_be_empty=True),
    ]
    assert field(SCHEMA, "note", "confidence") == Field("confidence", False, ["high", "low"])


UNIVERSAL = "Universal fields"
STATUSES = "Status values by type"
SPELLINGS = {
    "BOM and CRLF": "\ufeff" + SCHEMA.replace("\n", "\r\n"),
    "CR": SCHEMA.replace("\n", "\r"),
    "indented comments": SCHEMA.replace("\n# summary", "\n  # summary"),
    "statuses with slashes": with_section(STATUSES, "- note/source: active/archived\n- recipe: untried/tested"),
    "code in a status's remark": with_section(
        STATUSES,
        "- `note`, `source`: `active`, `archived` — once `url` is dead\n"
        "- `recipe`: `untried` — no `serves` yet; `tested` - cooked twice",
    ),
    "frontmatter": "---\ntype: meta\n---\n" + SCHEMA,
    "upper case": re.sub(r"(?m)^##.*", lambda match: match[0].upper(), SCHEMA),
    "numbered, with remarks": re.sub(r"(?m)^## (.*)", r"## 2. **\1** (read this) ##", SCHEMA),
    "one level": re.sub(r"(?m)^#+ (?=[A-Z]|type)", "# ", SCHEMA),
    "underlined": re.sub(r"(?m)^## (.*)", r"\1\n---", SCHEMA),
    "code in headings": re.sub(r"### type: (\w+)", r"### Type: `\1`", SCHEMA),
    "no backticks": re.sub(r"`(\w+)`", r"\1", SCHEMA),
    "bold": re.sub(r"`(\w+)`", r"**\1**", SCHEMA),
    "bold code": re.sub(r"`(\w+)`", r"**`\1`**", SCHEMA),
    "tight tables": SCHEMA.replace(" | `", "|`").replace("` | ", "`|").replace("|---|---|---|", "|:-|:-:|"),
    "no outer pipes": re.sub(r"(?m)^\| ?(.*?) ?\|$", r"\1", SCHEMA),
    "rules": SCHEMA.replace("|\n\n", "|\n---\n"),
    "other markers": SCHEMA.replace("\n- ", "\n* ").replace(" — a", ": a").replace("```yaml", "```"),
    "fenced frontmatter": SCHEMA.replace("```yaml\n", "```yaml\n---\n").replace("\n```\n", "\n---\n```\n"),
    **{f"tick {tick}": SCHEMA.replace("✓", tick) for tick in ("✅", "✔️", "x", "Yes", "**yes**", "required", "[x]")},
    "crosses": SCHEMA.replace("`aliases` | |", "`aliases` | not required |"),
    "field bullets": with_section(
        UNIVERSAL,
        "- `type` (required)\n- `domain` ✓\n- `status` — required; see below\n- [x] created\n"
        "- `modified`\n- `aliases`: optional\n- **tags**: yes",
    ),
    "unmarked field bullets": with_section(
        UNIVERSAL, "\n".join(f"- `{name}`" for name in [*NOTE, "modified", "aliases"])
    ),
    "field groups": with_section(
        UNIVERSAL, "- Required: `type`, `domain`, `status`, `created`, `tags`\n- Optional\n  - modified\n  - aliases"
    ),
    "status bullets": with_section(
        STATUSES, "- `note` / `source`: `active` → `archived`\n- **recipe** — untried, tested"
    ),
    "nested status bullets": with_section(
        STATUSES, "- note, source\n  - `active` — not `gone`\n  - `archived`\n- `recipe`:\n  - untried\n  - tested"
    ),
    "status headings": with_section(
        STATUSES, "### note, source\n\n`active`, `archived`\n\n### type: recipe\n\n- untried\n- tested"
    ),
    "status pipes": with_section(
        STATUSES,
        "Type | Status\n-|-\nnote | active \\| archived (`x`)\nsource | same as `note`\nrecipe | `untried | tested`",
    ),
    "bare status pipes": with_section(
        STATUSES, "| Type | Status |\n|-|-|\n| note, source | active | archived |\n| any other | untried | tested |"
    ),
    "extended statuses": SCHEMA.replace(", `tested` |", " |") + f"\n## {STATUSES} (extended)\n\n- `recipe`: `tested`\n",
    "domain table": with_section("Domain registry", "| Domain | For |\n|-|-|\n| `baking` | `x` |\n| bees | y |"),
    "domain groups": with_section(
        "Domain registry",
        "Ask `first`.\n\n### Indoors\n1. `baking`\n### Outdoors\n- `bees`, see `hives`\n- Note: few\n"
        "<!-- - `cats` -->\n### Adding one\n- `edit` this",
    ),
    "no type registry": without_section("Type registry"),
    "a type that is not registered": SCHEMA + "\n### type: ghost\n\n```yaml\nboo: 1\n```\n",
    "remarks in examples": SCHEMA.replace("# oven", "# Optional: these\n#oven").replace(
        "# starter | main | pudding", "# one of: starter|main|pudding (the usual is main)"
    ),
}


@pytest.mark.parametrize("text", SPELLINGS.values(), ids=SPELLINGS)
def test_other_spellings_mean_the_same(text):
    assert text != SCHEMA
    assert parse_schema(text) == parse_schema(SCHEMA)


def test_the_tables_remarks_name_types_when_there_is_no_registry():
    text = without_section("Type registry").replace("from the registry", "`note`, `person`")
    assert parse_schema(text).types == ["note", "source", "recipe", "person"]


@pytest.mark.parametrize(
    ("remark", "required"),
    [
        ("These are required.", ["confidence", "last_verified"]),
        ("Both are **required** from now on.", ["confidence", "last_verified"]),
        ("Not required.", []),
        ("None of these is required.", []),
        ("Required when the note is old.", []),
        ("`confidence` is required; the rest is optional.", ["confidence"]),
    ],
)
def test_a_later_section_says_whether_its_fields_are_required(remark, required):
    assert parse_schema(SCHEMA.replace("certainty\n", f"certainty\n\n{remark}\n")).missing(NOTE) == required


@pytest.mark.parametrize(
    ("line", "choices"),
    [
        ('x: "a | b"', ["a", "b"]),
        ("x: [a | b]", ["a", "b"]),
        ("x: to do | done # remark", ["to do", "done"]),
        ("x: a # a | b |\n     # c", ["a", "b", "c"]),
        ('x: "[[Page|name]]"', []),
        ('x: YYYY-MM-DD | ""', []),
        ("x: a | b | ...", []),
        ("x: |\n  text", []),
    ],
)
def test_enums(line, choices):
    assert field(SCHEMA.replace("serves: 4", line), "recipe", "x").choices == choices


@pytest.mark.parametrize("title", [UNIVERSAL, STATUSES, "Type registry", "Domain registry"])
def test_a_section_that_says_nothing_is_named(title):
    with pytest.raises(Invalid, match=title):
        parse_schema(with_section(title, "To be decided later."))


@pytest.mark.parametrize("title", [UNIVERSAL, STATUSES, "Domain registry"])
def test_a_missing_section_is_named(title):
    with pytest.raises(Invalid, match=title):
        parse_schema(without_section(title))


def test_a_missing_file_is_named(make_vault):
    with pytest.raises(NoVault, match=r"_meta/frontmatter-schema\.md"):
        load_schema(make_vault({}))


def test_missing_fields():
    schema = parse_schema(SCHEMA)
    assert schema.missing(NOTE) == []
    assert schema.missing({"type": "note", "domain": "", "status": None, "Tags": []}) == ["domain", "status", "created"]
    source = {**NOTE, "type": "source", "source_type": "", "url": "", "author": None, "accessed": "2025-01-01"}
    assert schema.missing(source) == ["source_type", "path"]


@pytest.mark.parametrize(
    ("changes", "found"),
    [
        ({"modified": 3, "created": "2025/1/2", "confidence": None, "type": ["note"]}, []),
        ({"domain": "Bees", "status": "tested"}, [("domain", "enum"), ("status", "enum")]),
        ({"created": "03/04/2025", "serves": 1}, [("created", "date"), ("serves", "unknown_field")]),
        ({"type": "recipy", "serves": 1, "mood": 1}, [("type", "enum"), ("mood", "unknown_field")]),
        ({"type": {"a": 1}, "domain": ["bees", 7]}, [("type", "enum"), ("domain", "enum")]),
    ],
)
def test_violations(changes, found):
    assert [(each.field, each.rule) for each in parse_schema(SCHEMA).violations(NOTE | changes)] == found


def test_a_violation_offers_the_nearest_value():
    [violation] = parse_schema(SCHEMA).violations(NOTE | {"domain": "bakng"})
    assert violation.message == 'domain cannot be "bakng". Did you mean baking? Allowed: baking, bees.'


@given(st.lists(st.tuples(st.integers(0, len(SCHEMA)), st.integers(0, 30), st.text("|`#-*:\n (a", max_size=4))))
def test_a_damaged_document_is_understood_or_refused(cuts):
    text = SCHEMA
    for start, length, inserted in cuts:
        text = text[:start] + inserted + text[start + length :]
    try:
        schema = parse_schema(text)
    except Invalid as error:
        assert "the section" in error.message
    else:
        assert schema.domains and list(schema.by_type) == schema.types
