"""Tell the links to notes that are merely not written yet from those that have lost their note.

A missing target is not written yet if it is linked as a future note would be, no note has or had its name, and none has
a name much like it. The text report and Triage both count by this. Every text audit pays for it, so it looks up the
missing targets alone, and does without the index of suggestions.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from vaulttui.audit.suggestions.history import RenameHistory
from vaulttui.audit.suggestions.names import bare_name, own_names
from vaulttui.audit.suggestions.prose import ProseIndex, ProseLookup
from vaulttui.audit.suggestions.ranking import Evidence
from vaulttui.audit.suggestions.real_words import TrustedSpelling, WrittenName
from vaulttui.audit.suggestions.similar import worth_of
from vaulttui.audit.suggestions.templates import TemplateFolders
from vaulttui.audit.suggestions.word_index import PartialWordIndex, WordIndex
from vaulttui.audit.suggestions.words import Words, distinct_words_of, is_only_numbers, kinship, word_likeness, words_of
from vaulttui.common.paths import folder_of, is_hidden, is_media, name_of, unportable_part
from vaulttui.syntax.document import Reference
from vaulttui.syntax.file_kinds import is_note
from vaulttui.syntax.links.shown_text import has_own_text, own_text
from vaulttui.vault.config.accepted_findings import target_key
from vaulttui.vault.index.resolver import NOWHERE
from vaulttui.vault.model import Model


class _MissingTarget(NamedTuple):
    key: str  # As `target_key` gives it.
    words: Words  # Of its name, without the folders.
    sources: set[str]
    texts: set[str]  # What its links show in place of its name.


def find_unwritten_targets(model: Model, history: RenameHistory, prose: ProseIndex | None = None) -> frozenset[str]:
    """Find the targets of broken links that are not written yet, each as `target_key` gives it.

    Pass an index of the prose if one is kept anyway. The answer is the same without.
    """
    targets = [target for target in _future_notes(model) if not history.has_existed(target.key)]
    if not targets:
        return frozenset()
    templates = TemplateFolders(model)
    names = _names_of(model, templates, model.paths())
    targets = _without_a_namesake(targets, names)
    return frozenset(target.key for target in _unlike_any_name(model, templates, targets, names, prose))


def _future_notes(model: Model) -> list[_MissingTarget]:
    """List the missing targets that could be notes yet to write: plainly wikilinked, and possible to create."""
    links: defaultdict[str, list[tuple[str, Reference]]] = defaultdict(list)
    for source, resolutions in model.graph.resolutions.items():
        if NOWHERE in resolutions and not is_hidden(source):
            for link, resolution in model.links(source):
                if resolution.is_broken and link.kind == "link":
                    links[target_key(link.target)].append((source, link))
    targets = {
        key: _MissingTarget(key, words_of(name_of(key)), {source for source, _ in found}, set())
        for key, found in links.items()
        if _could_be_created(model, key) and _are_plain_wikilinks([link for _, link in found])
    }
    with_text: defaultdict[str, list[Reference]] = defaultdict(list)
    for source, link in (pair for key in targets for pair in links[key]):
        if has_own_text(link):
            with_text[source].append(link)
    for source, its_links in with_text.items():
        data = model.text_of(source)
        for link in its_links:
            targets[target_key(link.target)].texts.add(own_text(link, data))
    return list(targets.values())


def _could_be_created(model: Model, target: str) -> bool:
    """Tell whether a missing target could be a new note: its name is a portable note's, and its folder exists."""
    if is_media(target) or target.endswith((".canvas", ".base")) or unportable_part(target):
        return False
    return not folder_of(target) or model.resolver.has_folder(folder_of(target))


def _are_plain_wikilinks(links: list[Reference]) -> bool:
    """Tell whether the links to a missing note include a wikilink, and none embeds it or names a heading."""
    if any(link.subpath or link.form in ("embed", "image") for link in links):
        return False
    return any(link.form == "wikilink" for link in links)


def _names_of(model: Model, templates: TemplateFolders, paths: Iterable[str]) -> set[Words]:
    """Collect the words of every name by which a link could mean one of these files. Templates are left out."""
    names = set()
    for path in paths:
        if is_hidden(path):
            continue
        if is_note(path) and not templates.contain(path):
            for _, name in own_names(path, model.document(path)):
                names.add(name)
        elif path.lower().endswith(".canvas"):
            names.add(bare_name(path))
    return distinct_words_of(names) - {()}


def _without_a_namesake(targets: list[_MissingTarget], names: set[Words]) -> list[_MissingTarget]:
    """Drop the targets whose name, path or links' text is a note's name but for spacing and punctuation."""
    unspaced = set(map("".join, names))

    def is_taken(text: str) -> bool:
        """Tell whether some note goes by this name, but for case, spacing and punctuation."""
        words = words_of(text)
        return words in names if is_only_numbers(words) else "".join(words) in unspaced  # `1.2` is not `12`.

    return [target for target in targets if not any(map(is_taken, {target.key, name_of(target.key), *target.texts}))]


def _unlike_any_name(
    model: Model, templates: TemplateFolders, targets: list[_MissingTarget], names: set[Words], prose: ProseIndex | None
) -> Iterator[_MissingTarget]:
    """Yield the missing targets that are no typo of an existing note's name, nor one with a word more or less."""
    index = PartialWordIndex(names, [target.words for target in targets])
    doubtful: list[tuple[_MissingTarget, list[Words]]] = []
    unread = ProseIndex(model)
    for target in targets:
        trusted = TrustedSpelling(name_of(target.key), unread)
        near = [name for name in index.closest(target.words) if _is_like_one_of(trusted, [name], index)]
        if near and len(target.sources) == 1:  # A note seldom links to itself.
            own = _names_of(model, templates, target.sources)
            near = [name for name in near if name not in own]
        if near:
            doubtful.append((target, near))
        else:
            yield target
    # The prose tells a typo from a real word. It is read only if one is in question, and then only for those words.
    in_question = {word for target, near in doubtful for word in _differing_words(target.words, near)}
    prose = prose or ProseLookup(model, in_question)
    for target, near in doubtful:
        written = WrittenName(name_of(target.key), prose, is_repeated=len(target.sources) > 1)
        if not _is_like_one_of(written, near, index):
            yield target


def _differing_words(wanted: Words, names: list[Words]) -> Iterator[str]:
    """Yield both words wherever a word of `wanted` may be a typo or another form of a word in one of `names`."""
    for name in names:
        missing, extra = Counter(wanted) - Counter(name), Counter(name) - Counter(wanted)
        yield from (each for word in missing for form in extra if kinship(word, form) for each in (word, form))


def _is_like_one_of(written: WrittenName, names: list[Words], index: WordIndex) -> bool:
    """Tell whether a written name respells one of `names`, or shares enough words with one to suggest it."""
    evidence = Evidence()
    for name in names:
        alike = word_likeness(written.words, name, index.weight, kinship=written.kinship)
        if alike and written.is_respelling_of(name):
            return True
        evidence.add(" ".join(name), "name", "words", worth_of(alike))
    return bool(evidence.ranked())
