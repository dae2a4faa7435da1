import pytest

from vaulttui.profiles.schema.index import with_bullet
from vaulttui.profiles.schema.log import allowed_ops, log_line
from vaulttui.syntax.lines import appended


@pytest.mark.parametrize(
    ("before", "parent", "after"),
    [
        ("## N\n- [[a]]\n- [[Z]]\n", None, "## N\n- [[a]]\n- [[m]]\n- [[Z]]\n"),
        ("## N\n* [[x]]\n* [[x-y]]\n", None, "## N\n* [[m]]\n* [[x]]\n* [[x-y]]\n"),
        ("## N\n- z\n- a\n  more\n\nProse.\n## O\n", None, "## N\n- z\n- a\n  more\n- [[m]]\n\nProse.\n## O\n"),
        ("## N\n1. z\n2. a", None, "## N\n1. z\n2. a\n3. [[m]]\n"),
        ("## N\n- [[m]]\n", None, "## N\n- [[m]]\n"),
        ("## N", None, "## N\n\n- [[m]]\n"),
        ("## n\n## O\n", None, "## n\n\n- [[m]]\n\n## O\n"),
        ("## N\n\nProse.\n\n---\n\n## O\n", None, "## N\n\nProse.\n\n- [[m]]\n\n---\n\n## O\n"),
        ("## N\n- a\n### Sub\n- b\n", None, "## N\n- a\n- [[m]]\n### Sub\n- b\n"),
        ("```\n## N\n```\n## N\n- a\n```\n- b\n```\n", None, "```\n## N\n```\n## N\n- a\n- [[m]]\n```\n- b\n```\n"),
        ("## N\n- A\n\t- a\n\t- z\n- Z\n", "a", "## N\n- A\n\t- a\n\t- [[m]]\n\t- z\n- Z\n"),
        ("## N\n- A\n\t- z\n- Z\n", "", "## N\n- A\n\t- z\n- [[m]]\n- Z\n"),
        ("## N\n- A\n\t- z\n- **Z** — last\n", "Z", "## N\n- A\n\t- z\n- **Z** — last\n\t- [[m]]\n"),
        ("## N\n- [[A]]\n- B\n", "A", "## N\n- [[A]]\n  - [[m]]\n- B\n"),
        ("## N\n- A\n  - a\n### Sub\n- b\n", "Sub", "## N\n- A\n  - a\n### Sub\n- b\n- [[m]]\n"),
    ],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_where_a_bullet_goes(before, parent, after, line_end):
    before, after = (f"\ufeff# 가마\n{text}".replace("\n", line_end).encode() for text in (before, after))
    assert with_bullet(before, "N", parent, "[[m]]") == after


@pytest.mark.parametrize(
    ("index", "parent", "field", "rule"),
    [
        (b"# N\n### N\n", None, "index_section", "index_place"),
        (b"## N\n- A\n  - a\n", None, "index_subsection", "required"),
        (b"## N\n- A\n## O\n- B\n", "B", "index_subsection", "index_place"),
    ],
)
def test_a_bullet_with_no_place(index, parent, field, rule):
    violation = with_bullet(index, "N", parent, "x")
    assert (violation.field, violation.rule) == (field, rule)


@pytest.mark.parametrize(
    ("log", "line"),
    [
        (b"", "2026-02-03 fix it"),
        (b"2025-01-01 lint a\n2025-01-02\tlint\tb\n", "2026-02-03\tfix\tit"),
        (b"2025-01-02 lint a\tb\n2025-01-01\tlint\tb\n", "2026-02-03 fix it"),
        (b"\xef\xbb\xbf- 2025-01-01\tlint\r\n", "- 2026-02-03\tfix\tit"),
    ],
)
def test_a_log_line_looks_like_the_latest(log, line):
    assert log_line(log, "2026-02-03", "fix", "it") == line


def test_only_entries_add_ops():
    assert allowed_ops(b"Use prune here.\n2025-01-01 weed beds\n")[10:] == ["weed"]


def test_an_open_last_line_is_closed_first():
    assert appended(b"a\r\nb", b"c\n") == b"a\r\nb\r\nc\r\n"
