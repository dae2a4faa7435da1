"""Define the steps of a bundle: their fields, and what each does to a note's bytes."""

from typing import Annotated, Any, Literal

import msgspec

from vaulttui.common.errors import CannotEdit
from vaulttui.common.paths import name_of
from vaulttui.common.text import encode
from vaulttui.common.translation import tr
from vaulttui.syntax.file_kinds import is_note
from vaulttui.syntax.sections.patch import patch_block, patch_heading
from vaulttui.syntax.yaml.edit.properties import editable_properties, extend_property, set_property
from vaulttui.syntax.yaml.values import as_list, key_of

Name = Annotated[str, msgspec.Meta(pattern=r"\S")]


class Step(msgspec.Struct, tag_field="op", rename="camel", frozen=True, omit_defaults=True, kw_only=True):
    path: str
    if_match: str | None = None

    @property
    def op(self) -> str:
        """Give the step's kind as the JSON names it, such as `append` or `move`."""
        return str(self.__struct_config__.tag)

    @property
    def paths(self) -> tuple[str, ...]:
        """List every path that the step touches."""
        return (self.path,)

    def reply(self) -> dict[str, object]:
        """Give the fields that name the step in the reply."""
        return {"op": self.op, "path": self.path}


class Write(Step, tag="write", frozen=True):
    content: str
    if_new: bool = False

    def __post_init__(self) -> None:
        if self.if_new and self.if_match is not None:
            raise ValueError(tr("ifNew and ifMatch cannot both hold"))


class Append(Step, tag="append", frozen=True):
    content: str
    require_existing: bool = False


class DeleteStep(Step, tag="delete", frozen=True):
    confirm: bool = False

    def __post_init__(self) -> None:
        if not self.confirm:
            raise ValueError(tr('a delete needs "confirm": true'))


class MoveStep(Step, tag="move", frozen=True):
    to: str
    update_links: bool = True

    @property
    def paths(self) -> tuple[str, ...]:
        """List the path that the file leaves and the one that it moves to."""
        return self.path, self.goal

    def reply(self) -> dict[str, object]:
        """Give the fields that name the move in the bundle's JSON reply: `op`, `path` and `to`."""
        return super().reply() | {"to": self.to}

    @property
    def goal(self) -> str:
        """Give the file's new path, where a `to` that ends in a slash is a folder."""
        if self.to.endswith("/"):
            return self.to + name_of(self.path)
        return self.to


class NoteEdit(Step, frozen=True):
    """Subclass this for a step that edits an existing note."""

    def edited(self, data: bytes) -> bytes:
        """Return the note's bytes after the step."""
        if not is_note(self.path):
            raise CannotEdit(
                tr("Only a Markdown note has headings, blocks and frontmatter."), tr("Use write or append.")
            )
        return self._edited(data)

    def _edited(self, data: bytes) -> bytes:
        """Return the note's bytes after this kind of step. `edited` has checked that the file is a note."""
        raise NotImplementedError


class SetFrontmatter(NoteEdit, tag="set_frontmatter", frozen=True):
    key: Name
    value: Any
    create_if_missing: bool = True

    def _edited(self, data: bytes) -> bytes:
        """Return the note with the property set. A missing one is an error unless `create_if_missing` is on."""
        return _with_properties(data, {self.key: self.value}, self.create_if_missing)


class MergeFrontmatter(NoteEdit, tag="merge_frontmatter", frozen=True):
    values: dict[Name, Any]
    create_if_missing: bool = True

    def _edited(self, data: bytes) -> bytes:
        """Return the note with each of `values` set as a property. A missing one needs `create_if_missing`."""
        return _with_properties(data, self.values, self.create_if_missing)


class Patch(NoteEdit, tag="patch", frozen=True):
    operation: Literal["append", "prepend", "replace"]
    target_type: Literal["heading", "block", "frontmatter"]
    target: Name
    content: Any
    target_delimiter: Annotated[str, msgspec.Meta(min_length=1)] = "::"
    create_target_if_missing: bool = False
    trim_target_whitespace: bool = False
    apply_if_content_preexists: bool = False  # Despite its name, true means to skip text that is there already.

    def __post_init__(self) -> None:
        if self.target_type != "frontmatter" and not isinstance(self.content, str):
            raise ValueError(tr("content must be a string"))
        if self.target_type == "heading" and not all(map(str.strip, self.target.split(self.target_delimiter))):
            raise ValueError(tr("target has an empty heading"))

    def _edited(self, data: bytes) -> bytes:
        """Return the note with the content appended, prepended or put in place at a heading, block or property."""
        if self.target_type == "frontmatter":
            return self._edited_property(data)

        content, create = encode(self.content), self.create_target_if_missing
        if self.target_type == "block":
            return patch_block(data, self.target.strip().removeprefix("^"), self.operation, content, create=create)
        return patch_heading(
            data,
            self.target.split(self.target_delimiter),
            self.operation,
            content,
            create=create,
            trim=self.trim_target_whitespace,
            skip_if_present=self.apply_if_content_preexists,
        )

    def _edited_property(self, data: bytes) -> bytes:
        """Return the note with the target property replaced, or with the content added to its list or its text."""
        properties, new = editable_properties(data), self.content
        key = key_of(properties, self.target)
        if key not in properties and not self.create_target_if_missing:
            raise CannotEdit(tr("There is no property {key}.", key=key), tr("Set createTargetIfMissing to add it."))
        old, prepend = properties.get(key), self.operation == "prepend"
        always_a_list = key.lower() in ("tags", "aliases", "cssclasses")
        if self.operation == "replace" or (old is None and not always_a_list):
            return set_property(data, key, new)
        if isinstance(old, list) or always_a_list:
            return extend_property(data, key, as_list(new), prepend)
        if not (isinstance(old, str) and isinstance(new, str)):
            raise CannotEdit(
                tr("The property {key} is not a list, or text that takes more text.", key=key),
                tr("Replace it instead."),
            )
        if prepend:
            return set_property(data, key, new + old)
        return set_property(data, key, old + new)


AnyStep = Write | Append | DeleteStep | MoveStep | SetFrontmatter | MergeFrontmatter | Patch


def _with_properties(data: bytes, values: dict[str, Any], create: bool) -> bytes:
    """Set each of the properties. Without `create`, a missing one is an error."""
    present = editable_properties(data)
    for key, value in values.items():
        if not create and key_of(present, key) not in present:
            raise CannotEdit(tr("There is no property {key}.", key=key), tr("Leave out createIfMissing to add it."))
        data = set_property(data, key, value)
    return data
