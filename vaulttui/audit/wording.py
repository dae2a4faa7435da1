"""Findings in words."""

from vaulttui.audit.finding import Finding
from vaulttui.language import phrase, tr

# Each rule's title, and why it matters.
_RULES = {
    "E1": (phrase("No frontmatter"), phrase("Searches and scripts that go by properties pass this note over.")),
    "E2": (phrase("Missing properties"), phrase("Queries that go by these properties leave this note out.")),
    "E3": (phrase("Names off convention"), phrase("The name does not follow the vault's pattern for its type.")),
    "E4": (phrase("Broken links"), phrase("It leads nowhere, and no backlink shows it.")),
    "E5": (phrase("Orphan notes"), phrase("No link leads here, so only a search will find it again.")),
    "E6": (phrase("Stale inbox"), phrase("It was captured and never worked on.")),
    "E7": (phrase("Stale drafts"), phrase("It was begun and neither finished nor put away.")),
    "E8": (phrase("Ready to promote"), phrase("Many notes lean on this one; it may deserve to be evergreen.")),
    "E9": (phrase("Two spellings"), phrase("A search for one spelling misses the notes that use the other.")),
    "E10": (phrase("Misplaced notes"), phrase("Its folder and its type disagree.")),
    "E11": (phrase("Outside the layout"), phrase("Tools that rely on the vault's folders do not look here.")),
    "E12": (phrase("Stale wiki pages"), phrase("Nobody has confirmed lately that it is still true.")),
    "V1": (phrase("Invalid frontmatter"), phrase("Obsidian ignores all of this note's properties, tags and aliases.")),
    "V2": (phrase("Broken headings"), phrase("The link opens the top of the note, and an embed shows nothing.")),
    "V3": (phrase("Ambiguous links"), phrase("The file that it opens can change when any of them moves.")),
    "V4": (phrase("Invalid properties"), phrase("Queries and rules cannot rely on this value.")),
    "V5": (phrase("Unused attachments"), phrase("It takes space, and no note shows it.")),
    "V6": (phrase("Sync conflicts"), phrase("Two versions exist, and one may hold edits that the other lacks.")),
    "V7": (phrase("Unportable names"), phrase("The vault cannot be synced whole to every device.")),
    "V8": (phrase("Empty notes"), phrase("It hides a broken link, and says nothing.")),
    "V9": (phrase("Duplicate notes"), phrase("The copies will drift apart as soon as one is edited.")),
    "V10": (phrase("Unreadable files"), phrase("Its text and links may be missed, or shown wrongly.")),
}


def title(code: str) -> str:
    return tr(_RULES[code][0])


def importance(code: str) -> str:
    return tr(_RULES[code][1])


def detail(finding: Finding) -> str:
    lists = {name: ", ".join(finding.texts(name)) for name, value in finding.fields.items() if isinstance(value, list)}
    return tr(finding.message, **finding.fields | lists)


def place(finding: Finding) -> str:
    return finding.path + "".join(f":{number}" for number in (finding.line, finding.column) if number)
