"""Pointing links elsewhere, or turning them into text. No file moves."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence

from vaulttui.audit.accepted import One, target_key
from vaulttui.audit.link_rules import link_findings
from vaulttui.errors import CannotEdit, NotFound
from vaulttui.planners.draft import Draft
from vaulttui.planners.following import Reach, rewrite_references
from vaulttui.planners.lookup import find_file, matching_files
from vaulttui.planners.request import Request
from vaulttui.planners.spelling import is_right_relative, respell
from vaulttui.syntax.anchors import linkable
from vaulttui.syntax.document import parse
from vaulttui.syntax.facts import URL_FORMS, WIKI_FORMS, Reference
from vaulttui.syntax.rewrite import Rewriter
from vaulttui.syntax.spans import Splice, spliced
from vaulttui.text import counted
from vaulttui.vault.names import name_of, stem_of
from vaulttui.vault.resolver import name_key

Links = dict[str, list[Reference]]  # By the file that holds them.
Change = Callable[[Rewriter, str, Reference], list[Splice]]


def links_at(draft: Draft, findings: Iterable[One]) -> Links:
    """The links that these findings are about, wherever the earlier steps have put them."""
    wanted: defaultdict[str, set[One]] = defaultdict(set)
    for finding in findings:
        wanted[finding.path].add(finding)
    found: Links = {}
    for origin in sorted(wanted):
        path = draft.whereabouts(origin)
        if not draft.exists(path):
            continue
        present: defaultdict[tuple[str, str], dict[int, Reference]] = defaultdict(dict)
        for link in draft.document(path).references:
            present[link.target, link.subpath][link.start] = link
        seen: Counter[tuple[str, str]] = Counter()
        for link, about in link_findings(draft.model, origin):
            if One(about.code, origin, about.key, seen[about.code, about.key]) in wanted[origin]:
                first, last = draft.trace(path, link.start)
                alike = present[link.target, link.subpath]
                starts = [first] if first in alike else [start for start in alike if first <= start <= last]
                found.setdefault(path, []).extend(alike.pop(start) for start in starts[:1])
            seen[about.code, about.key] += 1
    return found


def links_to(draft: Draft, paths: Sequence[str]) -> Links:
    """The references that lead to these files by name."""
    resolver, wanted = draft.resolver, set(paths)
    keys = [key for path in paths for key in resolver.keys_of(path)]
    return _links(draft, keys, lambda source, link: resolver.resolve(link, source)[0] in wanted)


def _links(draft: Draft, keys: Iterable[str], fits: Callable[[str, Reference], bool]) -> Links:
    found: Links = {}
    for source in draft.naming(keys):
        with draft.attempt(source):
            if links := [link for link in draft.document(source).references if link.target and fits(source, link)]:
                found[source] = links
    return found


def links_named(draft: Draft, typed: str) -> Links:
    """The references that are spelled so, or are broken and end so, or lead to the one file of that name."""
    typed = typed.strip().removeprefix("[[").removesuffix("]]")
    key, files = target_key(typed), matching_files(draft, typed)

    def fits(source: str, link: Reference) -> bool:
        target, written = draft.resolver.resolve(link, source)[0], target_key(link.fallback or link.target)
        if key in (written, target_key(link.target)):
            return link.form != "folder"
        return [target] == files if target else link.form != "folder" and written.endswith("/" + key)

    found = _links(draft, [name_key(typed), *(key for file in files for key in draft.resolver.keys_of(file))], fits)
    if not found:
        raise NotFound(f"No link has the target {typed!r}.", "`vaulttui audit --select E4` lists the broken ones.")
    return found


def change_links(draft: Draft, links: Links, change: Change, reach: Reach | None = None) -> None:
    for source, references in links.items():
        with draft.attempt(source):
            data = draft.bytes_of(source)
            changes = [(link, splices) for link in references if (splices := change(Rewriter(data), source, link))]
            _check_still_parses(draft, source, data, changes)
            rewrite_references(draft, source, changes, reach or Reach(), keeps_links=False)


def _check_still_parses(draft: Draft, source: str, data: bytes, changes: list[tuple[Reference, list[Splice]]]) -> None:
    in_yaml = [splice for link, splices in changes if link.in_properties for splice in splices]
    if (
        in_yaml
        and not draft.document(source).yaml_error
        and (error := parse(source, spliced(data, in_yaml)).yaml_error)
    ):
        raise CannotEdit(f"{source}: its frontmatter would no longer parse ({error[1]}).")


def pointing_at(draft: Draft, path: str, *, keep_text: bool = False) -> Change:
    def change(rewriter: Rewriter, source: str, link: Reference) -> list[Splice]:
        old = draft.resolver.resolve(link, source)[0]
        if old:
            relative = is_right_relative(link, source, old)
        else:  # Nothing says how it was meant, so it is made right for GitHub as well.
            relative = link.form in URL_FORMS and not link.target.startswith("/")
        target = respell(draft.resolver, link, source, old, path, relative=relative)
        if target is None:
            raise CannotEdit(f"{source}:{link.line}: no link of this kind can spell {path}.")
        return rewriter.target(link, target) + (rewriter.display(link, name_of(link.target)) if keep_text else [])

    return change


def as_text(draft: Draft) -> Change:
    def change(rewriter: Rewriter, source: str, link: Reference) -> list[Splice]:
        if link.form in (*WIKI_FORMS, "markdown", "image"):
            return rewriter.plain_text(link)
        if link.kind != "mention":
            draft.warn(f"{source}:{link.line}: this reference ({link.form}) has no text to leave, and stays.")
        return []

    return change


class Relink(Request, tag="relink", frozen=True):
    old: str
    new: str
    exclude: tuple[str, ...] = ()
    include_mentions: bool = False

    def title(self) -> str:
        return f"Point the links to {self.old} at {self.new}"

    def stage(self, draft: Draft) -> None:
        change = pointing_at(draft, find_file(draft, self.new))
        change_links(draft, links_named(draft, self.old), change, Reach(self.exclude, self.include_mentions))


class Unlink(Request, tag="unlink", frozen=True):
    target: str
    exclude: tuple[str, ...] = ()
    include_mentions: bool = False

    def title(self) -> str:
        return f"Turn the links to {self.target} into text"

    def stage(self, draft: Draft) -> None:
        change_links(draft, links_named(draft, self.target), as_text(draft), Reach(self.exclude, self.include_mentions))


class Repoint(Request, tag="repoint", frozen=True):
    """For the links of some findings. With `keep_text`, a reader sees what they saw before."""

    links: tuple[One, ...]
    path: str
    keep_text: bool = False

    def title(self) -> str:
        return f"Point {counted(len(self.links), 'link')} at {stem_of(self.path)}"

    def stage(self, draft: Draft) -> None:
        path = find_file(draft, "/" + draft.whereabouts(self.path))
        change_links(draft, links_at(draft, self.links), pointing_at(draft, path, keep_text=self.keep_text))


class Reanchor(Request, tag="reanchor", frozen=True):
    """Gives links another heading or block of their note, or with none, the note itself."""

    links: tuple[One, ...]
    anchor: str = ""

    def title(self) -> str:
        return f"Point {counted(len(self.links), 'link')} at {'#' + self.anchor if self.anchor else 'the whole note'}"

    def stage(self, draft: Draft) -> None:
        def change(rewriter: Rewriter, source: str, link: Reference) -> list[Splice]:
            if self.anchor:
                return rewriter.subpath(link, [self.anchor if self.anchor.startswith("^") else linkable(self.anchor)])
            return rewriter.without_subpath(link) if link.target else rewriter.plain_text(link)

        change_links(draft, links_at(draft, self.links), change)


class MakeText(Request, tag="make-text", frozen=True):
    links: tuple[One, ...]

    def title(self) -> str:
        return f"Turn {counted(len(self.links), 'link')} into text"

    def stage(self, draft: Draft) -> None:
        change_links(draft, links_at(draft, self.links), as_text(draft))
