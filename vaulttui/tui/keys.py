"""Every key. One has one meaning on all screens; its id is what the user's settings remap."""

from textual.binding import Binding

from vaulttui.common.translation import phrase, tr

# The id, then the keys, the footer's label and the help's sentence.
KEYS = {
    "triage": ("1", phrase("Triage"), phrase("Go to the findings")),
    "review": ("2", phrase("Review"), phrase("Go to what waits for approval")),
    "recovery": ("3", phrase("Recovery"), phrase("Go to interrupted operations and the history")),
    "notes": ("4", phrase("Notes"), phrase("Find and read notes")),
    "up": ("up,k", phrase("Up"), phrase("Move up")),
    "down": ("down,j", phrase("Down"), phrase("Move down")),
    "top": ("home,g", phrase("Top"), phrase("Go to the first row")),
    "bottom": ("end,G", phrase("Bottom"), phrase("Go to the last row")),
    "page_up": ("pageup", phrase("Page up"), phrase("Move a page up")),
    "page_down": ("pagedown", phrase("Page down"), phrase("Move a page down")),
    "collapse": ("left,h", phrase("Close"), phrase("Close the group")),
    "expand": ("right,l", phrase("Expand"), phrase("Open the group")),
    "fix": ("f", phrase("Fix"), phrase("Apply the suggested fix")),
    "pick": ("p", phrase("Pick"), phrase("Fix it with a file, heading or value that you pick")),
    "create": ("c", phrase("Create"), phrase("Create the missing note")),
    "remove": ("x", phrase("Remove"), phrase("Take the link, heading or property away")),
    "move": ("m", phrase("Rename"), phrase("Rename or move, with every link")),
    "merge": ("M", phrase("Merge"), phrase("Merge the note into another")),
    "delete": ("d", phrase("Delete"), phrase("Delete the file; history keeps a copy")),
    "compare": ("v", phrase("View"), phrase("View the difference from the original, or the kept copies")),
    "accept": ("a", phrase("Accept"), phrase("Accept the finding, or take that back")),
    "accept_more": ("A", phrase("Accept…"), phrase("Accept a rule under a folder, or all of today's findings")),
    "stage": ("s", phrase("Stage"), phrase("Gather fixes, to review them together")),
    "mend": ("exclamation_mark", phrase("Mend"), phrase("Mend the links that a rename outside left behind")),
    "tools": ("t", phrase("Tools"), phrase("List every refactoring")),
    "outline": ("H", phrase("Outline"), phrase("List the note's headings, to rename or extract a section")),
    "extract": ("X", phrase("Extract"), phrase("Move the section into a new note")),
    "occurrences": ("L", phrase("Unlinked"), phrase("List where the note is named without a link")),
    "tag": ("number_sign", phrase("Tag"), phrase("Add or remove a tag")),
    "property": ("equals_sign", phrase("Property"), phrase("Set, remove or convert a property")),
    "mark_all": ("asterisk", phrase("Mark all"), phrase("Mark all that were found, or none")),
    "sort": ("S", phrase("Sort"), phrase("Sort the results")),
    "columns": ("C", phrase("Columns"), phrase("Show a property as a column, or hide it")),
    "searches": ("apostrophe", phrase("Searches"), phrase("Save this search, or open a saved one")),
    "jump": ("J", phrase("Jump"), phrase("See the same files in Triage, or in Notes")),
    "new": ("n", phrase("New"), phrase("Write a new note")),
    "recall": ("R", phrase("Recall"), phrase("See where the work stands")),
    "ask": ("K", phrase("Ask"), phrase("Ask a question of the vault")),
    "approve": ("y", phrase("Approve"), phrase("Approve the plan and write it")),
    "reject": ("r", phrase("Reject"), phrase("Reject the plan")),
    "next_edit": ("right_square_bracket", phrase("Next"), phrase("Go to the next edit, or the next tab")),
    "previous_edit": (
        "left_square_bracket",
        phrase("Previous"),
        phrase("Go to the previous edit, or the previous tab"),
    ),
    "mentions": ("i", phrase("Mentions"), phrase("Include mentions in code and comments, or leave them")),
    "keep_words": (
        "W",
        phrase("Keep words"),
        phrase("Keep the words that each link shows, or let them follow the name"),
    ),
    "options": ("O", phrase("Options"), phrase("Change an option of the refactoring")),
    "waiting": ("w", phrase("Waiting"), phrase("Choose among the plans that wait")),
    "roll_back": ("B", phrase("Roll back"), phrase("Put the marked files back as they were")),
    "finish": ("F", phrase("Finish"), phrase("Finish the operation in the marked files")),
    "dismiss": ("D", phrase("Dismiss"), phrase("Close the journal, and leave the files as they are")),
    "save": ("ctrl+s", phrase("Review"), phrase("Review the new note")),
    "fold": ("z", phrase("Fold"), phrase("Fold all groups, or identical edits")),
    "whole_lines": ("Z", phrase("Whole lines"), phrase("Show a diff's long lines whole, or only their changed words")),
    "open": ("enter", phrase("Open"), phrase("Open the group, note or diff")),
    "back": ("escape", phrase("Back"), phrase("Go back, deciding nothing")),
    "pane": ("tab", phrase("Pane"), phrase("Go to the next pane")),
    "filter": ("slash", phrase("Filter"), phrase("Filter or find")),
    "mark": ("space", phrase("Mark"), phrase("Mark or unmark; in a review, leave out or take in")),
    "by_file": ("b", phrase("By file"), phrase("Group by file, or by rule again")),
    "accepted": ("full_stop", phrase("Accepted"), phrase("Show the accepted findings, or the open ones again")),
    "undo": ("u", phrase("Undo"), phrase("Undo the last operation, or the chosen one")),
    "edit": ("e", phrase("Edit"), phrase("Open the file in your editor, at the line")),
    "obsidian": ("o", phrase("Obsidian"), phrase("Open the file in Obsidian")),
    "palette": ("ctrl+p", phrase("Commands"), phrase("Open the command palette")),
    "help": ("question_mark", phrase("Help"), phrase("List the keys")),
    "quit": ("q", phrase("Quit"), phrase("Quit")),
}


# The ids that the first release had. A setting may have given any other's key away before that key had a meaning.
_FIRST_IDS = (
    "triage review recovery notes up down top bottom page_up page_down collapse expand fix pick create remove move "
    "merge delete compare accept accept_more stage mend tools new recall ask approve reject next_edit previous_edit "
    "mentions waiting roll_back finish dismiss save fold open back pane filter mark by_file accepted undo edit "
    "obsidian palette help quit"
)
_NO_KEY = "none"


def bind(name: str, action: str = "", *, show: bool = False, label: str = "") -> Binding:
    keys, own_label, sentence = KEYS[name]
    return Binding(keys, action or name, label or own_label, show=show, tooltip=sentence, id=name)


def _key_names(keys: str) -> list[str]:
    return [binding.key for binding in Binding.make_bindings([Binding(keys, "")])]


def keymap(remapped: dict[str, str]) -> dict[str, str]:
    """The user's keys. A newer action whose key they have taken is left to the palette."""
    taken = {name for keys in remapped.values() for name in _key_names(keys)}
    newer = KEYS.keys() - _FIRST_IDS.split() - remapped.keys()
    return remapped | {name: f"{_NO_KEY}_{name}" for name in newer if taken.intersection(_key_names(KEYS[name][0]))}


def remapping_fault(remapped: dict[str, str]) -> str:
    """What is wrong with the user's keys, or nothing."""
    if unknown := sorted(remapped.keys() - KEYS.keys()):
        return tr("no key has the id {name!r}", name=unknown[0])
    for name, keys in remapped.items():
        if not all(map(str.strip, keys.split(","))):
            return tr("{name} is given an empty key", name=name)
    owners: dict[str, str] = {}
    chosen = keymap(remapped)
    for name, (keys, _, _) in KEYS.items():
        for key in _key_names(chosen.get(name, keys)):
            if owners.setdefault(key, name) != name:
                return tr("{key!r} is the key of both {other} and {name}", key=key, other=owners[key], name=name)
    return ""
