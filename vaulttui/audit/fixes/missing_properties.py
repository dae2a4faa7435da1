"""Add the properties that a note lacks."""

from collections.abc import Mapping
from datetime import date

from vaulttui.common.errors import Invalid
from vaulttui.common.translation import tr
from vaulttui.edit.draft import Draft
from vaulttui.requests.request import Request, describe_files
from vaulttui.syntax.yaml.edit.properties import editable_properties, rename_property, set_property
from vaulttui.syntax.yaml.values import is_blank, key_of
from vaulttui.vault.profile.profile import Profile


def add_missing_properties(
    draft: Draft, profile: Profile, path: str, data: bytes, given: Mapping[str, object]
) -> bytes:
    """Give a note's bytes with each required property that `given` has or the profile can infer."""
    properties = editable_properties(data)
    # The type says what else is needed, so it is settled first.
    kind = given.get("type") or profile.inferred(path, properties, profile.missing(path, properties)).get("type")
    missing = profile.missing(path, properties)
    typed = dict(properties)
    if "type" in missing:
        typed["type"] = kind
    missing = list(dict.fromkeys(missing + profile.missing(path, typed)))
    values = profile.inferred(path, typed, missing) | {key: value for key, value in given.items() if key in missing}
    for key, value in values.items():
        if key == "created" and value is None:  # Only the file's history can tell.
            value = _creation_date(draft, path)
        own_spelling = key_of(properties, key)
        if own_spelling != key and not is_blank(properties[own_spelling]) and key != "tags":
            data = rename_property(data, own_spelling, key)  # This format minds the letter case.
        else:
            data = set_property(data, own_spelling if key == "tags" else key, value)
    return data


def check_given(key: str, value: str) -> None:
    """Raise `Invalid` if the value that the user gave for a property is blank."""
    if not value.strip():
        raise Invalid(tr("No value was given for {key}.", key=key))


def _creation_date(draft: Draft, path: str) -> str:
    """Date a note by its first commit, or else by its last change. A note that the draft makes is of today."""
    origin = draft.origin(path)
    if draft.original(origin) is None:
        return str(date.today())
    return str(draft.disk.first_commits.get(origin) or draft.disk.modified(origin))


class FillIn(Request, tag="fill-in", frozen=True):
    """Add each missing property that can be inferred, or that `given` has."""

    paths: tuple[str, ...]
    given: dict[str, str] = {}
    profile: str | None = None

    def title(self) -> str:
        """Word the plan's title: "Add missing properties to" and the notes."""
        return tr("Add missing properties to {what}", what=describe_files(*self.paths))

    def stage(self, draft: Draft) -> None:
        """Add to each note in the draft the required properties that are given or can be inferred."""
        for key, value in self.given.items():
            check_given(key, value)
        profile = draft.model.profile
        if self.profile:
            profile = draft.model.conventions.profile_named(self.profile)
        for path in self.paths:
            with draft.attempt(path):
                draft.revise(
                    path, add_missing_properties(draft, profile, path, draft.bytes_of(path), self.given), "property"
                )
