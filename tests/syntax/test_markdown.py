import pytest

from vaulttui.syntax.markdown.anchors import Anchors
from vaulttui.syntax.parser import parse


def read(text, path="a.md"):
    return parse(path, text.encode() if isinstance(text, str) else text)


def references(text, path="a.md"):
    found = read(text, path).references
    return [f"{link.kind} {link.target}{'#' * bool(link.subpath)}{link.subpath}" for link in found]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("[[Tide#Spring|tides]]", "Tide#Spring"),
        ("![[ Tide ]]", "Tide"),
        ("[[\u3000Tide\xa0]]", "Tide"),
        ("[[Tide%20table]]", "Tide%20table"),
        ("[[#Spring]]", "#Spring"),
        ("[[[Tide]]]", "Tide"),
        ("[[open [[Tide]]", "Tide"),
        ("[[Tide|a [b] c]]", "Tide"),
        ("[[Tide]](aside)", "Tide"),
        ("\\\\[[Tide]]", "Tide"),
        ("ebb/[[Tide]]", "Tide"),
        ("[web](https://example.com)/[[Tide]]", "Tide"),
        ("|a|\n|-|\n|[[Tide#Spring\\|x]]|", "Tide#Spring"),
        ("# [[Tide]]", "Tide"),
        ("> [!tip] Title\n> > [[Tide]]", "Tide"),
        ("[^1]: note\n\n    [[Tide]]", "Tide"),
        ("<span>[[Tide]]</span>", "Tide"),
        ("<div>\n\n[[Tide]]\n\n</div>", "Tide"),
        ("$5 or [[Tide]] at $6", "Tide"),
        ("$x [[Tide]] y$5", "Tide"),
        ("$x$ [[Tide]] $y$", "Tide"),
        ("so $$x\n$$\n\n[[Tide]]\n\n$$\ny\n$$", "Tide"),
        ("```\n$$\n```\n[[Tide]]\n```\n$$\n```", "Tide"),
        ("[[A$ b]] c$", "A$ b"),
        ("[[a`b]] `", "a`b"),
        ("text\n\n\t- [[Tide]]", "Tide"),
        ("- a\n\n\t\t\t- [[Tide]]", "Tide"),
        ("[t](Tide%20table.md#High%20water 'title')", "Tide table.md#High water"),
        ("[t](<Tide table>)", "Tide table"),
        ("[t](Tide(2).md)", "Tide(2).md"),
        ("[t](Tide\\(.md)", "Tide(.md"),
        ("[t](R%26D.md)", "R%26D.md"),
        ("[t](100%.md)", "100%.md"),
        ("[t](R&amp;D&#39;s&copying;.md)", "R&D's&copying;.md"),
        ("[![map](map.png)](https://example.com)", "map.png"),
        ("[![map](https://example.com/m.png)](Tide.md)", "Tide.md"),
        ("[two\nlines](Tide.md)", "Tide.md"),
        (b"caf\xe9 [[Tide]]", "Tide"),
    ],
)
def test_links(text, expected):
    assert references(text) == [f"link {expected}"]


@pytest.mark.parametrize(
    "text",
    [
        "`[[Tide]]`",
        "``a ` [t](Tide)``",
        "~~~\n[[Tide]]",
        "> ```\n> [[Tide]]\n> ```",
        "- a\n\t- b\n\t\t```\n\t\t[[Tide]]\n\t\t```",
        "    [[Tide]]",
        "$[[Tide]]$",
        "$$\nx\n\n[[Tide]]\n$$",
        "> $$\n> - [[Tide]]\n> $$",
        "$$\\begin{x}\na\n=\n[[Tide]]\n\\end{x}$$",
        "<!--\n\n[[Tide]]\n-->",
        "a <!-- <img src=Tide> -->",
        "<div>\n[[Tide]]\n</div>",
        "`<img src=Tide>`",
        "---\na: 1 # [[Tide]]\n---\n",
    ],
)
def test_mentions(text):
    assert references(text) == ["mention Tide"]


@pytest.mark.parametrize(
    "text",
    [
        "[label]: <Tide> 'title'",
        "<a href='Tide'>x</a>",
        '<IMG\nSRC="Tide">',
        '<img data-src=no alt="a > b, src=no" src=Tide>',
        "---\nup: [[Tide]]\n---\n",
        "---\nup:\n  - [[Tide]]\n---\n",
        "---\nup: see [[Tide]]\n---\n",
        "---\nup: @ '[[Tide]]'\n---\n",
        "---\n'[[Tide]]': a key\n---\n",
        "> ```base\n> filters: file.hasLink('Tide')\n> ```",
    ],
)
def test_soft_references(text):
    assert references(text) == ["soft Tide"]


@pytest.mark.parametrize(
    "text",
    [
        "\\[[Tide]]",
        "[[]] [[ ]] [[|x]] [t]()",
        "[[Tide\ntable]]",
        "[sic] [^1]\n\n[^1]: Tide.md",
        "[t](Tide table.md)",
        "[t](//example.com/a) [t](obsidian://open) <img src='data:x'>",
        "https://example.com/page/[[Tide]]",
        "[t](https://example.com/?q=[[Tide]]) <https://example.com/#[[Tide]]>",
    ],
)
def test_what_is_no_reference(text):
    assert references(text) == []


@pytest.mark.parametrize(
    ("yaml", "expected"),
    [
        ("a: {b: ['[[Tide|x]]']}", "Tide"),
        ("a: '[t](Tide.md)'", "Tide.md"),
        ("a: '[[Neap''s]]'", "Neap's"),
        ('a: "[[\\u00e9tale]]"', "étale"),
        ("a: >\n  [[Tide]]", "Tide"),
        ("a:\t'[[Tide]]'", "Tide"),
    ],
)
def test_a_property_that_is_wholly_a_link(yaml, expected):
    assert references(f"---\n{yaml}\n---\n") == [f"link {expected}"]


def test_a_canvas_refers_through_its_nodes_only():
    canvas = r"""{"nodes": [{"file": "a\/b.md", "subpath": "#H"}, {"background": "sea.png"},
        {"text": "[[Tide]]\n`[[Code]]`"}, {"url": "x"}], "edges": [{"label": "[[No]]"}], "meta": {"file": "no"}}"""
    assert references(canvas, "a.canvas") == ["link a/b.md#H", "link sea.png", "link Tide", "mention Code"]


def test_a_base_refers_by_literal_first_arguments():
    base = """filters:\n  - file.inFolder("Sea") && link('Tide', "no") != file(name)\n  - 'image("a.png")'\n"""
    assert references(base, "a.base") == ["soft Sea", "soft Tide", "soft a.png"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("%% [[a]] %% [[b]]", [True, False]),
        ("[[a]]\n%%\n\n[[b]]", [False, True]),
        ("100%% [[a]]", [False]),
        ("`%%` [[a]] `%%`", [False]),
    ],
)
def test_comments(text, expected):
    assert [link.in_comment for link in read(text).references] == expected


def test_tags():
    text = "#a #12 #1a x#no (#no) #b/c, #바다 #🌊 #d.e `#no` [[x #no]] [t](<x #no>) \\#no ##no\u3000#f\n# Heading"
    assert [tag.name for tag in read(text).tags] == ["a", "1a", "b/c", "바다", "🌊", "d", "f"]


NOTE = """# Sea
## High water: when? ##
### Spring
Ebb
---
## Don't_go-far
## Spring
%%
## In a comment
%%
```
# Code ^code
```
$$
x
=
y
$$

text ^End-1

middle ^middle
of a paragraph

- item ^item
\t\t\t- deep ^deep
- last

| a |
|---|

^table

glued^glued
"""


@pytest.mark.parametrize(
    "subpath",
    [
        "sea",
        "high  water when",
        "Sea#Spring",
        "High water when#Spring",
        "Ebb",
        "don't_go-far",
        "In a comment",
        "^end-1",
        "^item",
        "^deep",
        "^table",
    ],
)
def test_subpaths_that_exist(subpath):
    assert Anchors(read(NOTE)).has(subpath, slugs=False)


@pytest.mark.parametrize(
    "subpath", ["Spring#Sea", "Ebb#Spring", "Dont go far", "Code", "x", "^code", "^middle", "^glued", "high-water-when"]
)
def test_subpaths_that_do_not(subpath):
    assert not Anchors(read(NOTE)).has(subpath, slugs=False)


def test_github_slugs_number_their_repeats():
    slugs = ["high-water-when", "spring-1", "spring-2"]
    assert [Anchors(read(NOTE)).has(slug, slugs=True) for slug in slugs] == [True, True, False]
