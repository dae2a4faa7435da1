"""Stream a reply from Anthropic's Messages API. This is the project's only use of the network."""

import os
import re
from collections import Counter
from collections.abc import Generator
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

import msgspec

from vaulttui.common.errors import ServiceError, SettingsError
from vaulttui.common.translation import tr
from vaulttui.integrations.ask.errors import explain_error, key_hint
from vaulttui.profiles.tolvi.settings import chosen_key_and_model, key_setting

if TYPE_CHECKING:
    from anthropic import Anthropic, APIStatusError, Stream
    from anthropic.types import MessageDeltaUsage, RawMessageStreamEvent, Usage

DEFAULT_MODEL = "claude-sonnet-5-6"
DEFAULT_URL = "https://api.anthropic.com"
MAX_ANSWER_TOKENS = 64_000  # The model's thinking counts toward it. Every model since Claude 4.5 allows as many.
SMALL_ANSWER_TOKENS = 8192  # For an older model or a local server that refuses that.
_ABOUT_THE_LIMIT = re.compile(r"max_(?:\w+_)?tokens|context (?:length|limit|size|window)", re.IGNORECASE)


class Service(msgspec.Struct, frozen=True):
    """Say where to ask, and with which key and model. Its `repr` hides the key."""

    key: str
    model: str
    url: str

    def __repr__(self) -> str:
        return f"Service(model={self.model!r})"


class Tokens(msgspec.Struct):
    input: int = 0  # All that was not read from the cache, so also what was written to it.
    output: int = 0
    cache_read_hits: int = 0


class ModelReply(msgspec.Struct):
    """Collect what the stream's events tell of the reply, beside its text."""

    model: str
    usage: dict[str, int] = {}  # By the API's names.
    stop_reason: str = ""
    started: bool = False
    finished: bool = False

    @property
    def tokens(self) -> Tokens:
        """Sum up the API's usage counts as input, output and cache hits. Writes to the cache count as input."""
        counts = Counter(self.usage)
        sent = counts["input_tokens"] + counts["cache_creation_input_tokens"]
        return Tokens(sent, counts["output_tokens"], counts["cache_read_input_tokens"])


def configured_service(model: str | None = None) -> Service:
    """Read the key, model and address from the settings and the environment, and refuse unusable ones."""
    key, usual_model = chosen_key_and_model()
    if not key:
        hint = tr("Set ANTHROPIC_API_KEY, or {setting}. `vaulttui search` needs no key.", setting=key_setting())
        raise SettingsError(tr("No API key is set."), hint, cause="no_key")
    if not re.fullmatch(r"[!-~]+", key):
        raise SettingsError(
            tr("The API key holds a space or a character that no key has."), key_hint(), cause="bad_key"
        )
    url = os.environ.get("ANTHROPIC_BASE_URL", "").strip() or DEFAULT_URL
    if not _host(url):
        raise SettingsError(
            tr("ANTHROPIC_BASE_URL is not an address."), tr("Write it as http://HOST:PORT."), cause="bad_url"
        )
    return Service(key, model or usual_model or DEFAULT_MODEL, url)


def _host(url: str) -> str:
    """Give an address's host and port, without any password. Empty if it is no web address."""
    try:
        parts = urlsplit(url)
        valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and url.isprintable()
    except ValueError:
        return ""
    if not valid:
        return ""
    *_, host = parts.netloc.rpartition("@")
    return host


def stream_text(service: Service, system: str, question: str, reply: ModelReply) -> Generator[str, None, None]:
    """Yield the answer piece by piece. The service caches `system`, so that the next question costs less."""
    try:
        import anthropic  # An extra, which takes over 2 s to load.
    except ImportError as error:
        hint = tr("In vaulttui's source folder, run: pip install '.[ask]'")
        raise SettingsError(
            tr("Asking needs the `ask` extra, which is not installed."), hint, cause="no_extra"
        ) from error
    # The SDK's errors can quote the key, so none of them is chained.
    try:
        with (
            anthropic.Anthropic(api_key=service.key, base_url=service.url, open_telemetry=False) as client,
            _open_stream(client, service.model, system, question) as events,
        ):
            for event in events:
                if text := _read_event(event, reply):
                    yield text
    except anthropic.APIStatusError as error:
        raise _status_error(service, error, reply) from None
    except anthropic.APIConnectionError as error:
        if not reply.started:
            cause = _without_key(service, str(error.__cause__ or "") or tr("no reply in time"))
            hint = tr("Check the network, and ANTHROPIC_BASE_URL if it is set.")
            raise ServiceError(
                tr("Cannot reach {host}: {cause}.", host=_host(service.url), cause=cause), hint, cause="network"
            ) from None
    except (anthropic.APIError, ValueError, AttributeError):
        pass  # An event that is cut in half, or is not of this API; `finished` says so below.
    if not reply.started:
        message = tr("{host} did not reply with a stream of the Messages API.", host=_host(service.url))
        raise ServiceError(message, tr("Check ANTHROPIC_BASE_URL if it is set, or try again."), cause="bad_reply")
    if not reply.finished:
        raise ServiceError(
            tr("The stream broke off, so the answer is incomplete."), tr("Ask again."), cause="broken_stream"
        )


def _open_stream(client: "Anthropic", model: str, system: str, question: str) -> "Stream[RawMessageStreamEvent]":
    """Send the question, and once more with a small limit on the reply if the usual one is refused."""
    from anthropic import BadRequestError

    def send(max_tokens: int) -> "Stream[RawMessageStreamEvent]":
        """Send the question with this limit on the reply's tokens, and give the stream of events."""
        return client.messages.create(
            model=model,
            max_tokens=max_tokens,
            system=[{"type": "text", "text": system, "cache_control": {"type": "ephemeral"}}],
            messages=[{"role": "user", "content": question}],
            stream=True,
        )

    try:
        return send(MAX_ANSWER_TOKENS)
    except BadRequestError as error:
        if not _ABOUT_THE_LIMIT.search(str(error.api_message or error.message)):
            raise
    return send(SMALL_ANSWER_TOKENS)


def _read_event(event: "RawMessageStreamEvent", reply: ModelReply) -> str:
    """Record a stream event's token counts and progress in `reply`. Return the answer text that it carries, if any."""
    if event.type == "message_start":
        _record_usage(event.message.usage, reply)
        reply.started, reply.model = True, event.message.model or reply.model
    elif event.type == "message_delta":
        _record_usage(event.usage, reply)
        reply.stop_reason = event.delta.stop_reason or ""
    elif event.type == "message_stop":
        reply.finished = True
    elif event.type == "content_block_start" and event.content_block.type == "text":
        return event.content_block.text
    elif event.type == "content_block_delta" and event.delta.type == "text_delta":
        return event.delta.text
    return ""


def _record_usage(usage: "Usage | MessageDeltaUsage", reply: ModelReply) -> None:
    """Note an event's token counts. They are running totals, and an event may leave some out."""
    for name in ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens", "output_tokens"):
        if count := getattr(usage, name):
            reply.usage[name] = count


def _without_key(service: Service, text: str) -> str:
    """Shorten an error's text, and hide the API key in it."""
    return re.sub(rf"(?<![A-Za-z0-9]){re.escape(service.key)}(?![A-Za-z0-9])", tr("[the key]"), text)[:300].rstrip(".")


def _status_error(service: Service, error: "APIStatusError", reply: ModelReply) -> ServiceError:
    """Turn an error response of the API into a `ServiceError` with a hint, and with the API key hidden."""
    cause, what, hint = explain_error(error, service.model)
    detail = _without_key(service, str(error.api_message or error.message))
    where = tr("the answer broke off and is incomplete") if reply.started else f"HTTP {error.status_code}"
    return ServiceError(f"{what} ({where}): {detail}.", hint, cause=cause)
