"""What only looks like a fault, and the fault that looks like none."""

import pytest

from tests.vaults import read_files, write_files
from vaulttui import Workspace
from vaulttui.common.errors import CannotEdit
from vaulttui.syntax.document import Heading
from vaulttui.syntax.markdown.anchors import github_slugs


@pytest.mark.parametrize(
    ("name", "text", "is_used"),
    [
        ("n.md", '```js\nload("art/My pot.png")\n```', True),
        ("n.md", "See MY POT.PNG.", True),
        ("n.md", "https://example.org/raw/My%20pot.png?x", True),
        ("n.md", "![[elsewhere/My pot.png]]", True),
        ("n.canvas", '{"nodes": [{"type": "text", "text": "`My pot.png`"}]}', True),
        ("n.base", "filters: 'cover == \"My pot.png\"'", True),
        ("n.md", "Dummy pot.png and pot.png and My pot.pngs", False),
    ],
)
def test_an_attachment_that_anything_names_is_in_use(make_vault, name, text, is_used):
    root = make_vault({"art/My pot.png": "x"})
    workspace = Workspace(root)
    assert [finding.code for finding in workspace.findings()] == ["V5"]
    write_files(root, {name: text})
    workspace.refresh([name])
    assert ("V5" not in [finding.code for finding in workspace.findings()]) == is_used


def test_a_link_to_a_namesake_does_not_name_an_attachment(brief):
    assert brief({"a/pot.png": "1", "b/pot.png": "2", "n.md": "![[a/pot.png]]"}, "V5") == ["V5 b/pot.png"]


@pytest.mark.parametrize(
    ("note", "link", "is_broken"),
    [
        ('<a name="Cones"></a>', "[x](a.md#cones)", False),
        ("<h2 class=x id=cones>C</h2>", "[x](a.md#cones)", False),
        ('`<a id="cones">`', "[x](a.md#cones)", True),
        ('<a id="cones"></a>', "[[a#cones]]", True),
        ("## Bisque {#low .wide}", "[x](a.md#low)", False),
        ("x", "![[a#^frame=Ab12]]", False),
        ("---\nexcalidraw-plugin: parsed\n---\n", "![[a#^Ab12Cd34]]", False),
    ],
)
def test_anchors_beside_headings(brief, note, link, is_broken):
    assert bool(brief({"a.md": note, "n.md": link}, "V2")) == is_broken


def test_slugs_are_github_sluggers():
    """Each as github-slugger 2.0.0 gives it."""
    slugs = {
        "⚠️ Hot kiln": "\ufe0f-hot-kiln",
        "เตาเผาที่ร้อน": "เตาเผาที่ร้อน",
        "मिट्टी के बर्तन": "मिट्टी-के-बर्तन",
        "👩‍🔬 m² ½ Ⓐ": "-m--ⓐ",
        "a-1": "a-1",
        "a": "a",
        "A": "a-2",
    }
    assert github_slugs([Heading(2, text, 0, 0) for text in slugs]) == list(slugs.values())


@pytest.mark.parametrize(
    ("first", "second", "text"),
    [("01 Templates/a.md", "01 Templates/b.md", "x"), ("Templates/a.md", "b.md", "x"), ("a.md", "b.md", "# {{title}}")],
)
def test_a_template_is_no_duplicate(brief, first, second, text):
    assert brief({first: text, second: text, "contemplate/c.md": "y", "d.md": "y"}, "V9") == ["V9 d.md"]


@pytest.mark.parametrize(
    ("note", "mended"),
    [
        (b"\n\n---\nk: 1\n---\ntext\n", b"---\nk: 1\n---\ntext\n"),
        (b"\xef\xbb\xbf\r\n---\r\nk: 1\r\n---\r\n", b"\xef\xbb\xbf---\r\nk: 1\r\n---\r\n"),
        (b"---\ntags:\n  - a\n\nText: here\n", b"---\ntags:\n  - a\n---\n\nText: here\n"),
        (b"\n---\nk: 1", b"---\nk: 1\n---\n"),
        (b"---\rk: 1\r---\rtext\r", b"---\nk: 1\n---\ntext\n"),
    ],
)
def test_misplaced_frontmatter_is_found_and_mended(make_vault, note, mended):
    workspace = Workspace(make_vault({"a.md": note}))
    found = workspace.report(codes={"V14"}).findings
    workspace.apply(workspace.plan(workspace.fixes(found)[0].request()))
    assert (read_files(workspace.root)["a.md"], workspace.report(codes={"V14", "V1"}).findings) == (mended, [])


def test_a_block_that_would_be_invalid_is_not_moved(make_vault):
    workspace = Workspace(make_vault({"a.md": "\n---\nk: [\n---\n"}))
    with pytest.raises(CannotEdit, match="would not be valid"):
        workspace.plan(workspace.fixes(workspace.report(codes={"V14"}).findings)[0].request())


@pytest.mark.parametrize(
    "note",
    [
        "\n---\nJust a rule.\n---\n",
        "---\n",
        "text\n---\nk: 1\n---\n",
        "---\n\nNote: prose\n",
        "---\nhttps://a.example\n",
    ],
)
def test_a_rule_is_no_misplaced_frontmatter(brief, note):
    assert brief({"a.md": note}, "V14") == []
