"""Refuse a merge that would lose text, and warn of one that may surprise."""

from vaulttui.common.errors import CannotEdit
from vaulttui.common.translation import phrase, tr
from vaulttui.edit.draft import Draft
from vaulttui.edit.links.heading_links import links_to_anchors
from vaulttui.storage.warnings import HarmedLink
from vaulttui.syntax.document import Document
from vaulttui.syntax.markdown.anchors import Anchors, heading_key, is_drawing
from vaulttui.syntax.markdown.body import ends_in_open_block
from vaulttui.syntax.yaml.errors import describe_yaml_error
from vaulttui.vault.lookup import refuse_offloaded
from vaulttui.vault.model import is_readable

_PLUGIN_KEYS = ("kanban-plugin", "excalidraw-plugin")


def refuse_unmergeable(draft: Draft, path: str) -> None:
    """Raise unless the note is inside the vault, can be read, and has sound frontmatter."""
    refuse_offloaded(draft, path)
    draft.refuse_outside(draft.origin(path), phrase("Only the vault's own notes can be merged."))
    document = draft.document(path)
    if not is_readable(document):
        raise CannotEdit(tr("{path} cannot be read as a note.", path=path))
    if document.yaml_error:
        line, cause = document.yaml_error
        raise CannotEdit(
            tr(
                "{path}: its frontmatter does not parse (line {line}: {cause}).",
                path=path,
                line=line,
                cause=describe_yaml_error(cause),
            ),
            tr("Mend it first."),
        )
    if document.misplaced_block:
        raise CannotEdit(tr("{path}: its properties are misplaced (V14).", path=path), tr("Mend that first."))


def warn_of_shared_headings(draft: Draft, source: str, into: str) -> None:
    """Warn of each heading that both notes have, and of each link that will lead to the wrong one."""
    ours, theirs = draft.document(source), draft.document(into)
    own_keys = {heading_key(heading.text) for heading in theirs.headings}
    for heading in ours.headings:
        if heading_key(heading.text) in own_keys:
            draft.warn(
                tr(
                    "Both notes have a heading {text!r}. A link to either will lead to the one from {into}.",
                    text=heading.text,
                    into=into,
                )
            )
    before, after = Anchors(ours), Anchors(Document(headings=theirs.headings + ours.headings))
    for referrer, links in links_to_anchors(draft, [source]):
        for link, _ in links:
            was, now = (side.heading_of(link) for side in (before, after))
            if link.kind != "mention" and was is not None and now not in (None, len(theirs.headings) + was):
                written = f"{link.target}#{link.subpath}"
                draft.warn(
                    HarmedLink(
                        draft.origin(referrer),
                        link.line,
                        link.column,
                        written,
                        tr("another heading of {into}", into=into),
                    )
                )


def warn_of_plugins_and_fences(draft: Draft, source: str, into: str) -> None:
    """Warn if a plugin, or an open fence or comment, would hide or take over the merged text."""
    ours, theirs = draft.document(source), draft.document(into)
    if is_drawing(theirs):
        draft.warn(
            tr("{into} is a drawing, so its plugin may hide or drop the text of {source}.", into=into, source=source)
        )
    elif ends_in_open_block(draft.bytes_of(into)):
        draft.warn(
            tr(
                "{into} ends in an open code fence or comment, and the text of {source} would land inside it.",
                into=into,
                source=source,
            )
        )
    for key in _PLUGIN_KEYS:
        if key in ours.properties and key not in theirs.properties:
            draft.warn(
                tr(
                    "{source} brings the key {key}, so that plugin will open {into} as its own.",
                    source=source,
                    key=key,
                    into=into,
                )
            )
