"""An item that leaves a list leaves its comment behind."""

import pytest

LISTS = [
    ("tags:\n  - a # one\n  - b # two\n  - c\n", "tags:\n  - a # one\n  # two\n  - c\n"),
    ("tags:\n- b # two\n# above\n- a\nk: v\n", "tags:\n# two\n# above\n- a\nk: v\n"),
    ("tags:\n  - a # same\n  - 'b' # same\n", "tags:\n  - a # same\n  # same\n"),
    ("tags:\n  - a\n  - # two\n    b\n", "tags:\n  - a\n# two\n"),
    ("tags: [\n  a, # one\n  b, # two\n  c\n]\nk: v\n", "tags: [\n  a, # one\n  c\n]\n# two\nk: v\n"),
    ("tags: [a, b] # both\n", "tags: [a] # both\n"),
]


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "command",
    [
        ["rename-value", "tags", "b", "a"],
        ["rename-tag", "b", "a"],
        ["remove-tag", "b", "--where", "is:note"],
        ["set-property", "tags", "b", "--drop", "--where", "is:note"],
    ],
    ids=" ".join,
)
def test_the_comment_of_a_dropped_item_stays(reshaped, command, line_end):
    def notes(blocks):
        return {f"{number}.md": f"---\n{block}---\n".replace("\n", line_end) for number, block in enumerate(blocks)}

    before, after = zip(*LISTS, strict=True)
    assert reshaped(notes(before), *command)[0] == notes(after)


def test_the_comments_of_an_emptied_list_stay(reshaped):
    changed, _ = reshaped({"a.md": "---\ntags: # key\n  # above\n  - b # two\nk: v\n---\n"}, "remove-tag", "b", "a")
    assert changed == {"a.md": "---\ntags: [] # key\n# above\n# two\nk: v\n---\n"}


def test_the_comment_of_an_item_that_becomes_text_stays(reshaped):
    changed, _ = reshaped({"a.md": "---\nk:\n  - v # why\n---\n"}, "retype", "k", "text")
    assert changed == {"a.md": "---\nk: v\n# why\n---\n"}
