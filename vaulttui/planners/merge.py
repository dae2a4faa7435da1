"""Merging one note into another, keeping one of two, and deleting."""

import re

from vaulttui.errors import CannotEdit, Conflict, Invalid
from vaulttui.planners.draft import Draft
from vaulttui.planners.following import warn_of_unread
from vaulttui.planners.lookup import find_file, find_note
from vaulttui.planners.relink import as_text, change_links, links_to, pointing_at
from vaulttui.planners.request import Request
from vaulttui.planners.spelling import is_right_relative, respell
from vaulttui.syntax.frontmatter import body_start
from vaulttui.syntax.properties import editable_properties, extend_property, set_property
from vaulttui.syntax.rewrite import Rewriter
from vaulttui.syntax.spans import line_end_of, spliced
from vaulttui.syntax.values import is_blank, key_of
from vaulttui.syntax.yaml_render import render_value
from vaulttui.text import counted

_REFERRERS_SHOWN = 50


def _present(draft: Draft, path: str) -> bytes:
    if draft.glance(path).problem == "offloaded":
        raise Conflict(f"{path} is not on this disk.", "Download it, then try again.")
    return draft.bytes_of(path)


def _give_way(draft: Draft, gone: str, kept: str) -> None:
    """Send the links to one file to another, and delete it."""
    links = links_to(draft, [gone])
    links.pop(gone, None)
    change_links(draft, links, pointing_at(draft, kept))
    draft.delete(gone)
    warn_of_unread(draft)


class Merge(Request, tag="merge", frozen=True):
    source: str
    into: str
    is_structural = True

    def title(self) -> str:
        return f"Merge {self.source} into {self.into}"

    def stage(self, draft: Draft) -> None:
        source, into = (find_note(draft, draft.whereabouts(name)) for name in (self.source, self.into))
        if source == into:
            raise Invalid(f"{source} cannot be merged into itself.", "Name two notes.")
        for path in (source, into):
            _present(draft, path)
            if draft.document(path).problem not in (None, "not_utf8"):
                raise CannotEdit(f"{path} cannot be read as a note.")
            if error := draft.document(path).yaml_error:
                raise CannotEdit(
                    f"{path}: its frontmatter does not parse (line {error[0]}: {error[1]}).", "Mend it first."
                )
        moving = _as_if_in(draft, source, into)
        _united(draft, source, into, moving)  # Whatever can fail does so before anything is staged.
        draft.essential.update(map(draft.origin, (source, into)))
        _give_way(draft, source, into)
        draft.revise(into, _united(draft, source, into, moving), "property")
        draft.revise(into, _with_body(draft.bytes_of(into), moving[body_start(moving) :]), "text")


def _as_if_in(draft: Draft, source: str, into: str) -> bytes:
    """The note's bytes, with each link spelled so that it leads from `into` to where it led."""
    data, resolver, splices = draft.bytes_of(source), draft.resolver, []
    for link in draft.document(source).references:
        old, fitted = resolver.resolve(link, source)
        if old is None or not link.target or link.kind == "mention":
            continue
        new, relative = into if old == source else old, is_right_relative(link, source, old)
        now, fitting = resolver.resolve(link, into)
        is_right = now == new and fitting <= fitted and (not relative or is_right_relative(link, into, new))
        if not is_right and (target := respell(resolver, link, into, old, new, relative=relative)):
            splices += Rewriter(data).target(link, target)
    return spliced(data, splices)


def _items(key: str, value: object) -> list[object]:
    if isinstance(value, str) and key.lower() == "tags":
        return [tag.strip() for tag in value.split(",") if tag.strip()]
    return [item for item in (value if isinstance(value, list) else [value]) if not is_blank(item)]


def _united(draft: Draft, source: str, into: str, moving: bytes) -> bytes:
    data = draft.bytes_of(into)
    own = editable_properties(data)
    for theirs, value in editable_properties(moving).items():
        is_list = theirs.lower() in ("tags", "aliases")
        key = key_of(own, theirs.lower()) if is_list and key_of(own, theirs.lower()) in own else theirs
        if key not in own or (is_blank(own[key]) and not is_blank(value)):
            data = set_property(data, key, value)
        elif is_list or isinstance(value, list) or isinstance(own[key], list):
            same = (lambda item: str(item).lower().lstrip("#")) if is_list else repr
            had = set(map(same, _items(key, own[key])))
            if new := list({same(item): item for item in _items(key, value) if same(item) not in had}.values()):
                data = extend_property(data, key, new)
        elif value != own[key] and not is_blank(value):
            draft.warn(f"{key} clashes: {into} keeps {render_value(own[key])}, and {source} had {render_value(value)}.")
    return data


def _with_body(data: bytes, body: bytes) -> bytes:
    if not body.strip() or body == data[body_start(data) :]:
        return data
    end = line_end_of(data if b"\n" in data else body)
    body = re.sub(rb"\r?\n", end, body.lstrip(b"\r\n"))
    if not data[body_start(data) :].strip():
        return data + end * (body_start(data) > 3 and not data.endswith(b"\n")) + body
    return data + end * (not data.endswith(b"\n")) + end * (not data.endswith((b"\n\n", b"\n\r\n"))) + body


class KeepOne(Request, tag="keep-one", frozen=True):
    """Of a copy and its original, the original's name stays, with its own content or the copy's."""

    copy: str
    original: str
    take_copy: bool = False
    is_structural = True

    def title(self) -> str:
        return (
            f"Replace {self.original} with {self.copy}" if self.take_copy else f"Keep {self.original}, not {self.copy}"
        )

    def stage(self, draft: Draft) -> None:
        copy, original = (find_file(draft, "/" + draft.whereabouts(path)) for path in (self.copy, self.original))
        if self.take_copy:
            draft.essential.update(map(draft.origin, (copy, original)))
            draft.write(original, _present(draft, copy))
        _give_way(draft, copy, original)


class Delete(Request, tag="delete", frozen=True):
    paths: tuple[str, ...]
    unlink: bool = False
    is_structural = True

    def title(self) -> str:
        return f"Delete {self.paths[0] if len(self.paths) == 1 else counted(len(self.paths), 'file')}"

    def stage(self, draft: Draft) -> None:
        paths = list(dict.fromkeys(find_file(draft, draft.whereabouts(path)) for path in self.paths))
        for path in paths:
            _present(draft, path)
        links = links_to(draft, paths)
        for path in paths:
            links.pop(path, None)
        if self.unlink:
            change_links(draft, links, as_text(draft))
        else:
            left = [(source, link) for source in links for link in links[source] if link.kind != "mention"]
            for source, link in left[:_REFERRERS_SHOWN]:
                draft.warn(f"{source}:{link.line} links to {link.target}, and will break.")
            if len(left) > _REFERRERS_SHOWN:
                draft.warn(f"So will {len(left) - _REFERRERS_SHOWN:,} more links.")
            draft.report["backlinks"] = [
                {"path": source, "line": link.line, "column": link.column} for source, link in left
            ]
        for path in paths:
            draft.delete(path)
        warn_of_unread(draft)
