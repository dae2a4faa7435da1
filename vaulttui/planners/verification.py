"""After a move: does every reference in the vault still lead where it did?"""

from vaulttui.changes.plan import Edit, Plan
from vaulttui.syntax.anchors import Anchors
from vaulttui.syntax.facts import URL_FORMS, Document, Reference
from vaulttui.vault.model import Model


class LinksBefore:
    """Cheap to take: the model replaces its records, and never changes one."""

    def __init__(self, model: Model) -> None:
        self._files = dict(model.files)
        self._resolutions = dict(model.graph.resolutions)
        self._anchors: dict[str, Anchors] = {}

    def leftovers(self, model: Model, plan: Plan) -> list[Edit]:
        """The references of the rescanned vault that have lost their file, heading or block."""
        moved = dict(plan.moves)
        deleted = {change.path for change in plan.changes if change.after is None}
        touched = moved.keys() | {change.path for change in plan.changes}
        passed_over = deleted.union(plan.reworded)
        found = []
        for source, before in self._resolutions.items():
            here = moved.get(source, source)
            after = model.graph.resolutions.get(here, [])
            if source in passed_over or (after is before and touched.isdisjoint(old for old, _ in before)):
                continue
            references = self._document(source).references
            if len(after) != len(before):  # Someone else has edited it, or a link was spoilt.
                kept = {target for target, _ in after}
                pairs = [
                    (ref, old, moved.get(old or "", old)) for ref, (old, _) in zip(references, before, strict=True)
                ]
                lost = [(ref, old) for ref, old, new in pairs if old and new not in kept]
            else:
                lost = [
                    (now, old)
                    for then, (old, _), (now, (new, _)) in zip(references, before, model.links(here), strict=True)
                    if old
                    and (
                        new != moved.get(old, old) or (old in touched and self._lost_anchor(model, then, old, now, new))
                    )
                ]
            found += [
                Edit(here, ref.line, ref.column, ref.form, ref.target, moved.get(old, old))
                for ref, old in lost
                if ref.kind != "mention" and old not in deleted
            ]
        return sorted(found, key=lambda edit: (edit.path, edit.line, edit.column))

    def _document(self, path: str) -> Document:
        return self._files[path].document or Document()

    def _lost_anchor(self, model: Model, then: Reference, old: str, now: Reference, new: str | None) -> bool:
        slugs = then.form in URL_FORMS
        if not then.subpath or not new or model.anchors(new).has(now.subpath, slugs=slugs):
            return False
        if old not in self._anchors:
            self._anchors[old] = Anchors(self._document(old))
        return self._anchors[old].has(then.subpath, slugs=slugs)
