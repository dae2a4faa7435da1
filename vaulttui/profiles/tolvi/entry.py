"""Check and render one document of a `sync` request."""

from collections.abc import Iterator, Mapping
from datetime import datetime

import msgspec

from vaulttui.common.errors import CannotEdit
from vaulttui.common.paths import slugify
from vaulttui.common.text import encode
from vaulttui.common.translation import tr
from vaulttui.profiles.tolvi import documents
from vaulttui.profiles.tolvi.text import block_titles
from vaulttui.syntax.yaml.edit.render import render_value
from vaulttui.syntax.yaml.values import is_blank

_TEXT_FIELDS = ("title", "body", "slug")
_SKELETONS = {
    "decision": "# {title}\n\n**Date:** {date}\n**Repo:** {repo}\n\n## Why\n\n## How\n\n## Outcome\n",
    "session": "**Tickets:** none\n\n### What happened\n\n### Files touched\n\n### Left open\n",
    "pattern": "# {title}\n\n## When to use it\n\n## Example\n",
}


class Fault(msgspec.Struct, frozen=True):
    field: str
    message: str
    allowed: tuple[str, ...] = ()
    kind: str = "invalid"  # Or `exists`, `conflict` or `not_found`, where the request is sound but the vault is not so.

    def __str__(self) -> str:
        if not self.allowed:
            return self.message
        return tr("{message} (allowed: {names})", message=self.message, names=", ".join(self.allowed))


class SyncEntry:
    """Hold one document to record.

    Its `fields` are `title`, `body` (none gives the skeleton), `slug`, and properties.
    """

    def __init__(self, doc_type: str, place: str, fields: Mapping[str, object], time: datetime, repo: str) -> None:
        self.doc_type, self.time = doc_type, time
        self._place, self._fields = place, fields
        texts = {name: value for name, value in fields.items() if isinstance(value, str)}
        self.title = " ".join(texts.get("title", "").split())
        self.body = texts.get("body")
        self.slug = texts.get("slug") or slugify(self.title)
        day = time.date().isoformat()
        self.path = documents.path_of(doc_type, day, "untitled")  # Enough to check the properties by.
        if documents.is_slug(self.slug):
            self.path = documents.path_of(doc_type, day, self.slug)
        self.given = {key: value for key, value in fields.items() if key not in _TEXT_FIELDS and not is_blank(value)}
        defaults = {"tags": [doc_type], "date": day, "repo": repo, "status": "active"}
        self.properties: dict[str, object] = {key: defaults[key] for key in documents.REQUIRED[doc_type]} | self.given
        self.properties["tags"] = _with_type_first(self.properties["tags"], doc_type)

    def fault(self, field: str, message: str, allowed: tuple[str, ...] = (), kind: str = "invalid") -> Fault:
        """Make a fault for one of this document's fields. In a batch, it starts with a place such as `decisions[0]`."""
        if self._place:
            return Fault(f"{self._place}.{field}", f"{self._place}: {message}", allowed, kind)
        return Fault(field, message, allowed, kind)

    def faults(self, *, is_new: bool) -> Iterator[Fault]:
        """Yield all that is wrong with the document's title, body, slug and properties.

        An existing document can be added to even if its slug has a doubled hyphen.
        """
        for name in _TEXT_FIELDS:
            if not isinstance(self._fields.get(name), str | None):
                yield self.fault(name, tr("`{key}` must be text", key=name))
        if self.doc_type != "session":
            if not self.title and not self.slug:
                yield self.fault("title", tr("a {type} needs a title", type=self.doc_type))
            elif not self.slug and self._place:
                yield self.fault("slug", tr("the title {title!r} leaves no slug; give a `slug`", title=self.title))
            elif not self.slug:
                yield self.fault(
                    "slug", tr("the title {title!r} leaves no slug; give one with --slug", title=self.title)
                )
            elif is_new and not documents.is_slug(self.slug):
                yield self.fault(
                    "slug", tr("{slug!r} is not a slug ({rule})", slug=self.slug, rule=documents.slug_rule())
                )
        for key in documents.missing(self.path, self.properties):
            yield self.fault(
                key,
                tr(
                    "`{key}` is empty; set `workspace` in {file} to a name in Latin letters",
                    key=key,
                    file=documents.META_FILE,
                ),
            )
        for key, message, allowed, _ in documents.violations(self.path, self.properties):
            if key not in documents.keys_of(self.doc_type):
                allowed = _TEXT_FIELDS + allowed
            yield self.fault(key, message, allowed)
        for key, value in self.given.items():
            try:
                render_value(value)
            except CannotEdit as error:
                yield self.fault(
                    key, tr("`{key}` cannot be written: {message}", key=key, message=error.message.rstrip("."))
                )
        if "superseded_by" in self.given and self.doc_type == "decision":
            yield self.fault("superseded_by", tr("`superseded_by` is set by the newer decision's `supersedes`"))

    def frontmatter(self) -> str:
        """Render the document's properties as YAML between `---` lines."""
        lines = (f"{render_value(key)}: {render_value(value)}\n" for key, value in self.properties.items())
        return f"---\n{''.join(lines)}---\n"

    def text(self, *, appended: bool) -> str:
        """Return the Markdown to write: the given body, or else a skeleton. `appended` says that the file exists.

        A session gets a heading with the time and the title, unless its body has one.
        """
        body = self.body
        if body is None and appended and self.doc_type == "pattern":
            body = f"## Example, {self.time:%Y-%m-%d}\n"
        elif body is None:
            facts = {"title": self.title or self.slug, "date": self.time.date(), "repo": self.properties.get("repo")}
            body = _SKELETONS[self.doc_type].format_map(facts)
        if self.doc_type == "session" and not block_titles(encode(body)):
            heading = f"## [{self.time:%H:%M}] Session — {self.title or 'Untitled'}\n"
            if not body:
                return heading
            return f"{heading}\n{body}"
        return body


def _with_type_first(tags: object, doc_type: str) -> object:
    """Put the document's type first among its tags. A value that is no list of words stays, to be refused."""
    if not isinstance(tags, list):
        return tags
    tags = [doc_type, *(tag for tag in tags if not is_blank(tag))]
    if not all(isinstance(tag, str) for tag in tags):
        return tags
    return list(dict.fromkeys(tags))
