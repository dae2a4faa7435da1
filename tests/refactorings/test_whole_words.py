"""What `link` and `replace --word` take for a word, and what `convert-links` takes for a heading."""

import re
import unicodedata

import pytest

from vaulttui.audit.fixes import OccurrenceOffers
from vaulttui.workspace.reader import live_vault
from vaulttui.workspace.workspace import Workspace

OTHERS = {
    "Kiln wash.md": "",
    "Gas kiln.md": "",
    "Shelf.md": "---\naliases: [Kiln shelf, Old kiln room]\n---\n",
    "Best kiln photo.png": "",
    "Ash glaze recipes.md": "",
    "釉药配方.md": "",
    "药水瓶.md": "",
    "가마 온도.md": "",
}

# The note's name, and a text in which « » mark what becomes a link.
OCCURRENCES = [
    ("Kiln", "kiln wash, a gas kiln, KILN  SHELF, the old kiln room and a «kiln»"),
    ("Kiln", "kiln\nwash, kiln-wash, _kiln wash_ and kiln\xa0wash"),
    ("Kiln", "the «kiln» washer, a biogas «kiln», a «kiln». Wash it\n\n«kiln»\n\nwash"),
    ("Kiln", "see best kiln photo.png"),
    ("Wood ash", "wood ash glaze recipes, and «wood ash» glaze"),
    ("Kiln", "_«kiln»_, __«kiln»__, _the «kiln»_, _«kiln» two_, **_«kiln»_**"),
    ("Kiln", "kiln_log gas_kiln _kiln_log_ a__kiln__b\n\n_kiln\n\nkiln_"),
    ("Kiln", "/usr/kiln/x ~/kiln ./kiln kiln/ src/kiln /var/my-kiln-logs/x /opt/old kiln logs/x"),
    ("Kiln", r"C:\kiln\x kiln\logs \\nas\big-kiln C:\Users\old kiln logs\x"),
    ("Kiln", "kiln.png kiln-log.txt my-kiln.tar.gz notes.kiln .kiln kiln-shop.example.org a.my-kiln"),
    ("Kiln", "me@kiln kiln@home me@big-kiln.org kiln+x@e.org"),
    ("Kiln", "A «kiln». A «kiln»-fired pot, «kiln»...and so...«kiln» / oven («kiln»), «kiln»\\\nnext"),
    ("Kiln", "In /usr/x the «kiln» logs"),
    ("Kiln", "用«Kiln»烧。これは«kiln»です。«Kiln»을 ใช้«kiln»เผา 用Kilns烧 用«Kiln».然后"),
    ("釉药", "先上«釉药»再烧。看釉药配方。釉药水瓶。A«釉药»2 _«釉药»_"),
    ("釉药", "/资料/旧釉药表/x 和 釉药表.txt"),
    ("窯", "«窯»で焼く。窯業と石窯。"),
    ("パン", "«パン»を焼く。パンダとフライパン。"),
    ("ガラス", unicodedata.normalize("NFD", "この«ガラス»は、ステンドガラス")),
    ("가마", "«가마»를 «가마»에서는 «가마»들이 «가마» 가마니 꽃가마 가마 온도를"),
    ("사", "사과 «사»와"),
    ("물", "«물»로 «물»을 물가"),
    ("가마", unicodedata.normalize("NFD", "«가마»를 가마니 가만")),
    ("เตา", "ใช้«เตา»เผา เต่า"),
    ("ตา", "เตา ดวง«ตา»สวย"),
    ("cafe", "cafe\u0301 cafe\u0301s «cafe»"),
]


def plain(marked):
    return marked.replace("«", "").replace("»", "")


@pytest.mark.parametrize(("name", "marked"), OCCURRENCES)
def test_only_a_name_that_stands_for_itself_is_linked(reshaped, name, marked):
    changed, _ = reshaped({**OTHERS, f"{name}.md": "", "a.md": plain(marked)}, "link", name, "--all")
    linked = re.sub(r"\[\[(?:[^|\]]*\|)?([^\]]*)\]\]", r"«\1»", changed.get("a.md", plain(marked)))
    assert linked == marked


def test_many_aliases_are_found_as_a_few_are(reshaped):
    aliases = ", ".join(f"name{number}" for number in range(20))
    files = {"Kiln.md": f"---\naliases: [釉药, 가마, {aliases}]\n---\n", "a.md": "先上釉药再用Kiln烧 _name3_ 가마를"}
    expected = "先上[[Kiln|釉药]]再用[[Kiln]]烧 _[[Kiln|name3]]_ [[Kiln|가마]]를"
    assert reshaped(files, "link", "Kiln", "--all")[0] == {"a.md": expected}


def test_a_shorter_alias_serves_where_the_longer_is_no_whole_word(reshaped):
    files = {"Kiln.md": "---\naliases: [kiln god]\n---\n", "a.md": "kiln god, kiln goddess"}
    assert reshaped(files, "link", "Kiln", "--all")[0] == {"a.md": "[[Kiln|kiln god]], [[Kiln|kiln]] goddess"}


@pytest.mark.parametrize(
    ("text", "is_offered"), [("a _kiln_", True), ("用Kiln烧", True), ("kiln wash", False), ("/usr/kiln", False)]
)
def test_an_orphan_is_offered_the_same_occurrences(make_vault, text, is_offered):
    workspace = Workspace(make_vault({"Kiln.md": "", "Kiln wash.md": "", "a.md": text}))
    assert (OccurrenceOffers(live_vault(workspace).model).offer_to_link(["Kiln.md"]) is not None) == is_offered


@pytest.mark.parametrize(
    ("arguments", "marked"),
    [
        (["kiln"], "_«kiln»_ __«kiln»__ ___«kiln»___ _a «kiln»_ kiln_log _kiln_log_ gas_kiln kilns"),
        (["kiln"], "_kiln\n\nkiln_\n\n用«kiln»烧"),
        (["釉药"], "先上«釉药»再烧"),
        (["가마"], "«가마» 가마니 가마를"),
        (["kiln|kilns|kiln_log", "--regex"], "«kilns» «kiln_log» _«kiln»_"),
        (["C++"], "«C++» C++x"),
    ],
)
def test_whole_words_are_replaced(reshaped, arguments, marked):
    old, *flags = arguments
    changed, _ = reshaped({"a.md": plain(marked)}, "replace", old, "X", "--word", *flags)
    assert changed == {"a.md": re.sub("«.*?»", "X", marked)}


@pytest.mark.parametrize(
    ("link", "form", "expected"),
    [
        ("[[Kiln # Heat]]", "markdown", "[Kiln > Heat](Kiln.md#Heat)"),
        ("[[ Kiln # Heat # Top shelf | hot ]]", "markdown", "[hot](Kiln.md#Heat#Top%20shelf)"),
        ("![[Kiln #\xa0Heat]]", "markdown", "![](Kiln.md#Heat)"),
        ("![[a.pdf # page=2]]", "markdown", "![](a.pdf#page=2)"),
        ("[hot](<Kiln.md# Heat>)", "wikilink", "[[Kiln#Heat|hot]]"),
    ],
)
def test_the_space_around_a_heading_stays_out_of_a_converted_link(reshaped, link, form, expected):
    files = {"Kiln.md": "## Heat\n### Top shelf\n", "a.pdf": "", "a.md": link}
    assert reshaped(files, "convert-links", "--to", form)[0] == {"a.md": expected}
