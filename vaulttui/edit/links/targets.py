"""Spell a reference's target so that it leads to a given file and keeps its form."""

import posixpath
from collections.abc import Iterator

import msgspec

from vaulttui.common.paths import fold, folder_of, is_under, name_of, stem_of, without_md
from vaulttui.syntax.document import PATH_FORMS, URL_FORMS, WIKI_FORMS, Form, Reference
from vaulttui.syntax.file_kinds import is_note
from vaulttui.syntax.rewrite.link_forms import destination
from vaulttui.vault.config.obsidian import ObsidianSettings
from vaulttui.vault.index.resolver import Resolution, Resolver, beside, is_relative, script_names

_EXACT_FORMS = ("path", "note", "file", "capture", "source")  # Those that mind even the letter case.


def is_valid_relative_path(reference: Reference, source: str, path: str, *, exactly: bool = False) -> bool:
    """Tell whether GitHub, which knows only relative paths, finds the file. `exactly` minds the letter case."""
    if reference.form not in URL_FORMS or reference.target.startswith("/"):
        return False
    spelling = str if exactly else fold
    written = (spelling(beside(source, target)) for target in (reference.target, reference.fallback) if target)
    return any(place in (spelling(path), spelling(without_md(path))) for place in written)


def is_by_slug(resolver: Resolver, reference: Reference, path: str) -> bool:
    """Tell whether a wikilink names the file by its slug, the short name that some kinds of vault give a note."""
    slug = reference.form in WIKI_FORMS and resolver.slug_of(path)
    return bool(slug) and fold(reference.target) == fold(slug or "")


def resolves_by_definition(resolver: Resolver, reference: Reference, source: str) -> bool:
    """Tell whether a wikilink works only through a link definition, since no file has its name."""
    return bool(reference.defined_as) and resolver.find(reference.target, source, reference.form).path is None


def needs_no_respelling(
    resolver: Resolver, reference: Reference, before: tuple[str, Resolution], after: tuple[str, str]
) -> bool:
    """Tell whether a link, as it is written, still leads to the right file after a move or a merge.

    `before` is the note that held it and where it led. `after` is the note that holds it now and where it must lead.
    """
    (source, (old, fitted)), (here, new) = before, after
    now, fitting = resolver.resolve(reference, here)
    if now != new or fitting > fitted or old is None or (reference.form in _EXACT_FORMS and old != new):
        return False
    return reference.form not in URL_FORMS or all(
        is_valid_relative_path(reference, here, new, exactly=exactly)
        for exactly in (False, True)
        if is_valid_relative_path(reference, source, old, exactly=exactly)
    )


def _relative(source: str, path: str, *, marked: bool) -> Iterator[str]:
    """Yield the relative spellings of a path. With `marked`, each starts with `./` or `../`."""
    relative = posixpath.relpath("/" + path, "/" + folder_of(source))
    if not marked or relative.startswith("../"):
        yield relative
    yield "./" + relative


def _candidates(reference: Reference, source: str, old: str | None, new: str, relative: bool) -> Iterator[str]:
    """Yield the spellings of `new` to try, those most like the reference's own first."""
    target = reference.fallback or reference.target
    segments, parts = target.count("/") + 1, new.split("/")
    if reference.form in URL_FORMS and ":" in new:  # Only after `./` can a colon stand, and Obsidian decodes none.
        yield from _relative(source, new, marked=True)
    if relative or is_relative(target):
        yield from _relative(source, new, marked=target.startswith("./") or not relative)
    elif target.startswith("/"):
        yield "/" + new
    elif segments == 1 or (old and segments <= old.count("/")):
        yield "/".join(parts[-segments:])
    yield new
    # Last resorts, for a folder whose name no link can hold, or a name that starts with a space.
    yield from ("/".join(parts[start:]) for start in range(1, len(parts)))
    yield "/" + new


def can_hold(form: Form, target: str) -> bool:
    """Tell whether a link of this form can have the target without being misread."""
    if form in URL_FORMS or form == "filename":
        return True
    return target == target.strip() and not any(part in f"[{target}]" for part in ("#", "|", "[[", "]]", "\n"))


def _wants_a_slug(resolver: Resolver, reference: Reference, old: str | None) -> bool:
    """Tell whether a link's new target should be the note's slug, if it has one, and not its file name.

    It should if the link named `old` by slug, or is a broken wikilink with no folder and no `.md`.
    """
    if old:
        return is_by_slug(resolver, reference, old)
    return reference.form in WIKI_FORMS and "/" not in reference.target and not is_note(reference.target)


def _whole_path(resolver: Resolver, reference: Reference, source: str, old: str | None, new: str) -> str | None:
    """Respell a reference that gives a whole path, as a canvas or a setting does."""
    if reference.form == "path":
        return new
    spellings = [new]
    if reference.form == "data":
        was_beside = old and fold(old) != fold(reference.target)
        if was_beside and is_under(new, folder_of(source)):
            spellings.insert(0, new.removeprefix(folder_of(source) + "/"))
    elif not is_note(reference.target):
        spellings.insert(0, without_md(new))
    return next((each for each in spellings if resolver.find(each, source, reference.form).path == new), None)


def _script_name(resolver: Resolver, reference: Reference, source: str, old: str | None, new: str) -> str | None:
    """Respell the name by which `dv.view` finds a script."""
    beside_it, in_its_folder = script_names(reference.target)
    written = in_its_folder if old and name_of(old) == "view.js" else beside_it
    as_a_link = msgspec.structs.replace(reference, form="name", target=written)
    spelled = respell(resolver, as_a_link, source, old, new, relative=False) or new
    names = (spelled.removesuffix("/view.js"), spelled.removesuffix(".js"), new.removesuffix(".js"))
    return next((name for name in names if resolver.find(name, source, "view") == (new, 1)), None)


def respell(
    resolver: Resolver, reference: Reference, source: str, old: str | None, new: str, *, relative: bool
) -> str | None:
    """Spell a target for a reference in `source` that led to `old`, so that it leads to `new` alone, or return None."""
    if reference.form in PATH_FORMS:
        return _whole_path(resolver, reference, source, old, new)
    if reference.form == "view":
        return _script_name(resolver, reference, source, old, new)
    slug = resolver.slug_of(new)
    if slug and _wants_a_slug(resolver, reference, old) and resolver.find(slug, source, reference.form) == (new, 1):
        return slug
    written = reference.target
    if reference.fallback and not is_note(written):
        written = reference.fallback
    has_md = is_note(written) and (old is None or fold(name_of(written)) != fold(stem_of(old)))
    has_md |= reference.form == "filename"
    has_md |= reference.form in URL_FORMS and old is not None and not is_note(old)
    for candidate in _candidates(reference, source, old, new, relative):
        if has_md:
            spellings = [candidate]
        else:
            spellings = [without_md(candidate), candidate]
        for target in spellings:
            if can_hold(reference.form, target) and resolver.find(target, source, reference.form) == (new, 1):
                return target
    return None


def new_link(resolver: Resolver, settings: ObsidianSettings, source: str, path: str) -> str:
    """Write a whole link to `path`, in the form that the vault's settings ask for."""

    def target_like(form: Form, example: str) -> str:
        """Spell the target for a link of this form, shaped like `example` and in the vault's style of path."""
        if settings.link_format == "absolute":
            example = "a/" * (path.count("/") + 1) + example
        reference = Reference("link", form, example, 0, 0, 0, 0)
        return respell(resolver, reference, source, None, path, relative=settings.link_format == "relative") or path

    if not settings.markdown_links:
        return f"[[{target_like('wikilink', stem_of(path))}]]"
    label = stem_of(path).replace("[", "\\[").replace("]", "\\]")
    target = target_like("markdown", name_of(path))
    return f"[{label}]({destination(target, [])})"


def written_path(reference: Reference, source: str) -> str:
    """Give the place where a broken reference expects its file: a path from the root, or a bare name."""
    target = reference.target
    if is_relative(target) or (reference.form in URL_FORMS and not target.startswith("/")):
        return "/" + beside(source, target)
    return "/" + target if reference.form in PATH_FORMS else target
