"""Stage changes to references. Mentions, which are links in code, math and HTML, are only listed unless asked for."""

from collections.abc import Sequence
from itertools import starmap

from vaulttui.common.errors import CannotEdit
from vaulttui.common.translation import tr
from vaulttui.edit.draft import LONGEST_QUOTE, Draft, Rewrite, rewritten
from vaulttui.edit.edit_filter import EditFilter
from vaulttui.edit.queries.rewrite import keep_safe_changes
from vaulttui.syntax.document import Document, Reference
from vaulttui.syntax.markdown.anchors import is_drawing
from vaulttui.syntax.parser import parse
from vaulttui.syntax.rewrite.display_text import DisplayRewriter
from vaulttui.syntax.spans import Splice
from vaulttui.syntax.yaml.edit.quotes import Changes, with_quotes
from vaulttui.syntax.yaml.errors import describe_yaml_error


def _as_rewrite(reference: Reference, splices: list[Splice], shared: Sequence[Splice] = ()) -> Rewrite:
    """Wrap the splices that change one link in a `Rewrite`, with the span that a preview should quote."""
    start, end = reference.start, reference.end
    if reference.form == "path" and not start <= splices[0].start <= end:  # A canvas keeps a subpath apart.
        start, end = splices[0].start, splices[0].end
    elif end - start > LONGEST_QUOTE:  # Its target would be cut off, and nested images would be quoted over and over.
        start, end = min(splices).start, max(splices).end
    return Rewrite(reference.form, start, end, splices, shared, reference, reference.language)


def rewriter_for(draft: Draft, path: str) -> DisplayRewriter:
    """Make the object that works out the splices for the links of one file."""
    return DisplayRewriter(draft.bytes_of(path), is_drawing=is_drawing(draft.document(path)))


def rewrite_references(
    draft: Draft, path: str, changes: Changes, edit_filter: EditFilter, *, keeps_links: bool
) -> None:
    """Stage the splices of one file's references, as the filter allows. Raise if its YAML would break."""
    data, before = draft.bytes_of(path), draft.document(path)
    if edit_filter.keeps_words:
        rewriter = rewriter_for(draft, path)
        changes = [(reference, rewriter.keeping_words(reference, splices)) for reference, splices in changes]
    mentions = [(link, splices) for link, splices in changes if link.kind == "mention"]
    if mentions and not edit_filter.mentions:
        draft.leave_mentions(path, [_as_rewrite(*change) for change in mentions])
        changes = [(link, splices) for link, splices in changes if link.kind != "mention"]
    if in_queries := [(link, splices) for link, splices in changes if link.language]:
        changes = [(link, splices) for link, splices in changes if not link.language]
        changes += keep_safe_changes(draft, path, in_queries, lambda chosen: _keeps_its_queries(draft, path, chosen))
    is_unquoted = any(reference.scalar for reference, _ in changes)
    rewrites = starmap(_as_rewrite, with_quotes(data, changes))
    draft.edit(path, rewrites, links_only=True, keeps_links=keeps_links, edit_filter=edit_filter)
    if is_unquoted and not _yaml_fault(before) and (fault := _yaml_fault(draft.document(path))):
        raise CannotEdit(
            tr("{path}: its YAML would no longer parse ({cause}).", path=path, cause=describe_yaml_error(fault)),
            tr("Put the value in quotes first."),
        )


def _keeps_its_queries(draft: Draft, path: str, changes: Changes) -> bool:
    """Tell whether the file's queries would name as many things after the changes as before."""
    data = draft.bytes_of(path)
    after = parse(path, rewritten(data, list(starmap(_as_rewrite, with_quotes(data, changes)))))
    return _named_in_queries(after) == _named_in_queries(draft.document(path))


def _named_in_queries(document: Document) -> tuple[int, int]:
    """Count the names (tags, properties and so on) and the links in a file's queries, to compare across an edit."""
    return len(document.uses), sum(1 for link in document.references if link.language and link.kind != "mention")


def _yaml_fault(document: Document) -> str:
    """Give the reason why the file's YAML does not parse, or an empty string."""
    if document.yaml_error:
        _, cause = document.yaml_error
        return cause
    if document.problem == "malformed":
        return document.problem_detail
    return ""
