import pytest

NOT_PROSE = [
    "---\nkiln: kiln\n---\n",
    "`kiln` $kiln$\n\n```\nkiln\n```\n\n    kiln\n",
    "[[kiln]] ![[kiln#kiln]] [x](kiln.md) [x](https://e.org/a 'kiln')",
    "https://e.org/a-(b)/kiln <https://kiln> www.e.org/kiln kiln@e.org",
    "#kiln #a/kiln ^kiln",
    "x[^kiln] [x][kiln] [kiln]\n\n[kiln]: https://e.org\n\n[^kiln]: x\n",
    '<img alt="kiln"> <code>kiln</code> <!-- kiln -->',
    "> [!kiln] x\n\nkiln:: 1\n\n<% kiln %> {{kiln}}",
]


@pytest.mark.parametrize("text", NOT_PROSE)
def test_only_prose_is_replaced_or_linked(reshaped, text):
    files = {"kiln.md": "", "a.md": text}
    changed, warnings = reshaped(files, "replace", "kiln", "oven")
    assert (changed, "outside prose" in warnings) == ({}, True)
    assert reshaped(files, "replace", "kiln", "oven", "--everywhere")[0] == {"a.md": text.replace("kiln", "oven")}
    assert reshaped(files, "link", "kiln", "--all")[0] == {}


@pytest.mark.parametrize(
    ("text", "arguments", "expected"),
    [
        ("[kiln](b.md) [[b|kiln]] <b>kiln</b>", ["kiln", "oven"], "[oven](b.md) [[b|oven]] <b>oven</b>"),
        ("x[^1]\n\n[^1]: a kiln\n", ["kiln", "oven"], "x[^1]\n\n[^1]: a oven\n"),
        ("Kiln kilns KILN", ["kiln", "oven", "--word", "--ignore-case"], "oven kilns oven"),
        ("a.c abc", ["a.c", r"\1"], r"\1 abc"),
        ("caf\u00e9 cafe\u0301", ["caf\u00e9", "inn"], "inn inn"),
        ("cone 6, cone 10", [r"cone (?P<n>\d+)", r"\1/\g<n>", "--regex"], "6/6, 10/10"),
        ("\ufeffa b\r\nc d\r\n", [r"^(\w) .*$", r"\1\n-", "--regex"], "\ufeffa\r\n-\r\nc\r\n-\r\n"),
        ("é\r\nb\nc\r\nb", [r"b\nc", "x", "--regex"], "é\r\nx\r\nb"),
        ("a very hot kiln", ["very ", ""], "a hot kiln"),
        (b"\xff kiln", ["kiln", "oven"], "\udcff oven"),
    ],
)
def test_replacements(reshaped, text, arguments, expected):
    assert reshaped({"a.md": text, "b.md": ""}, "replace", *arguments) == ({"a.md": expected}, "")


def test_a_link_that_a_replacement_spoils_is_named(reshaped):
    files = {"kiln.md": "", "b.md": "", "a.md": "[[kiln]]\n[[b|x]]"}
    assert "a.md:1 links to kiln, and will break" in reshaped(files, "replace", "kiln", "oven", "--everywhere")[1]
    assert "a.md:2 links to b, and will break" in reshaped(files, "replace", "x", "\n")[1]


def test_a_note_whose_properties_would_break_is_left_alone(reshaped):
    changed, warnings = reshaped({"a.md": "---\nk: x\n---\n", "b.md": "x"}, "replace", "x", "a: b", "--everywhere")
    assert (changed, "Left alone: a.md" in warnings) == ({"b.md": "a: b"}, True)


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        (["", "x"], "no text to find"),
        (["(", "x", "--regex"], "no regular expression"),
        (["(a)", r"\2", "--regex"], "replacement"),
        (["a", "\\", "--regex"], "replacement"),
        (["(a|aa)+$", "x", "--regex"], "time limit"),
        ([r"(?<=\Kaa)a", "x", "--regex"], "overlap"),
        (["a", "b", "--where", "nothing"], "selects no file"),
    ],
)
def test_refusals(refused, monkeypatch, arguments, says):
    monkeypatch.setattr("vaulttui.search.regex._SECONDS", 0.2)
    code, error = refused({"a.md": "a" * 60 + "!"}, "replace", *arguments)
    assert (code, says in error) == (2, True), error


KILN = {"Kiln.md": "---\naliases: [wood kiln, C++, '']\n---\nA kiln."}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Kiln, kiln", "[[Kiln]], kiln"),
        ("a Wood Kiln", "a [[Kiln|Wood Kiln]]"),
        ("in c++.", "in [[Kiln|c++]]."),
        ("\ufeffé\r\n\r\n**kiln**", "\ufeffé\r\n\r\n**[[Kiln|kiln]]**"),
        ("|a|\n|-|\n|kiln|", "|a|\n|-|\n|[[Kiln\\|kiln]]|"),
        ("Kiln\n===\n[a kiln](https://e.org) [kiln] !kiln kiln.png %% kiln %% kiln\u0301", None),
        ("`[[Kiln]]` kiln", "`[[Kiln]]` [[Kiln|kiln]]"),
        ("kiln [k](Kiln.md)", None),
    ],
)
def test_the_first_plain_occurrence_is_linked(reshaped, text, expected):
    assert reshaped(KILN | {"a.md": text}, "link", "Kiln")[0].get("a.md") == expected


def test_all_takes_every_occurrence_and_a_namesake_takes_no_link(reshaped):
    files = {"d/Kiln.md": "", "e/Kiln.md": "", "a.md": "[[d/Kiln]] Kiln kiln"}
    assert reshaped(files, "link", "d/Kiln", "--all")[0] == {"a.md": "[[d/Kiln]] [[d/Kiln|Kiln]] [[d/Kiln|kiln]]"}


def test_a_new_link_has_the_vaults_form(reshaped):
    settings = {".obsidian/app.json": '{"useMarkdownLinks": true, "newLinkFormat": "relative"}'}
    assert reshaped(KILN | settings | {"d/a.md": "kiln"}, "link", "Kiln")[0] == {"d/a.md": "[kiln](../Kiln.md)"}
