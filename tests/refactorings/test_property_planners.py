import pytest

from vaulttui.audit.fixes.quote_values import QuoteValues
from vaulttui.common.errors import CannotEdit, Invalid, NotFound
from vaulttui.refactorings.remove_property import RemoveProperty
from vaulttui.refactorings.rename_property import RenameProperty
from vaulttui.refactorings.rename_tag import RenameTag
from vaulttui.refactorings.set_property import SetProperty
from vaulttui.requests.codec import decode_request, encode_request
from vaulttui.storage.plan import Choices
from vaulttui.workspace.workspace import Workspace


def note(yaml, body=""):
    return f"---\n{yaml}\n---\n{body}"


@pytest.fixture
def plan(make_vault):
    return lambda request, files, *choices: Workspace(make_vault(files)).plan(request, *choices)


def changed(plan):
    return {change.path: change.after.decode() for change in plan.changes}


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("#rye #RYE/Dark #ryegrass `#rye` a#rye [[a#rye]]", "#oat #oat/Dark #ryegrass `#rye` a#rye [[a#rye]]"),
        (note("Tags: [7, '#Rye', x, x, rye/dark] # c"), note("Tags: [7, '#oat', x, x, oat/dark] # c")),
        (note("tags:\n- rye\n- x\n- Oat\n-", "#rye"), note("tags:\n- x\n- Oat\n-", "#oat")),
        (note("tags: [rye, RYE]\nother: [rye]"), note("tags: [oat]\nother: [rye]")),
        (note("tags: x, rye,y"), note("tags: x, oat,y")),
        (note('tags: "#rye, #oat"'), note('tags: "#oat"')),
        ("\ufeff---\r\ntags: rye\r\n---\r\n🔥 #rye\r\n", "\ufeff---\r\ntags: oat\r\n---\r\n🔥 #oat\r\n"),
    ],
)
def test_rename_tag(plan, before, after):
    assert changed(plan(RenameTag("#rye", "oat"), {"a.md": before, "b.md": "#other"})) == {"a.md": after}


def test_nested_tags(plan):
    files = {"a.md": "#a/b #a/b/c #a/bc #a"}
    assert changed(plan(RenameTag("a/b", "가마"), files)) == {"a.md": "#가마 #가마/c #a/bc #a"}
    assert changed(plan(RenameTag("a/b", "x/y", exact=True), files)) == {"a.md": "#x/y #a/b/c #a/bc #a"}


def test_each_tag_is_an_edit_that_can_be_left_out(plan):
    request, files = RenameTag("rye", "oat"), {"a.md": note("tags:\n- oat\n- rye", "#rye\n#rye")}
    edits = plan(request, files).edits
    assert [(edit.line, edit.before, edit.after) for edit in edits] == [
        (4, "- rye", ""),
        (6, "#rye", "#oat"),
        (7, "#rye", "#oat"),
    ]
    narrowed = plan(request, files, Choices(skipped_edits=frozenset([edits[1].id])))
    assert changed(narrowed) == {"a.md": note("tags:\n- oat", "#rye\n#oat")}


@pytest.mark.parametrize("new", ["", "two words", "2026", "a//b", "a,b", "a/", "rye"])
def test_a_bad_new_tag_is_refused(plan, new):
    with pytest.raises(Invalid):
        plan(RenameTag("rye", new), {"a.md": "#rye"})


@pytest.mark.parametrize("request_", [RenameTag("barly", "x"), RenameProperty("barly", "x")])
def test_an_unused_name_gets_the_nearest(plan, request_):
    with pytest.raises(NotFound, match="Did you mean barley"):
        plan(request_, {"a.md": note("barley: 1", "#barley")})


def test_rename_property_names_what_it_cannot_reach(plan):
    files = {
        "a.md": note("old:  1 # c"),
        "both.md": note("old: 1\nnew: 2"),
        "invalid.md": note("old: @x"),
    }
    result = plan(RenameProperty("old", "new"), files)
    assert changed(result) == {"a.md": note("new:  1 # c")}
    assert [name for name in files if any(name in warning for warning in result.warnings)] == [*files][1:]


def test_set_and_remove_take_notes_and_folders(plan):
    files = {"a.md": "text", "f/b.md": note("k: 1\nz: 2"), "f/c.md": note("k: [x]"), "f/d.png": "", "e.md": ""}
    assert changed(plan(SetProperty("k", ["x"], ["a", "f"]), files)) == {
        "a.md": note("k: [x]", "text"),
        "f/b.md": note("k: [x]\nz: 2"),
    }
    assert changed(plan(RemoveProperty("k", ["a.md", "f/b.md"]), files)) == {"f/b.md": note("z: 2")}
    with pytest.raises(NotFound):
        plan(SetProperty("k", 1, ["zzz"]), files)
    with pytest.raises(Invalid):
        plan(SetProperty("", 1, ["a"]), files)


def test_quoting_repairs_what_it_can_and_names_the_rest(plan):
    files = {"a.md": note("by: @me"), "b.md": note("k: [open"), "c.md": note("k: 1")}
    result = plan(QuoteValues(["."]), files)
    assert changed(result) == {"a.md": note('by: "@me"')}
    assert [entry["path"] for entry in result.report["leftAlone"]] == ["b.md"]
    with pytest.raises(CannotEdit, match=r"b\.md"):
        plan(QuoteValues(["b.md"]), files)


def test_a_negative_number_is_a_value_and_not_an_option(make_vault, run):
    root = make_vault({"a.md": "text"})
    assert run(root, "set-property", "offset", "-1.5", "a", "-y").exit_code == 0
    assert (root / "a.md").read_text() == note("offset: -1.5", "text")


@pytest.mark.parametrize(
    "request_",
    [RenameTag("a", "b", True), RenameProperty("a", "b"), SetProperty("k", None, ("a",)), QuoteValues(("a",))],
)
def test_a_request_can_be_stored(request_):
    assert decode_request(encode_request(request_)) == request_
