"""Declare the fields that a script gives to have a schema-checked note written."""

from datetime import date

import msgspec

from vaulttui.requests.request import Request


def _today() -> str:
    return date.today().isoformat()


class NoteFields(Request, frozen=True):
    """Hold a request's fields. Each has a default, so that all that are missing can be reported at once."""

    artifact_body: str = ""
    target_type: str = ""
    target_domain: str = ""
    slug: str = ""
    target_folder: str = ""
    tags: list[str] = []
    frontmatter_extra: dict[str, object] = {}
    companion_source_path: str = ""
    companion_body: str = ""
    log_op: str = ""
    log_details: str = ""
    index_entry: bool | None = None
    index_entry_text: str = ""
    index_section: str = ""
    index_subsection: str | None = None
    overwrite_policy: str = "fail"
    known_skill_refs: list[str] = []
    allow_partial: bool = False
    today: str = msgspec.field(default_factory=_today)
