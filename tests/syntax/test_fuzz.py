"""Any bytes give facts whose spans are exact, and input made to be slow is not."""

import json
from itertools import pairwise

import msgspec
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from vaulttui.syntax.document import WIKI_FORMS, Document
from vaulttui.syntax.file_kinds import MAX_FILE_BYTES
from vaulttui.syntax.parser import parse
from vaulttui.syntax.spans import BOM

MARKS = (
    r"""[[ ]] [ ] ]( ( ) ! | \| \ # ^ ^id ` ``` ~~~ $ $$ %% < > <!-- --> <div> " ' : , { } * & &#39; %20 %E9 === ---"""
)
PHRASES = [
    "[[a]]",
    "[[é#h|x]]",
    "![[b.png]]",
    "[t](a%20b.md#h)",
    "[t](<a b>)",
    "[r]: a",
    "<img src='a'>",
    " #tag",
    "# ",
]
PHRASES += [
    "- ",
    "1. ",
    "> ",
    "k: ",
    "\n```base\n",
    "link('a')",
    "\\ud800",
    "\\u00e9",
    "https://x/",
    "|-|",
    "? ",
    "&a ",
    "*a",
]
PIECES = [*MARKS.split(), *PHRASES, *"a5é가🌊\xa0 \t", "    ", *["\n"] * 8, "\n\n"]
texts = st.lists(st.sampled_from(PIECES), max_size=25).map("".join)
values = st.one_of(texts, texts.map(json.dumps), texts.map(lambda text: "'" + text.replace("'", "''") + "'"))
notes = st.one_of(texts, st.builds("---\na: {}\n---\n{}".format, values, texts))
files = st.one_of(
    st.tuples(st.just("a.md"), notes),
    st.tuples(st.just("a.base"), values.map("a: {}\n".format)),
    st.tuples(
        st.just("a.canvas"), texts.map(lambda text: json.dumps({"nodes": [{"text": text, "file": text}]}, indent=1))
    ),
)
thorough = settings(max_examples=settings().max_examples * 5)


@thorough
@given(files, st.binary(max_size=3), st.integers(0, 80))
@example(("a.md", "[r]: a[[a]]"), b"", 0)
def test_any_bytes_give_exact_spans_that_can_be_cached(file, noise, place):
    path, data = file[0], file[1].encode()
    data = data[:place] + noise + data[place:]
    document = parse(path, data)
    msgspec.msgpack.decode(msgspec.msgpack.encode(document), type=Document)
    for link in document.references:
        assert 0 <= link.start <= link.target_start <= link.target_end <= link.end <= len(data)
        assert link.line == data.count(b"\n", 0, link.start) + 1
        if link.form in WIKI_FORMS and not link.wrappers:
            assert data[link.start : link.end].startswith((b"[[", b"![["))
            assert data[link.target_start : link.target_end].decode(errors="replace") == link.target
            assert data[link.subpath_start : link.subpath_end].decode(errors="replace") == link.subpath
    spans = sorted((link.target_start, link.target_end) for link in document.references)
    assert all(end <= start for (_, end), (start, _) in pairwise(spans))
    assert all(data[tag.start - 1 : tag.end] == f"#{tag.name}".encode() for tag in document.tags)
    assert all(data[block.start : block.end] == f"^{block.id}".encode() for block in document.blocks)
    assert all(0 <= heading.start < heading.end <= len(data) for heading in document.headings)


def facts(path, data):
    document = parse(path, data)
    return (
        [
            (link.kind, link.target, link.subpath, link.line, link.column, link.in_comment)
            for link in document.references
        ],
        [(heading.level, heading.text.split()) for heading in document.headings],
        [tag.name for tag in document.tags],
        [block.id for block in document.blocks],
        (document.properties, bool(document.yaml_error), document.is_empty, document.problem),
    )


@thorough
@given(files)
@example(("a.md", "^id"))
def test_a_bom_and_crlf_change_nothing(file):
    path, data = file[0], file[1].encode()
    assert facts(path, BOM + data.replace(b"\n", b"\r\n")) == facts(path, data)


# Each is large enough that quadratic work would take minutes.
RUNS = [b"[[", b"](", b"[a](", b"<a ", b'<a b="c" ', b"\\", b"`", b"$", b"$$\n", b"%%", b"#", b"^", b"[[a]", b"<!--"]


@pytest.mark.parametrize("run", RUNS)
@pytest.mark.parametrize("shape", [b"$ %b", b"<div>%b"])
def test_a_long_run_hides_nothing_after_it(shape, run):
    last = parse("a.md", shape % (run * (200_000 // len(run))) + b"\n\n$$ $$ [[end]] [t](u)").references[-2]
    assert last.target == "end"


@pytest.mark.parametrize(
    ("path", "data", "count"),
    [
        ("a.md", b"[[a]] " * 50_000, 50_000),
        ("a.md", b"![" * 20_000 + b"](a)" * 20_000, 20_000),
        ("a.md", b"> " * 20_000 + b"[[a]] ^b", 1),
        ("a.md", b"- " * 5_000 + b"[[a]] ^b", 1),
        ("a.md", b"---\na:\n" + b'- "[[a]]"\n' * 20_000 + b"---\n", 20_000),
        ("a.md", b"---\na:\t" + b"[" * 60_000 + b"\n---\n[[a]]", 1),
        ("a.base", b"a: link('a') " + b'\\"' * 100_000, 1),
        ("a.canvas", b'{"nodes": [{"file": "a"}, "' + b'\\"' * 100_000, 1),
    ],
    ids=range(8),
)
def test_crowds_and_depths(path, data, count):
    assert len(parse(path, data).references) == count


def test_a_file_past_the_limit_is_not_parsed():
    assert parse("a.md", b"[[a]]".ljust(MAX_FILE_BYTES + 1)) == Document(problem="too_large")
