"""Spell the target of a new link, or of one that changes its form."""

from collections.abc import Iterator
from typing import Literal, get_args

from vaulttui.common.paths import folder_of, is_under, name_of, without_md
from vaulttui.edit.links.targets import can_hold
from vaulttui.syntax.document import Form
from vaulttui.syntax.rewrite import link_forms
from vaulttui.vault.config.obsidian import ObsidianSettings
from vaulttui.vault.index.resolver import Resolver

PathStyle = Literal["shortest", "relative", "absolute"]


def styled_target(resolver: Resolver, form: Form, style: PathStyle, source: str, path: str) -> str | None:
    """Spell a target that leads from `source` to `path` alone. Return None if no link of this form can."""
    for spelling in _spellings(resolver, form, style, source, path):
        targets = [spelling]
        if form == "wikilink":
            targets.insert(0, without_md(spelling))
        for target in targets:
            if can_hold(form, target) and resolver.find(target, source, form) == (path, 1):
                return target
    return None


def _spellings(resolver: Resolver, form: Form, style: PathStyle, source: str, path: str) -> Iterator[str]:
    """Yield the spellings of a path to try, the wanted style first."""
    if form == "markdown" and ":" in path:  # Only after `./` can a colon stand as it is, and Obsidian decodes none.
        relative = _relative(path, folder_of(source))
        yield relative if relative.startswith("../") else "./" + relative
    if style == "shortest":
        if form == "wikilink" and (slug := resolver.slug_of(path)):
            yield slug
        yield name_of(path)
    elif style == "relative":
        relative = _relative(path, folder_of(source))
        yield relative
        yield "./" + relative
    yield path
    yield name_of(path)  # For a folder whose name no link can hold.
    yield "/" + path


def _relative(path: str, folder: str) -> str:
    """Give the path relative to a folder. `posixpath.relpath` is too slow for a whole vault's links."""
    climbs = ""
    while not is_under(path, folder):
        climbs, folder = climbs + "../", folder_of(folder)
    return climbs + path.removeprefix(f"{folder}/")


def new_link_with_text(
    resolver: Resolver, settings: ObsidianSettings, source: str, path: str, text: str, *, in_table: bool
) -> str | None:
    """Write a link that shows this text, in the form that the vault's settings ask for, or return None."""
    styles: dict[str, PathStyle] = {style: style for style in get_args(PathStyle)}
    style = styles.get(settings.link_format, "shortest")
    target = styled_target(resolver, "markdown" if settings.markdown_links else "wikilink", style, source, path)
    if target is None:
        return None
    if settings.markdown_links:
        return link_forms.markdown_link(link_forms.destination(target, []), text, embeds=False, in_table=in_table)
    return link_forms.wikilink(target, [], text, embeds=False, in_table=in_table)
