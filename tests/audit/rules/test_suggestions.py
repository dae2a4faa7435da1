"""What is suggested for a broken link, a broken heading and an ambiguous link, and what the fixes write."""

import json
import random
import unicodedata

import pytest

from tests.repository import git, init_repository
from tests.vaults import write_files
from vaulttui.workspace.reader import live_vault
from vaulttui.workspace.workspace import Workspace

SEA = {
    "sea/Tide table.md": "---\naliases: Ebb\n---\n## Spring tides\nHigh. ^high-water\n",
    "sea/Harbour.md": "---\nTitle: The old port\npermalink: places/haven\n---\n",
    "sea/Buoys.md": "# Floating marks\n",
    "Crew.md": "[[Harbour|our berth]] [[Harbour|our berth]] [[Buoys|cans]]",
    "caret.md": "",
    "Week 12.md": "",
    "2022-04-09.md": "",
    "Plan A.md": "",
    "C.md": "",
    "Futurama.md": "",
    "Meeting with Steph.md": "",
    "Board.canvas": "{}",
    "Boats.base": "",
    "chart.png": "",
    "Gestisci le note.md": "",
    "Résumé.md": "",
    "潮汐表の読み方.md": "",
    "কালি.md": "",
}


def of_rule(workspace, code):
    return [finding for finding in workspace.findings() if finding.code == code]


def advice(workspace, code="E4", source="Log.md"):
    finding = next(each for each in of_rule(workspace, code) if each.path == source)
    return [
        (each.place, each.reason, each.is_sure) for each in live_vault(workspace).audit.rules[code].suggestions(finding)
    ]


def offer(workspace, code, verb):
    return next((each for each in workspace.fixes(of_rule(workspace, code)) if each.verb == verb), None)


def fix(workspace, code, verb="fix", *answers):
    assert workspace.apply(workspace.plan(offer(workspace, code, verb).request(*answers))).ok


def commit(root):
    git(root, "add", ".")
    git(root, "commit", "-m", "save")


@pytest.mark.parametrize(
    ("link", "expected"),
    [
        ("[[ebb]]", ("sea/Tide table.md", "alias", True)),
        ("[x](old/Tide%20table.md)", ("sea/Tide table.md", "elsewhere", True)),
        ("[[tide-table!]]", ("sea/Tide table.md", "punctuation", True)),
        ("[[the old port]]", ("sea/Harbour.md", "title", True)),
        ("[[places/haven]]", ("sea/Harbour.md", "permalink", True)),
        ("[[Haven]]", ("sea/Harbour.md", "ending", False)),
        ("[[Floating marks]]", ("sea/Buoys.md", "first_heading", False)),
        ("[[Tide tabel]]", ("sea/Tide table.md", "similar", False)),
        ("[[Table tide]]", ("sea/Tide table.md", "words", False)),
        ("[[Gone|Harbour]]", ("sea/Harbour.md", "text", False)),
        ("[Harbour](Gone.md)", ("sea/Harbour.md", "text", False)),
        ("| a |\n|---|\n| [[Gone\\|Harbour]] |", ("sea/Harbour.md", "text", False)),
        ("[[Gone|our berth]]", ("sea/Harbour.md", "shown", False)),
        ("[[Our berth]]", ("sea/Harbour.md", "shown", False)),
        ("[[Gone#Spring tides]]", ("sea/Tide table.md", "anchor", False)),
        ("[[Gone#^high-water]]", ("sea/Tide table.md", "anchor", False)),
        ("[[Spring tides]]", ("sea/Tide table.md", "anchor", False)),
        ("[[Tide tabel#Spring tides]]", ("sea/Tide table.md", "similar", True)),
        ("![[chart]]", ("chart.png", "format", False)),
        ("![[chart.jpg]]", ("chart.png", "format", False)),
        ("![[old/Chart.PNG]]", ("chart.png", "elsewhere", True)),
        ("[[Board]]", ("Board.canvas", "format", False)),
        ("[[Gestire le note]]", ("Gestisci le note.md", "similar", False)),
        ("[[Resume]]", ("Résumé.md", "similar", False)),
        (unicodedata.normalize("NFD", "[[old/Résumé]]"), ("Résumé.md", "elsewhere", True)),
        ("[[潮汐表の読み]]", ("潮汐表の読み方.md", "words", False)),
    ],
)
def test_each_kind_of_evidence_finds_the_file(make_vault, link, expected):
    assert advice(Workspace(make_vault(SEA | {"Log.md": link}))) == [expected]


@pytest.mark.parametrize(
    "link",
    [
        *("[[???]]", "[[Cat]]", "[[Futurism]]", "[[C++]]", "[[কাল]]", "[[Meeting with Robin]]"),
        *("[[Week 13]]", "[[Week 1.2]]", "[[2022-04]]", "[[Plan B]]"),
        *("[[chart]]", "[[Boats]]", "![[Harbour.png]]", "![[chart.pdf]]"),
        *("[[Gone|cans]]", "[[Gone|Harbour]] [[Gone|Buoys]]", "[[Logs]]"),
    ],
)
def test_it_says_nothing_when_it_does_not_know(make_vault, link):
    assert advice(Workspace(make_vault(SEA | {"Log.md": link}))) == []


def test_equally_good_files_are_listed_and_none_is_applied(make_vault):
    workspace = Workspace(make_vault({"a/Kiln.md": "a", "b/Kiln.md": "b", "Log.md": "[[c/Kiln]]"}))
    assert advice(workspace) == [("a/Kiln.md", "elsewhere", False), ("b/Kiln.md", "elsewhere", False)]
    assert offer(workspace, "E4", "fix") is None


def test_the_folder_tells_hundreds_of_namesakes_apart(make_vault):
    files = {f"new/shelf {number}/index.md": "" for number in range(200)}
    workspace = Workspace(make_vault(files | {"Log.md": "[[old/shelf 7/index]]"}))
    assert advice(workspace) == [("new/shelf 7/index.md", "elsewhere", True)]


def test_a_note_is_never_surely_its_own_target(make_vault):
    workspace = Workspace(make_vault({"Log.md": "---\naliases: [Diary]\n---\n[[Diary]]"}))
    assert advice(workspace) == [("Log.md", "alias", False)]


def test_an_alias_is_not_sure_beside_a_name_with_a_slip(make_vault):
    workspace = Workspace(make_vault(SEA | {"Ebbb.md": "", "Log.md": "[[Ebb]]"}))
    assert advice(workspace) == [("sea/Tide table.md", "alias", False), ("Ebbb.md", "similar", False)]


def test_renames_are_followed_through_git_and_the_running_model(make_vault):
    root = init_repository(make_vault({"First.md": "text", "Log.md": "[[First]]", "Later.md": "[[둘째]]"}))
    commit(root)
    git(root, "mv", "First.md", "둘째.md")
    commit(root)
    workspace = Workspace(root)
    assert advice(workspace) == [("둘째.md", "git", True)]
    (root / "둘째.md").rename(root / "Third.md")
    workspace.refresh(["둘째.md", "Third.md"])
    assert advice(workspace, source="Later.md") == [("Third.md", "renamed", True)]
    assert advice(workspace) == [("Third.md", "git", True)]


def test_in_bulk_only_the_sure_ones_are_applied(make_vault):
    root = make_vault(SEA | {"Log.md": "[[Ebb]] [[Tide tabel]] [[Harbour!]] [[Gone]]"})
    fix(Workspace(root), "E4")
    assert (root / "Log.md").read_text() == "[[Tide table|Ebb]] [[Tide tabel]] [[Harbour|Harbour!]] [[Gone]]"


@pytest.mark.parametrize("seed", range(4))
def test_suggestions_that_follow_changes_equal_fresh_ones(make_vault, seed):
    chance = random.Random(seed)
    names = ["Tide table", "Tide tabel", "Harbour", "Ebb", "Buoy", "Buoys"]

    def note():
        one, two, three, four, five = chance.choices(names, k=5)
        return f"---\naliases: [{one}]\n---\n## {two}\n[[{three}|{four}]] [[{five}#{one}]] [[{two}]]\n"

    def everything(workspace):
        report = workspace.report(suggest=True, activity_days=0, codes=["E4", "V2", "V3"])
        return list(map(report.finding_json, report.findings))

    root = make_vault({"Log.md": note()})
    live = Workspace(root)
    for turn in range(25):
        path = f"{chance.choice('ab')}/{chance.choice(names)}.md"
        if (root / path).exists() and chance.random() < 0.6:
            (root / path).unlink()
        else:
            write_files(root, {path: note() + str(turn)})
        live.refresh([path])
        assert everything(live) == everything(Workspace(root, use_cache=False))


# Headings

KILN = {"Kiln.md": "# Kiln\n## Bisque firing\nSlow to 600.\n## Cooling\nLid shut.\n"}


@pytest.mark.parametrize(
    ("link", "expected"),
    [
        ("[[Kiln#Bisque-firing]]", [("Kiln.md#Bisque firing", "punctuation", True)]),
        ("[[Kiln#Bisque firng]]", [("Kiln.md#Bisque firing", "similar", False)]),
        ("[[Kiln#Cooling#Bisque firing]]", [("Kiln.md#Bisque firing", "elsewhere", True)]),
        ("[[Kiln#Glaze firing]]", [("Glaze.md#Glaze firing", "anchor", False)]),
        ("[[Kiln#^cone]]", [("Glaze.md#^cone", "anchor", False)]),
        ("[[Kiln#Raku]]", []),  # Another note's title.
        ("[[Kiln#Notes]]", []),  # Two notes have it.
        ("[[Kiln#Raku firing]]", []),
    ],
)
def test_a_heading_is_found_in_its_note_or_in_another(make_vault, link, expected):
    others = {"Glaze.md": "## Glaze firing\nSix. ^cone\n## Notes\n", "Raku.md": "# Raku\n## Notes\n"}
    assert advice(Workspace(make_vault(KILN | others | {"Log.md": link})), "V2") == expected


@pytest.mark.parametrize("is_committed", [True, False])
def test_a_heading_is_followed_through_git(make_vault, is_committed):
    files = {"Oven.md": KILN["Kiln.md"], "Log.md": "[[Kiln#Bisque firing]]", "Later.md": "[[Kiln#Cooling]]"}
    root = init_repository(make_vault({f"vault/{path}": text for path, text in files.items()})) / "vault"
    commit(root)
    git(root, "mv", "Oven.md", "Kiln.md")
    commit(root)
    write_files(root, {"Kiln.md": "# Kiln\n## Loading\nTight.\n## First pass\nSlow to 600.\n"})
    write_files(root, {"After.md": "## Cooling\r\nLid shut.\r\n"})
    if is_committed:
        commit(root)
    workspace = Workspace(root)
    assert advice(workspace, "V2") == [("Kiln.md#First pass", "git", True)]
    assert advice(workspace, "V2", "Later.md") == [("After.md#Cooling", "moved", True)]
    fix(workspace, "V2")
    assert (root / "Log.md").read_text() == "[[Kiln#First pass|Kiln > Bisque firing]]"
    assert (root / "Later.md").read_text() == "[[After#Cooling|Kiln > Cooling]]"


def test_a_repositorys_own_settings_run_no_program(make_vault, tmp_path):
    root = init_repository(make_vault(KILN | {"Log.md": "[[Kiln#Cooling]]"}))
    commit(root)
    write_files(root, {"Kiln.md": KILN["Kiln.md"].replace("Cooling", "Rest"), ".gitattributes": "* diff=x filter=x"})
    for key in ("diff.x.textconv", "diff.x.command", "filter.x.clean", "filter.x.smudge"):
        git(root, "config", key, f"touch '{tmp_path.as_posix()}/ran'")
    assert advice(Workspace(root), "V2") == [("Kiln.md#Rest", "git", True)]
    assert not (tmp_path / "ran").exists()


def test_a_heading_that_only_took_anothers_place_is_not_sure(make_vault):
    root = init_repository(make_vault(KILN | {"Log.md": "[[Kiln#Cooling]]"}))
    commit(root)
    write_files(root, {"Kiln.md": KILN["Kiln.md"].replace("Cooling\nLid shut.", "Unloading\nWear gloves.")})
    assert advice(Workspace(root), "V2") == [("Kiln.md#Unloading", "position", False)]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("[[Kiln#Gone|so]]", "[[Glaze log#Cone 6|so]]"),
        ("![[#Gone]]", "![[Glaze log#Cone 6]]"),
        ("[so](Kiln.md#gone)", "[so](sub/Glaze%20log.md#Cone%206)"),
        ("[so](#gone)", "[so](sub/Glaze%20log.md#Cone%206)"),
    ],
)
def test_a_heading_in_another_note_can_be_picked(make_vault, before, after):
    root = make_vault(KILN | {"sub/Glaze log.md": "## Cone 6\n", "Log.md": before})
    workspace = Workspace(root)
    options = offer(workspace, "V2", "pick").questions[0].options()
    fix(workspace, "V2", "pick", next(each.value for each in options if each.label == "Glaze log#Cone 6"))
    assert (root / "Log.md").read_text() == after


# Ambiguous links

TWINS = {"tools/rib.md": "---\naliases: Scraper\n---\n## Care\n", "makers/Rib.md": "", "tools/Wire.md": ""}


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"Log.md": "[[RIB]]"}, []),
        ({"Log.md": "[[RIB|Rib]]"}, []),
        ({"Log.md": "[[rib]]"}, [("tools/rib.md", "case", False)]),
        ({"Log.md": "[[RIB|scraper]]"}, [("tools/rib.md", "text", False)]),
        ({"Log.md": "[[RIB#Care]]"}, [("tools/rib.md", "only_anchor", True)]),
        ({"Log.md": "[[Wire]]\n[[RIB]]\n[[Wire]]"}, [("tools/rib.md", "neighbours", False)]),
        ({"Log.md": "[[RIB]]", "makers/Rib.md": "[[Log]]"}, [("makers/Rib.md", "links_back", False)]),
        ({"Log.md": "[[Rib]]", "makers/Rib.md": "[[Log]]"}, [("makers/Rib.md", "case", True)]),
        ({"Log.md": "[[Rib|scraper]]"}, []),
    ],
)
def test_which_namesake_is_meant(make_vault, files, expected):
    assert advice(Workspace(make_vault(TWINS | files)), "V3") == expected


def test_a_link_means_its_own_note_only_for_a_heading(make_vault):
    workspace = Workspace(make_vault(TWINS | {"makers/Rib.md": "[[Rib]]", "tools/rib.md": "## Care\n[[rib#Care]]"}))
    assert advice(workspace, "V3", "makers/Rib.md") == [("tools/rib.md", "not_itself", True)]
    assert advice(workspace, "V3", "tools/rib.md") == [("tools/rib.md", "only_anchor", True)]


def test_spelling_out_a_path_keeps_what_the_reader_saw(make_vault):
    text = '---\nby: "[[rib]]"\n---\n[[rib]] [[rib|it]] [[rib#Care]] ![[rib]]\n\n| a |\n|---|\n| [[rib]] |\n'
    root = make_vault(TWINS | {"Log.md": text})
    fix(Workspace(root), "V3")
    assert (root / "Log.md").read_text() == (
        '---\nby: "[[tools/rib|rib]]"\n---\n'
        "[[tools/rib|rib]] [[tools/rib|it]] [[tools/rib#Care|rib > Care]] ![[tools/rib]]\n\n"
        "| a |\n|---|\n| [[tools/rib\\|rib]] |\n"
    )


def test_with_no_evidence_it_asks_and_shows_what_differs(make_vault):
    workspace = Workspace(make_vault({"long/way/a/x/Rib.md": "a", "long/way/b/x/Rib.md": "b", "Log.md": "[[Rib]]"}))
    (question,) = offer(workspace, "V3", "fix").questions
    assert [(each.label, each.note) for each in question.options()] == [
        ("a/x/Rib", "it leads here now"),
        ("b/x/Rib", ""),
    ]


def test_links_can_be_pinned_where_they_lead_but_not_to_their_own_note(make_vault):
    files = {"a/Rib.md": "[[Rib]]", "b/Rib.md": "", "a/Pin.md": "", "b/Pin.md": "", "Log.md": "[[Rib]] [[Pin]]"}
    root = make_vault(files)
    fix(Workspace(root), "V3", "pick")
    assert (root / "Log.md").read_text() == "[[a/Rib|Rib]] [[a/Pin|Pin]]"
    assert (root / "a/Rib.md").read_text() == "[[Rib]]"


def test_the_report_has_suggestions_for_all_three_rules(make_vault, run):
    root = make_vault(KILN | TWINS | {"Log.md": "[[Scraper]] [[Kiln#Cooling!!-]]\n\n[[rib|a]]"})
    found = json.loads(run(root, "audit", "--json", "--suggest", "--select", "E4,V2,V3").stdout)["findings"]
    assert [each["suggestions"] for each in found] == [
        [{"path": "tools/rib.md", "reason": "alias", "why": "has this alias", "score": 98, "sure": True}],
        [
            {"path": "Kiln.md", "subpath": "Cooling", "reason": "punctuation", "score": 99, "sure": True}
            | {"why": "differs only in punctuation; in the note that the link names"}
        ],
        [{"path": "tools/rib.md", "reason": "case", "why": "same letter case", "score": 75, "sure": False}],
    ]
