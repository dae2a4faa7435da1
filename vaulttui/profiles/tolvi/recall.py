"""Sum up where work in a repository vault stands. Only the newest documents are opened, whatever the vault's size."""

from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

import msgspec

from vaulttui.common.errors import VaultError
from vaulttui.common.paths import stem_of
from vaulttui.common.text import one_line, padded
from vaulttui.common.translation import phrase, tr
from vaulttui.profiles.tolvi import documents
from vaulttui.profiles.tolvi.settings import RecallSettings
from vaulttui.profiles.tolvi.text import block_titles, summary_of, title_of
from vaulttui.syntax.yaml.frontmatter import body_start
from vaulttui.vault.agent_access import properties_of, read_note

CUT_NOTICE = "\n[cut short; the rest is in the vault]"
_RULE = "─" * 42


class RecalledSession(msgspec.Struct, frozen=True):
    date: str
    title: str
    path: str
    text: str


class Topic(msgspec.Struct, frozen=True):
    """Describe a decision or a pattern in a line."""

    slug: str
    title: str
    summary: str
    status: str
    path: str


class Recall(msgspec.Struct):
    vault: str
    sessions: list[RecalledSession] = []
    decisions: list[Topic] = []
    patterns: list[Topic] | None = None  # None unless they were asked for.
    hidden: int = 0  # Passed over for their status on the way to those that are shown.
    warnings: list[str] = []

    max_bytes: int = 0  # The cap on `as_context`; 0 is none.

    def reply(self) -> dict[str, object]:
        """Return the recalled sessions, decisions and patterns as JSON data, for `recall --json`."""
        reply: dict[str, object] = msgspec.to_builtins(self)
        del reply["max_bytes"]
        return reply

    def as_text(self) -> str:
        """Format the summary for a terminal: the last two sessions, and the lists of decisions and patterns."""
        lines = [_RULE, tr("RECALL SUMMARY"), _RULE]
        for label, value, topics in _summary_rows(self):
            lines.append(padded(label, 18) + value)
            lines += [f"  {_titled(topic.slug, topic.title or topic.summary, topic.status)}" for topic in topics]
        return "\n".join([*lines, _RULE])

    def as_context(self) -> str:
        """Format the summary, decisions and sessions as text for an agent, cut to `max_bytes`.

        What matters most comes first, since the end may be cut.
        """
        summary = [f"{label} {value}" for label, value, _ in _summary_rows(self)]
        parts = {
            "SUMMARY": [f"Vault: {one_line(self.vault)}", *summary],
            "ACTIVE DECISIONS": [_with_summary(topic) for topic in self.decisions],
            "PATTERNS": [_titled(topic.slug, topic.title, topic.status) for topic in self.patterns or []],
            "RECENT SESSIONS": [f"--- {session.date} ---\n{session.text}" for session in self.sessions],
        }
        if self.patterns is None:
            del parts["PATTERNS"]
        text = "\n\n".join("\n".join([f"=== {name} ===", *(lines or ["(none)"])]) for name, lines in parts.items())
        data = text.encode()
        if not self.max_bytes or len(data) <= self.max_bytes:
            return text
        notice = CUT_NOTICE if self.max_bytes >= len(CUT_NOTICE) else ""
        return data[: self.max_bytes - len(notice)].decode("utf-8", "ignore") + notice

    def as_hook_reply(self) -> dict[str, object]:
        """Wrap the text for an agent in the JSON that Claude Code expects from a SessionStart hook."""
        return {"hookSpecificOutput": {"hookEventName": "SessionStart", "additionalContext": self.as_context()}}


def recall(root: Path, settings: RecallSettings) -> Recall:
    """Read a repository vault's latest sessions and decisions, and its patterns if the settings ask for them."""
    documents.check_meta(root)
    found = Recall(str(root), max_bytes=settings.max_bytes)
    days = filter(documents.name_fits, reversed(documents.document_paths(root, "session")))
    for path, _, data in islice(_shown(root, days, found), settings.session_count):
        text = data[body_start(data) :].decode("utf-8", "replace").replace("\r\n", "\n").strip()
        found.sessions.append(RecalledSession(stem_of(path), _last_title(data), path, text))
    decisions = _shown(root, reversed(documents.document_paths(root, "decision")), found)
    found.decisions = [_topic(*shown) for shown in islice(decisions, settings.decision_count)]
    if settings.include_patterns:
        patterns = _shown(root, documents.document_paths(root, "pattern"), found)
        found.patterns = [_topic(*shown) for shown in patterns]
    return found


def _shown(root: Path, paths: Iterable[str], found: Recall) -> Iterator[tuple[str, str, bytes]]:
    """Yield the path, status and bytes of each document that a recall should show.

    Those hidden by their status are counted in `found`, and those that cannot be read become its warnings.
    """
    for path in paths:
        try:
            data = read_note(root, path)
            properties = properties_of(path, data)
        except VaultError as error:
            found.warnings.append(tr("Skipped: {message}", message=error.message))
            continue
        status = documents.status_of(properties)
        if status in documents.HIDDEN_STATUSES:
            found.hidden += 1
        elif properties or documents.is_named_like_a_document(path):  # Not a folder's README, say.
            yield path, status, data


def _topic(path: str, status: str, data: bytes) -> Topic:
    """Sum up a decision or a pattern, from its bytes, as its slug, title and first line of text."""
    return Topic(documents.slug_of(path) or "", title_of(data), summary_of(data), status, path)


def _last_title(session: bytes) -> str:
    """Return the title of the last block in a day's session file, or "" if it has none."""
    titles = block_titles(session)
    return titles[-1] if titles else ""


def _titled(name: str, title: str, status: str = "active") -> str:
    """Format `name — title` on one line, with the status unless it is active."""
    line = name
    if title:
        line += f" — {title}"
    if status != "active":
        line += "  " + tr("(status: {status})", status=status)
    return one_line(line)


def _summary_rows(found: Recall) -> list[tuple[str, str, list[Topic]]]:
    """List each row of the summary: its label, its value, and the documents that it counts."""
    sessions = [_titled(session.date, session.title) for session in found.sessions]
    last, prior, *_ = [*sessions, tr("(none)"), tr("(none)")]
    patterns = tr("(not loaded; pass --include-patterns)")
    if found.patterns is not None:
        patterns = str(len(found.patterns) or tr("none"))
    return [
        (tr("Last session:"), last, []),
        (tr("Prior session:"), prior, []),
        (tr("Decisions:"), _count_or_none(len(found.decisions), phrase("{count} relevant")), found.decisions),
        (tr("Filtered out:"), _count_or_none(found.hidden, phrase("{count} hidden by status filter")), []),
        (tr("Patterns:"), patterns, found.patterns or []),
    ]


def _count_or_none(count: int, words: str) -> str:
    """Fill a count into the message `words`, or say "none" for zero."""
    return tr(words, count=count) if count else tr("none")


def _with_summary(topic: Topic) -> str:
    """Format a decision's slug and title, with its summary on a second line if it has one."""
    line = _titled(topic.slug, topic.title, topic.status)
    if topic.summary:
        line += f"\n  {topic.summary}"
    return line
