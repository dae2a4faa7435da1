import pytest
from hypothesis import given
from hypothesis import strategies as st
from ruamel.yaml import YAML

from vaulttui.common.errors import CannotEdit
from vaulttui.common.text import encode
from vaulttui.syntax.yaml.edit.properties import (
    extend_property,
    map_items,
    remove_property,
    rename_property,
    set_property,
)
from vaulttui.syntax.yaml.edit.render import render_value
from vaulttui.syntax.yaml.edit.repair import quote_invalid_values
from vaulttui.syntax.yaml.edit.splice import same
from vaulttui.syntax.yaml.frontmatter import load_yaml, read_properties


@pytest.fixture(params=[("", "\n"), ("\ufeff", "\r\n")], ids=["LF", "BOM and CRLF"])
def note(request):
    bom, line_end = request.param
    return lambda yaml: encode(f"{bom}---\n{yaml}---\nbody \udcff".replace("\n", line_end))


@pytest.mark.parametrize(
    ("before", "value", "after"),
    [
        ("", "x", "k: x\n"),
        ("a: 007 # c\n# end\n", ["a", "b c"], "a: 007 # c\n# end\nk: [a, b c]\n"),
        ("  a: 1\n", "", '  a: 1\n  k: ""\n'),
        ("a: 1\n...\n", "2026-01-02", "a: 1\nk: 2026-01-02\n...\n"),
        ("a: 🔥\udcfe\nk:   old  # why\nz: 1\n", "a: b", 'a: 🔥\udcfe\nk:   "a: b"  # why\nz: 1\n'),
        ("k:\told # why\n", "new", "k:\tnew # why\n"),
        ("k: old\t# why\n", "new", "k: new\t# why\n"),
        ("k:\nz: 1\n", 1, "k: 1\nz: 1\n"),
        ("k: \n", 1, "k: 1\n"),
        ("k: # why\n", 1, "k: 1 # why\n"),
        ("k: 1\n", True, "k: true\n"),
        ("k: 0x10\n", 16, "k: 0x10\n"),
        ("k: 1\n", 10**30, f"k: {10**30}\n"),
        ("k: 'old'\n", "it's", "k: 'it''s'\n"),
        ('k: ""\n', "new", "k: new\n"),
        ("k: !!str 1\n", 2, "k: 2\n"),
        ("k: one\n  two # why\nz: 1\n", None, "k: null # why\nz: 1\n"),
        ("k: | # why\n  a\n  # b\n\nz: 1\n", 3, "k: 3 # why\n\nz: 1\n"),
        ("k: |\n    a\nz: 1\n", "a\n\nb\n", "k: |\n    a\n\n    b\nz: 1\n"),
        ("k: >-\n  a\n", "b", "k: >-\n  b\n"),
        ("k:\n- a # 1\n# 2\n- 'b' # 3\nz: 1\n", ["b", "c"], "k:\n# 2\n- 'b' # 3\n- c\nz: 1\n"),
        ("k:\n- a # 1\n- b # 2\n- c\n", ["c", "a", "x"], "k:\n- c\n- a # 1\n- x # 2\n"),
        ("k: # why\n  - a\n# next\nz: 1\n", [], "k: [] # why\n# next\nz: 1\n"),
        ("k: [ 'a',b ] # why\n", ["a", "b", "c,d"], "k: [ 'a',b,\"c,d\" ] # why\n"),
        ("k:\n  a: 01 # 1\n  b: 2\n", {"a": 1, "c": [3]}, "k:\n  a: 01 # 1\n  c: [3]\n"),
        ("k:\n- a: 1\n  b: 2\n", [{"b": 2}], "k:\n- {b: 2}\n"),
        ("{a: 1}\n", "x, y", '{a: 1, k: "x, y"}\n'),
        ("{}\n", 1, "{k: 1}\n"),
        ('{\n  "k":"a",\n  "z": 1\n}\n', 2, '{\n  "k": 2,\n  "z": 1\n}\n'),
        ("a: &x 1\nk: *x\n", 2, "a: &x 1\nk: 2\n"),
    ],
)
def test_set(note, before, value, after):
    assert set_property(note(before), "k", value) == note(after)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (b"", b"---\nk: 1\n---\n"),
        (b"\xef\xbb\xbfa\r\nb", b"\xef\xbb\xbf---\r\nk: 1\r\n---\r\na\r\nb"),
        (b"---\nunclosed", b"---\nk: 1\n---\n---\nunclosed"),
        (b"---\na: 1\n---", b"---\na: 1\nk: 1\n---"),
    ],
)
def test_a_block_is_made_or_found(before, after):
    assert set_property(before, "k", 1) == after


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("a: 1\n# above\nk:\n  - x\n  - y # z\n\n# below\nb: 2\n", "a: 1\n# above\n\n# below\nb: 2\n"),
        ("k: |\n  x\n", ""),
        ("a:\n  k: 1\n", "a:\n  k: 1\n"),
        ("{k: 1, b: 2}\n", "{b: 2}\n"),
        ("{b: 2, k: 1}\n", "{b: 2}\n"),
        ('"k": 1\nb: 2\n', "b: 2\n"),
    ],
)
def test_remove(note, before, after):
    assert remove_property(note(before), "k") == note(after)


@pytest.mark.parametrize(
    ("before", "new", "after"),
    [
        ("k:   'x' # why\nn:\n  k: y\n", "new", "new:   'x' # why\nn:\n  k: y\n"),
        ("'k':\n- a\n", "new", "'new':\n- a\n"),
        ("k: 1\n", "a: b", '"a: b": 1\n'),
        ("k: 1\n", "2026", '"2026": 1\n'),
    ],
)
def test_rename(note, before, new, after):
    assert rename_property(note(before), "k", new) == note(after)


@pytest.mark.parametrize(
    ("before", "appended", "prepended"),
    [
        ("", "tags: [n]\n", "tags: [n]\n"),
        ("tags:\n", "tags: [n]\n", "tags: [n]\n"),
        ("tags: [] # c\n", "tags: [n] # c\n", "tags: [n] # c\n"),
        ("tags: 007\n", "tags: [007, n]\n", "tags: [n, 007]\n"),
        ("tags: a, b\n", "tags: [a, b, n]\n", "tags: [n, a, b]\n"),
        ("tags:\n  -   n # c\n", "tags:\n  -   n # c\n  -   n\n", "tags:\n  -   n\n  -   n # c\n"),
        ("tags:\n- \nz: 1\n", "tags:\n- \n- n\nz: 1\n", "tags:\n- n\n- \nz: 1\n"),
        ("tags: [\n  a # c\n ]\n", "tags: [\n  a, # c\n  n\n ]\n", "tags: [\n  n,\n  a # c\n ]\n"),
    ],
)
def test_extend(note, before, appended, prepended):
    assert extend_property(note(before), "tags", ["n"]) == note(appended)
    assert extend_property(note(before), "tags", ["n"], prepend=True) == note(prepended)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("k: [1999, null, 'old', drop, x]\n", "k: [1999, null, 'new', x]\n"),
        ("k: [x, drop]\n", "k: [x]\n"),
        ("k:\n  - drop\n  -\n  - old # c\n", "k:\n  -\n  - new # c\n"),
        ("k:\n  - drop\n", "k: []\n"),
        ("k: old # c\n", "k: new # c\n"),
        ("k: [\n  x, # c\n  drop\n ]\n", "k: [\n  x # c\n ]\n"),
        ("k: 3\n", "k: 3\n"),
    ],
)
def test_map_items(note, before, after):
    assert map_items(note(before), "k", lambda item: {"old": "new", "drop": None}.get(item, item)) == note(after)


@pytest.mark.parametrize(
    ("yaml", "edit", "reason"),
    [
        ("a: 1\nb: @x\n", lambda data: set_property(data, "k", 1), "line 3"),
        ("k: 1\nn: 2\n", lambda data: rename_property(data, "k", "n"), "both k and n"),
        ("k: &x [1]\nb: *x\n", lambda data: set_property(data, "k", [2]), "alias"),
        ("k: &x 1\nb: *x\n", lambda data: remove_property(data, "k"), "alias"),
        ("k: {a: 1}\n", lambda data: extend_property(data, "k", [1]), "mapping"),
        ("k: a\udcff\n", lambda data: map_items(data, "k", str.upper), "not UTF-8"),
        ("k: a\udcff\n", lambda data: extend_property(data, "k", ["b"]), "not UTF-8"),
        ("", lambda data: set_property(data, "k", load_yaml("[" * 64 + "]" * 64)), "nested deeper"),
    ],
)
def test_refusals_give_the_reason(note, yaml, edit, reason):
    with pytest.raises(CannotEdit, match=reason):
        edit(note(yaml))


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("by: @potter # c\nn: 1\n", 'by: "@potter" # c\nn: 1\n'),
        ("a:\n- @x\n- \n- ok\n", 'a:\n- "@x"\n- \n- ok\n'),
        ("title: a: b\nd: |\n  x: @y\n", 'title: "a: b"\nd: |\n  x: @y\n'),
        ("a:\n  - by: @x\n    to: `y`\n", 'a:\n  - by: "@x"\n    to: "`y`"\n'),
        ("a: [@x, y]\n", 'a: ["@x", y]\n'),
        ("a: [draft] one\nb: *bold*\nc: &x 1\nd: *x\n", 'a: "[draft] one"\nb: "*bold*"\nc: &x 1\nd: *x\n'),
        ('a: "C:\\pots"\nb: "x" or "y"\n', "a: 'C:\\pots'\nb: '\"x\" or \"y\"'\n"),
        ("a: 'it's'\nb: To do:\n", 'a: "it\'s"\nb: "To do:"\n'),
        ("a: [x,\n  y]\nb: @z\n", 'a: [x,\n  y]\nb: "@z"\n'),
        ("a: [blue\nb: 6\n", None),
        ("a: @x\na: 2\n", None),
        ("a: fine\n", None),
    ],
)
def test_quoting_cures_what_it_can(note, before, after):
    assert quote_invalid_values(note(before)) == (after and note(after))


texts = st.text(max_size=6) | st.text(" \t\n-?:,[]{}#&*!|>'\"%@`\\~.+_01exo🔥", max_size=5)
values = st.recursive(
    st.none() | st.booleans() | st.integers(-(2**62), 2**62) | st.floats() | texts,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(texts, inner, max_size=3),
    max_leaves=6,
)
SHAPES = [
    " plain # c\n",
    "\n",
    "\t'it''s'\n",
    ' "one\n  two"\n',
    " |\n  text\n  # more\n",
    " >-\n  text\n\n",
    " [a, 'b', [c], {d: 1}, e: 2]\n",
    " [\n  a, # c\n  b,\n ]\n",
    "\n- a\n# c\n-\n- - b\n  - c\n- d: 1\n  e: 2\n- |\n  f\n",
    " # c\n    - 🔥\n    -   b\n",
    "\n  a: 1\n  b:\n  - c\n",
    " {a: 1, b, c: }\n",
]


@given(values)
def test_a_rendered_value_reads_back_in_two_readers(value):
    line = f"k: {render_value(value)}"
    assert len(line.splitlines()) == 1
    assert same(load_yaml(line), {"k": value})
    assert same(YAML(typ="safe", pure=True).load(line), {"k": value})


@given(
    st.lists(st.sampled_from(SHAPES), min_size=3, max_size=3), values, values, texts, st.sampled_from(["\n", "\r\n"])
)
def test_edits_stay_within_the_lines_of_their_key(shapes, first, second, name, line_end):
    head, own, tail = (
        part.replace("\n", line_end).encode()
        for part in (f"---\nup:{shapes[0]}", f"key:{shapes[1]}", f"# below\ndown:{shapes[2]}---\nbody")
    )
    data = head + own + tail
    before = read_properties(data)
    for value in (first, second, [first, second], ["b", second, "a"], {"a": first, "b": [second]}):
        edited = set_property(data, "key", value)
        assert edited.startswith(head) and edited.endswith(tail)
        assert same(read_properties(edited), {**before, "key": value})
        assert same(read_properties(set_property(edited, "key", second))["key"], second)
    assert remove_property(data, "key") in (head + tail, head + line_end.encode() + tail)
    if name not in before:
        assert same(read_properties(rename_property(data, "key", name))[name], before["key"])
