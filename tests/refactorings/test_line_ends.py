"""A note whose lines end in CR alone is reshaped as one with line feeds is."""

import json

import pytest

NOTE = """top kiln #old

## A
x[^1] [[#B]] [see][web]

```
## code kiln
```

- one
- two ^item

### Deep
para ^id

B
-
#old # y
%%
## hidden
%%

## C
z

[^1]: one
    more

[web]: https://e.org
"""
OTHERS = {"Kiln.md": "x\n", "b.md": "[[a#A]] [[a#Deep]] [[a#^id]] [[a#B]] [[a#C]]\n"}


def reshape_both(reshaped, *command):
    clean, _ = reshaped({**OTHERS, "a.md": NOTE}, *command)
    with_cr, _ = reshaped({**OTHERS, "a.md": NOTE.replace("\n", "\r")}, *command)
    assert clean
    assert with_cr == {path: text if path in OTHERS else text.replace("\n", "\r") for path, text in clean.items()}


@pytest.mark.parametrize(
    "command",
    [
        ["extract", "a#A", "New"],
        ["extract", "a#B", "New", "--leave", "nothing"],
        ["extract", "a#C"],
        ["split", "a", "--into", "parts/"],
        ["move", "a#A", "a#Z"],
        ["move", "a#B", "a#Z"],
        ["move", "a#^id", "a#^new"],
        ["link", "Kiln", "--all"],
        ["replace", "^z$", r"y\nw", "--regex"],
        ["remove-tag", "old", "a"],
        ["convert-links", "--to", "markdown"],
    ],
    ids=" ".join,
)
def test_a_refactoring_gives_the_same_text(reshaped, command):
    reshape_both(reshaped, *command)


@pytest.mark.parametrize("operation", ["append", "prepend", "replace"])
@pytest.mark.parametrize(("kind", "target"), [("heading", "A"), ("heading", "B"), ("block", "id"), ("block", "item")])
def test_a_patch_gives_the_same_text(reshaped, tmp_path_factory, operation, kind, target):
    step = {"op": "patch", "path": "a.md", "operation": operation, "targetType": kind, "target": target}
    bundle = tmp_path_factory.mktemp("bundle") / "steps.json"
    bundle.write_text(json.dumps({"steps": [{**step, "content": "new\nlines"}]}))
    reshape_both(reshaped, "bundle", str(bundle))


def test_properties_are_neither_a_section_nor_prose(reshaped):
    files = {"Kiln.md": "", "a.md": "---\rkind: kiln\r---\rkiln\r\r## A\rx\r"}
    assert reshaped(files, "split", "a", "--into", "p/")[0] == {
        "a.md": "---\rkind: kiln\r---\rkiln\r\r[[p/A]]\r",
        "p/A.md": "## A\rx\r",
    }
    assert reshaped(files, "link", "Kiln")[0] == {"a.md": "---\rkind: kiln\r---\r[[Kiln|kiln]]\r\r## A\rx\r"}


def test_new_properties_get_line_ends_that_obsidian_reads(reshaped):
    assert reshaped({"a.md": "x\ry\r"}, "set-property", "k", "v", "a")[0] == {"a.md": "---\nk: v\n---\nx\ry\r"}
