"""Give links another form or style of path. Each leads where it did, and shows the same text."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Literal, get_args

import msgspec

from vaulttui.common.paths import fold, folder_of, without_md
from vaulttui.common.text import encode, some_of
from vaulttui.common.translation import phrase, tr
from vaulttui.edit.draft import Draft, FileChoice, Rewrite, rewritten
from vaulttui.edit.file_choice import chosen_or_all
from vaulttui.edit.links.new_links import PathStyle, styled_target
from vaulttui.edit.special_files import is_symlink_to_note
from vaulttui.edit.unread_files import warn_of_unread
from vaulttui.syntax.document import URL_FORMS, WIKI_FORMS, Document, Reference
from vaulttui.syntax.file_kinds import has_anchors, is_note
from vaulttui.syntax.markdown.anchors import Anchors, heading_for_link
from vaulttui.syntax.parser import parse
from vaulttui.syntax.quoted_text import escaped
from vaulttui.syntax.rewrite import link_forms
from vaulttui.syntax.rewrite.linked_text import LinkedText
from vaulttui.syntax.spans import Splice
from vaulttui.vault.index.resolver import Resolution

LinkForm = Literal["wikilink", "markdown"]
Reason = Literal["inProperties", "broken", "ambiguous", "noOtherForm"]

_FORMS: dict[LinkForm, tuple[str, ...]] = {"wikilink": WIKI_FORMS, "markdown": ("markdown", "image", "definition")}
_SPOILS_A_WIKILINK = re.compile(r"[|\\]|\[\[|\]\]|\]$")
_MOST_TRIED_ALONE = 50


_WARNINGS: dict[Reason, str] = {
    "inProperties": phrase("{count:,} link in a property stays: {names}|{count:,} links in properties stay: {names}"),
    "broken": phrase("{count:,} broken link stays: {names}|{count:,} broken links stay: {names}"),
    "ambiguous": phrase("{count:,} ambiguous link stays: {names}|{count:,} ambiguous links stay: {names}"),
    "noOtherForm": phrase(
        "{count:,} link that the other form cannot say stays: {names}"
        "|{count:,} links that the other form cannot say stay: {names}"
    ),
}


def convert_links(draft: Draft, to: LinkForm, style: PathStyle | None, where: FileChoice) -> None:
    """Convert the links in the chosen files, or in all, and report those that stay, by reason."""
    converter = Converter(draft, to, style)
    for path in chosen_or_all(draft, where):
        is_text = is_note(path) or path.lower().endswith(".canvas")
        if is_text and converter.has_work_in(path) and not is_symlink_to_note(draft, draft.origin(path)):
            with draft.attempt(path):
                converter.convert(path)
    draft.keeps_links, draft.needs_every_edit = True, False
    draft.report["linksLeft"] = {reason: len(converter.left[reason]) for reason in get_args(Reason)}
    for reason, message in _WARNINGS.items():
        if places := converter.left[reason]:
            draft.warn(tr(message, count=len(places), names=some_of(list(dict.fromkeys(places)))))
    warn_of_unread(draft)


class _CannotConvert(Exception):
    """Signal that a link cannot be converted, and why."""

    def __init__(self, reason: Reason) -> None:
        self.reason = reason


class Converter:
    """Convert links file by file. With no `style`, the form's usual one is taken, and wikilinks are not restyled."""

    def __init__(self, draft: Draft, to: LinkForm, style: PathStyle | None) -> None:
        self.left: defaultdict[Reason, list[str]] = defaultdict(list)  # The place of each link that stays.
        self._draft, self._resolver, self._to = draft, draft.resolver, to
        self._style: PathStyle = style or ("shortest" if to == "wikilink" else "relative")
        self._restyles = bool(style) or to == "markdown"
        self._model, self._is_first_step = draft.model, not (draft.log.deleted or any(draft.touched()))
        self._targets: dict[tuple[str, str], str | None] = {}

    def has_work_in(self, path: str) -> bool:
        """Tell, without reading the file, whether it has a link that may need converting."""
        return any(map(self._is_concerned, self._draft.cached_document(path).references))

    def _is_concerned(self, link: Reference) -> bool:
        """Tell whether a link is one to convert: it has the other form, or its path may need restyling."""
        if link.kind == "mention" or link.language or link.form == "html":
            return False
        if link.form in _FORMS[self._to]:
            return self._restyles and link.kind == "link" and not link.in_properties
        return link.form in WIKI_FORMS or link.form in URL_FORMS

    def convert(self, path: str) -> None:
        """Stage the conversion of one file's links, and record in `left` those that cannot take the new form."""
        text = LinkedText(path, self._draft.bytes_of(path), self._draft.document(path))
        rewrites = []
        for link, (target, fitting) in self._resolved(text):
            if not self._is_concerned(link):
                continue
            try:
                if splices := self._splices(text, link, target, fitting):
                    rewrites.append(Rewrite(link.form, link.start, link.end, splices))
            except _CannotConvert as left:
                if link.form not in _FORMS[self._to]:
                    self.left[left.reason].append(f"{path}:{link.line}")
        if any(text.has_ambiguous_markup(rewrite.start, rewrite.end) for rewrite in rewrites):
            rewrites = self._keep_safe(text, rewrites)
        with self._draft.keeping_link_names(path):
            self._draft.edit(path, rewrites, links_only=True, keeps_links=True)

    def _resolved(self, text: LinkedText) -> Iterator[tuple[Reference, Resolution]]:
        """Yield each reference of the file with where it leads."""
        if self._is_first_step and text.document is self._model.document(text.path):
            return self._model.links(text.path)
        links = text.document.references
        return zip(links, self._resolver.resolve_all(links, text.path), strict=True)

    def _splices(self, text: LinkedText, link: Reference, path: str | None, fitting: int) -> list[Splice]:
        """Give the splices that convert one link, or none if it is as wanted. Raise `_CannotConvert` if it must stay.

        `path` is the file that it leads to, and `fitting` the number of files that its target matches.
        """
        if link.in_properties or text.is_in_a_field(link):
            raise _CannotConvert("inProperties")
        if path is None or not self._has_its_anchor(link, path):
            raise _CannotConvert("broken")
        if fitting > 1:  # To name the file that wins would hide that another may have been meant.
            raise _CannotConvert("ambiguous")
        target = self._target(text.path, path) if link.target else ""
        if target is None or link.kind != "link" or text.is_drawing:
            raise _CannotConvert("noOtherForm")
        if link.form in _FORMS[self._to]:
            if self._to == "markdown":
                is_as_wanted = target in (link.target.removeprefix("./"), link.target, link.fallback)
                return [] if is_as_wanted else text.rewriter.target(link, target, path)
            if fold(without_md(link.target)) == fold(without_md(target)):
                return []
        written = self._written(text, link, target, path)
        if written is None:
            raise _CannotConvert("noOtherForm")
        return [Splice(link.start, link.end, encode(escaped(written, text.wrappers)))]

    def _written(self, text: LinkedText, link: Reference, target: str, path: str) -> str | None:
        """Write the whole link in the new form, or return None if that form cannot say it."""
        unwrapped = text.unwrapped(link)
        if unwrapped is None or text.is_nested(link):
            return None
        shown, parts = link_forms.shown_text(*unwrapped), self._subpath(link, path)
        if shown is None or parts is None:
            return None
        embeds = link_forms.is_embed(link)
        if self._to == "markdown":
            in_table = "|" in shown and text.is_in_table(link)
            address = link_forms.destination(target, parts)
            return link_forms.markdown_link(address, shown, embeds=embeds, in_table=in_table)
        return link_forms.wikilink(target, parts, shown, embeds=embeds, in_table=text.is_in_table(link))

    def _target(self, source: str, path: str) -> str | None:
        """Spell the target of a link from `source` to `path` in the wanted style, or return None. It is cached."""
        key = folder_of(source), path
        if key not in self._targets:
            self._targets[key] = styled_target(self._resolver, self._to, self._style, source, path)
        return self._targets[key]

    def _anchors_of(self, path: str) -> Anchors:
        """Give a note's headings and blocks as they were before the plan, which is what links still name."""
        return self._model.anchors(self._draft.origin(path))

    def _has_its_anchor(self, link: Reference, path: str) -> bool:
        """Tell whether the file at `path` has the heading or block that the link names. True if it names none."""
        if not link.subpath or not has_anchors(path):
            return True
        return self._anchors_of(path).has(link.subpath, slugs=link.form in URL_FORMS)

    def _subpath(self, link: Reference, path: str) -> list[str] | None:
        """Spell the link's heading or block for the new form, or return None. A wikilink knows no slug or HTML id."""
        if not link.subpath:
            return []
        if link.form in WIKI_FORMS or not has_anchors(path):
            return link_forms.subpath_parts(link.subpath)
        anchors = self._anchors_of(path)
        index = anchors.heading_of(link)
        if index is None:
            return [link.subpath] if anchors.has(link.subpath, slugs=False) else None
        like = msgspec.structs.replace(link, form="wikilink")
        like.subpath = "#".join(link_forms.subpath_parts(link.subpath))
        if _SPOILS_A_WIKILINK.search(like.subpath):
            like.subpath = heading_for_link(like.subpath)
        return anchors.subpath_to(index, like)

    def _keep_safe(self, text: LinkedText, rewrites: list[Rewrite]) -> list[Rewrite]:
        """Keep the rewrites after which the file still has the same links, headings, blocks and tags."""
        expected = self._meaning(text.path, text.document)

        def holds(chosen: Sequence[Rewrite]) -> bool:
            """Tell whether the file keeps its links, headings, blocks and tags if these rewrites are applied."""
            return self._meaning(text.path, parse(text.path, rewritten(text.data, chosen))) == expected

        if holds(rewrites):
            return rewrites
        sound: list[Rewrite] = []
        delicate = [[rewrite] for rewrite in rewrites if text.has_ambiguous_markup(rewrite.start, rewrite.end)]
        plain = [rewrite for rewrite in rewrites if not text.has_ambiguous_markup(rewrite.start, rewrite.end)]
        for group in (plain, *delicate[:_MOST_TRIED_ALONE]):
            if holds(sound + group):
                sound += group
        taken = {rewrite.start for rewrite in sound}
        lines = {link.start: link.line for link in text.document.references}
        self.left["noOtherForm"] += [f"{text.path}:{lines[each.start]}" for each in rewrites if each.start not in taken]
        return sound

    def _meaning(self, path: str, document: Document) -> object:
        """Sum up what a conversion must not change in a file, for comparing."""
        resolutions = self._resolver.resolve_all(document.references, path)
        links = [(link.kind, link.in_comment, link_forms.is_embed(link)) for link in document.references]
        return links, resolutions, len(document.headings), len(document.blocks), len(document.tags)
