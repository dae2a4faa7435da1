"""Find the links that a request is about, by the file that they lead to or by their spelling."""

from collections.abc import Callable, Iterable, Sequence

from vaulttui.common.errors import NotFound
from vaulttui.common.translation import tr
from vaulttui.edit.draft import Draft
from vaulttui.syntax.document import Reference
from vaulttui.vault.config.accepted_findings import target_key
from vaulttui.vault.index.resolver import name_key
from vaulttui.vault.lookup import matching_files

Links = dict[str, list[Reference]]  # By the file that holds them.


def links_to(draft: Draft, paths: Sequence[str]) -> Links:
    """Find the references that lead to these files by name."""
    resolver, wanted = draft.resolver, set(paths)
    keys = [key for path in paths for key in resolver.keys_of(path)]
    return _links(draft, keys, lambda source, link: resolver.resolve(link, source).path in wanted)


def _links(draft: Draft, keys: Iterable[str], fits: Callable[[str, Reference], bool]) -> Links:
    """Find the references that `fits` accepts, by file.

    Only files that refer to one of the names in `keys` are read.
    """
    found: Links = {}
    for source in draft.naming(keys):
        with draft.attempt(source):
            if links := [link for link in draft.document(source).references if link.target and fits(source, link)]:
                found[source] = links
    return found


def bare_target(typed: str) -> str:
    """Strip the brackets that a user may have typed around a link's target."""
    return typed.strip().removeprefix("[[").removesuffix("]]")


def links_named(draft: Draft, typed: str) -> Links:
    """Find the links to the target that a user typed, by file. Raise `NotFound` if there are none.

    A link counts if it is spelled so, is broken and ends so, or leads to the one file of that name.
    """
    typed = bare_target(typed)
    key, files = target_key(typed), matching_files(draft, typed)

    def fits(source: str, link: Reference) -> bool:
        """Tell whether this link in `source` is one to the typed target."""
        target, written = draft.resolver.resolve(link, source).path, target_key(link.fallback or link.target)
        if draft.resolver.names_a_folder(link) or draft.resolver.is_of_another_vault(link):
            return False
        if key in (written, target_key(link.target)):
            return True
        if target:
            return [target] == files
        return written.endswith("/" + key)

    found = _links(draft, [name_key(typed), *(key for file in files for key in draft.resolver.keys_of(file))], fits)
    if not found:
        raise NotFound(
            tr("No link has the target {typed!r}.", typed=typed),
            tr("`vaulttui audit --select E4` lists the broken ones."),
        )
    return found
