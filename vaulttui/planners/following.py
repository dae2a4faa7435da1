"""Moving files so that every reference leads to the same file afterwards, and nothing else changes."""

from collections.abc import Iterator, Mapping, Sequence
from fnmatch import fnmatchcase

import msgspec

from vaulttui.audit.accepted import ACCEPTED_FILE, Accepted
from vaulttui.planners.draft import Draft, Rewrite
from vaulttui.planners.spelling import is_by_slug, is_right_relative, respell
from vaulttui.syntax.document import is_parsed
from vaulttui.syntax.facts import Reference
from vaulttui.syntax.rewrite import Rewriter
from vaulttui.syntax.spans import Splice
from vaulttui.text import counted
from vaulttui.vault import tolvi
from vaulttui.vault.names import fold, is_under, name_of
from vaulttui.vault.resolver import Resolution, name_key, name_keys


class Reach(msgspec.Struct, frozen=True):
    """Which references a refactoring rewrites."""

    exclude: Sequence[str] = ()
    mentions: bool = False

    def excludes(self, path: str) -> bool:
        return any(fnmatchcase(path, glob) or is_under(path, glob.rstrip("/") or "/") for glob in self.exclude)


def rewrite_references(
    draft: Draft, path: str, changes: Sequence[tuple[Reference, list[Splice]]], reach: Reach, *, keeps_links: bool
) -> None:
    rewrites: dict[bool, list[Rewrite]] = {True: [], False: []}
    for reference, splices in changes:
        # A canvas keeps a link's subpath in a string of its own.
        is_apart = reference.form == "path" and splices[-1].start == reference.subpath_start
        span = (reference.subpath_start, reference.subpath_end) if is_apart else (reference.start, reference.end)
        rewrites[reach.mentions or reference.kind != "mention"].append(Rewrite(reference.form, *span, splices))
    if rewrites[False]:
        draft.leave_mentions(path, rewrites[False])
    excluded = reach.excludes(draft.origin(path))
    draft.edit(path, rewrites[True], links_only=True, keeps_links=keeps_links, excluded=excluded)


def warn_of_unread(draft: Draft) -> None:
    for path in draft.model.unread(or_malformed=True)[:20]:
        draft.warn(f"{path} could not be read, so links in it may stay as they are.")


def follow(draft: Draft, moved: Mapping[str, str], reach: Reach, folders: Mapping[str, str]) -> None:
    """`moved` maps each file's old path to its new one, and `folders` each folder's that moves whole."""
    resolver = draft.resolver
    keys = {key for pair in moved.items() for path in pair for key in resolver.keys_of(path)}
    folder_keys = {"", *map(name_key, folders)} if folders else set()
    leading: dict[str, list[tuple[Reference, Resolution]]] = {}
    for source in sorted({*draft.naming(keys | folder_keys), *filter(is_parsed, moved)}):
        with draft.attempt(source):
            leading[source] = [
                (reference, resolver.resolve(reference, source))
                for reference in draft.document(source).references
                if source in moved or reference.form == "folder" or not keys.isdisjoint(name_keys(reference))
            ]
    draft.move(list(moved.items()))
    draft.keeps_links = True
    is_referred_to, mended = False, 0
    for source, references in leading.items():
        here = moved.get(source, source)
        for reference, (target, _) in references:
            if reference.kind != "mention" and reference.target:
                is_referred_to |= target in moved
                mended += target is None and resolver.resolve(reference, here)[0] is not None
        if targets := list(_new_targets(draft, source, references, moved, folders)):
            rewriter = Rewriter(draft.bytes_of(here))
            changes = [(reference, rewriter.target(reference, target)) for reference, target in targets]
            rewrite_references(draft, here, changes, reach, keeps_links=True)
    if not is_referred_to:
        draft.warn(f"Nothing refers to {next(iter(moved)) if len(moved) == 1 else 'the files that move'}.")
    if mended:
        draft.warn(f"{counted(mended, 'broken link')} will now resolve.")
    warn_of_unread(draft)
    _follow_supersession(draft, moved)
    follow_accepted(draft, {**folders, **moved})


def _new_targets(
    draft: Draft,
    source: str,
    references: list[tuple[Reference, Resolution]],
    moved: Mapping[str, str],
    folders: Mapping[str, str],
) -> Iterator[tuple[Reference, str]]:
    resolver, here = draft.resolver, moved.get(source, source)
    for reference, (old, fitted) in references:
        if reference.form == "folder" and (renamed := _renamed_folder(reference.target, folders)):
            yield reference, renamed
        if old is None or not reference.target:
            continue
        new = moved.get(old, old)
        relative = is_right_relative(reference, source, old)
        now, fitting = resolver.resolve(reference, here)
        same_name = is_by_slug(resolver, reference, new) or name_of(old) == name_of(new)
        still_right = now == new and fitting <= fitted and (not relative or is_right_relative(reference, here, new))
        if still_right and same_name and (reference.form != "path" or old == new):
            continue
        target = respell(resolver, reference, here, old, new, relative=relative)
        if target is None:
            draft.warn(f"{source}:{reference.line}: no link of this kind can spell {new}, so it stays as it is.")
        elif target != reference.target:
            yield reference, target


def _renamed_folder(target: str, folders: Mapping[str, str]) -> str | None:
    path = target.strip("/")
    for old, new in folders.items():
        if fold(path) == fold(old):
            return target.replace(path, new, 1)
    return None


def _follow_supersession(draft: Draft, moved: Mapping[str, str]) -> None:
    if not draft.resolver.slugs:
        return
    slugs = {tolvi.slug_of(old): slug for old, new in moved.items() if (slug := tolvi.slug_of(new))}
    from vaulttui.syntax.properties import set_property

    for path in draft.paths(tolvi.FOLDERS["decision"]):
        for key in ("supersedes", "superseded_by"):
            named = draft.glance(path).properties.get(key)
            if isinstance(named, str) and slugs.get(named, named) != named:
                with draft.attempt(path):
                    revised = set_property(draft.bytes_of(path), key, slugs[named])
                    draft.revise(path, revised, "property", keeps_links=True)


def follow_accepted(draft: Draft, moved: Mapping[str, str]) -> None:
    if data := draft.read(ACCEPTED_FILE):
        accepted = Accepted.parse(data)
        if (followed := accepted.after_moves(moved)) != accepted:
            draft.write(ACCEPTED_FILE, followed.render())
