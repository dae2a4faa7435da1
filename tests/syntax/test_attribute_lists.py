"""The ids that kramdown, Python-Markdown and Pandoc give in attribute lists."""

import pytest

from vaulttui.syntax.markdown.anchors import Anchors
from vaulttui.syntax.parser import parse


def has_wedge(text):
    return Anchors(parse("Clay.md", text.encode())).has("wedge", slugs=True)


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "text",
    [
        *("## A {#wedge}", "## A {: #wedge .wide }", "## A {:#wedge}", "## A { #wedge }", "## A {.x #wedge}"),
        *("## A {#wedge .x key=1}", "## A {- #wedge}", '## A {title="a #b" #wedge}', "## A {: id='wedge' }"),
        *("## A {id=wedge}", "## A ## {#wedge}", "A {#wedge}\n---", "## A\n{: #wedge}", "## A\n{:.x#wedge}"),
        *("Text.\n{: #wedge.wide}", "{: #wedge}\n> Quote.", "- {: #wedge} item", "[](){#wedge}", "[a]{.x #wedge}"),
        *("![a](a.png){#wedge width=50%}", "::: {#wedge .note}\nText.\n:::", "```{#wedge .python}\nx\n```"),
        *("> ~~~ python {#wedge}\n> x\n> ~~~", "| a {: #wedge } |\n|---|", "## Wedge {: .wide }"),
    ],
)
def test_an_attribute_list_gives_an_id(text, line_end):
    assert has_wedge(f"\ufeff{text}\n".replace("\n", line_end))


@pytest.mark.parametrize(
    "text",
    [
        *("`{#wedge}`", "```\n{#wedge}\n```", "$${#wedge}$$", "<!-- {#wedge} -->", "\\{#wedge}", "{{#wedge}}"),
        *("## A {.wedge}", '## A {title="a #wedge"}', "## A {#wedges}", "## A {data-id=wedge}", "{so, #wedge}"),
        "---\na: '{#wedge}'\n---\n",
    ],
)
def test_other_braces_give_none(text):
    assert not has_wedge(text)
